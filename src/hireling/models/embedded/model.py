"""A GGUF file as a model. Nothing is fetched or loaded before the first request."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import takewhile
from pathlib import Path

from hireling.errors import ModelError, UsageError
from hireling.models.base import Message, Reply, Request, TooLong, Unavailable
from hireling.models.embedded.plain import turns, with_tool_call, without_spaces, without_tools
from hireling.models.embedded.prefixes import load_prefix
from hireling.models.embedded.server import Server
from hireling.models.embedded.weights import fetch_in_background
from hireling.models.endpoint import Endpoint

type Job[T] = Callable[[Endpoint, Path], Awaitable[T]]

MAX_TOKENS = 1024
TOO_LONG = (
    "The prompt is too long for {name}, which holds {tokens} tokens with its reply. "
    "Choose a model with a longer context; HIRELING_CONTEXT sets that of a GGUF file."
)
END_OF_PREFIX = "\ue000"


class EmbeddedModel:
    capable = False
    priced = True
    takes_images = False
    latency = 0.0

    def __init__(self, name: str, file: Path | None = None) -> None:
        """Without a file, this is the default model."""
        self.name = name
        self._server = Server(_checked(file)) if file else None
        self._queue = asyncio.Lock()

    async def complete(self, request: Request) -> Reply:
        plain = without_tools(request)
        return with_tool_call(await self._serve(lambda endpoint, folder: _generate(endpoint, folder, plain)), request)

    async def prepare(self, messages: Sequence[Message]) -> None:
        """Read the stable opening of these messages ahead of time."""
        await self._serve(lambda endpoint, folder: _open(endpoint, folder, messages))

    async def aclose(self) -> None:
        """The server stays, for the next run of this process."""

    async def _serve[T](self, job: Job[T]) -> T:
        async with self._queue:
            server = self._server = self._server or Server(await fetch_in_background())
            may_retry = True
            while True:
                try:
                    return await self._take_turn(server, job)
                except TooLong as error:
                    if server.context == server.longest:
                        raise TooLong(TOO_LONG.format(name=self.name, tokens=server.longest)) from error
                    server.context = server.longest
                except Unavailable:  # the process that started the server may just have ended
                    if not may_retry:
                        raise
                    may_retry = False
                    await asyncio.sleep(0.5)
                except OSError as error:
                    raise ModelError(f"Cannot run {self.name}: {error}. Set HIRELING_CACHE elsewhere.") from error

    async def _take_turn[T](self, server: Server, job: Job[T]) -> T:
        async with server.turn() as address:
            endpoint = Endpoint(self.name, address.url, "", key=address.key, timeout=None)
            try:
                return await job(endpoint, server.folder)
            finally:
                await endpoint.aclose()


async def _generate(endpoint: Endpoint, folder: Path, request: Request) -> Reply:
    await _open(endpoint, folder, request.messages)
    body = {
        "prompt": await _prompt(endpoint, request.messages),
        "n_predict": request.max_tokens or MAX_TOKENS,
        "temperature": 0,
    }
    if request.schema:
        body["json_schema"] = without_spaces(request.schema)
    answer = await endpoint.post("/completion", body)
    if answer["truncated"]:
        raise TooLong("The context filled up during the reply.")
    tokens = answer["tokens_evaluated"], answer["tokens_predicted"]
    return Reply(answer["content"], None, *tokens, cost=0.0, cut_off=answer["stop_type"] == "limit")


async def _open(endpoint: Endpoint, folder: Path, messages: Sequence[Message]) -> None:
    opening = [*takewhile(lambda message: message.stable, messages), Message("user", END_OF_PREFIX)]
    await load_prefix(endpoint, folder, (await _prompt(endpoint, opening)).rpartition(END_OF_PREFIX)[0])


async def _prompt(endpoint: Endpoint, messages: Sequence[Message]) -> str:
    body = {"messages": turns(messages), "chat_template_kwargs": {"enable_thinking": False}}
    return str((await endpoint.post("/apply-template", body))["prompt"])


def _checked(file: Path) -> Path:
    try:
        with file.expanduser().open("rb") as stream:
            magic = stream.read(4)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Give the path of a model as gguf:FILE.") from error
    if magic != b"GGUF":
        raise UsageError(f"{file} is not a GGUF file. Download the model again, in that format.")
    return file.expanduser().resolve()
