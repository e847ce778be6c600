"""A model that says what it is told to, for tests."""

import inspect
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from hireling.errors import ModelError, suggest
from hireling.models.base import Reply, Request, ToolCall

Line = str | Mapping[str, Any] | BaseModel | ToolCall | Reply | Exception
Speaker = Callable[[Request], Line | Awaitable[Line]]


class ScriptedModel:
    """Answers from a list of lines, from a function of the request, or from either of these for each purpose.

    A line is text, a dict or a pydantic object (sent as JSON), a `ToolCall`, a whole `Reply`, or an exception to
    raise. `requests` keeps what was asked, up to the last thousand.
    """

    def __init__(
        self,
        script: Sequence[Line] | Speaker | Mapping[str, Sequence[Line] | Speaker],
        *,
        latency: float = 0.0,
        name: str = "scripted",
        capable: bool = True,
        takes_images: bool = False,
        cost: float | None = None,
    ) -> None:
        self.name = name
        self.latency = latency
        self.capable = capable
        self.takes_images = takes_images
        self.priced = cost is not None
        self.requests: list[Request] = []
        self._cost = cost
        self._speak = _by_purpose(script) if isinstance(script, Mapping) else _speaker(script)

    async def complete(self, request: Request) -> Reply:
        self.requests.append(request)
        del self.requests[:-1000]
        line = self._speak(request)
        if inspect.isawaitable(line):
            line = await line
        if isinstance(line, Exception):
            raise line
        if isinstance(line, Reply):
            return line
        if isinstance(line, ToolCall):
            return Reply(tool_call=line, cost=self._cost)
        return Reply(line if isinstance(line, str) else to_json(line).decode(), cost=self._cost)

    async def aclose(self) -> None:
        pass


def _speaker(script: Sequence[Line] | Speaker) -> Speaker:
    if callable(script):
        return script
    lines = deque([script] if isinstance(script, str) else script)

    def speak(request: Request) -> Line:
        return lines.popleft() if lines else ModelError(f"The script has no reply left for {request.purpose!r}.")

    return speak


def _by_purpose(scripts: Mapping[str, Sequence[Line] | Speaker]) -> Speaker:
    speakers = {purpose: _speaker(script) for purpose, script in scripts.items()}

    def speak(request: Request) -> Line | Awaitable[Line]:
        if request.purpose not in speakers:
            return ModelError(f"The script has nothing for {request.purpose!r}. {suggest(request.purpose, speakers)}")
        return speakers[request.purpose](request)

    return speak
