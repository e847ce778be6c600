"""The one way from an agent to a model: metered, journalled, retried and checked."""

import time
from asyncio import CancelledError, sleep
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, overload

from pydantic import BaseModel

from hireling.errors import ModelError
from hireling.models.base import (
    InvalidReply,
    JsonSchema,
    Message,
    Model,
    Reply,
    Request,
    ToolCall,
    ToolSpec,
    Unavailable,
)
from hireling.models.prompts import Prompts
from hireling.models.replies import Fault, fit_class, fit_schema, read_call, read_json, read_text, without_thoughts
from hireling.models.transcript import Transcript
lazy from hireling.runtime.budget import Budget
lazy from hireling.runtime.clock import Clock
lazy from hireling.runtime.log import Log

type Check[T] = Callable[[T], str | None]

BACK_OFF = (1.0, 2.0, 4.0, 8.0, 16.0)
"""The seconds before each retry."""
LONGEST_WAIT = 120.0


class Mind:
    def __init__(self, model: Model, *, budget: Budget, log: Log, clock: Clock, prompts: Prompts) -> None:
        self.model = model
        self.prompts = prompts
        self._budget = budget
        self._clock = clock
        self._log = log
        self._transcript = Transcript(log, model)
        self._unnamed_calls = 0

    @overload
    async def ask[M: BaseModel](
        self,
        purpose: str,
        messages: Sequence[Message],
        output: type[M],
        *,
        schema: JsonSchema | None = None,
        grammar: JsonSchema | None = None,
        check: Check[M] | None = None,
        worker: str | None = None,
        attempts: int = 3,
        max_tokens: int | None = None,
    ) -> M: ...

    @overload
    async def ask(
        self,
        purpose: str,
        messages: Sequence[Message],
        output: JsonSchema,
        *,
        check: Check[Any] | None = None,
        worker: str | None = None,
        attempts: int = 3,
        max_tokens: int | None = None,
    ) -> Any: ...

    async def ask(
        self,
        purpose: str,
        messages: Sequence[Message],
        output: type[BaseModel] | JsonSchema,
        *,
        schema: JsonSchema | None = None,
        grammar: JsonSchema | None = None,
        check: Check[Any] | None = None,
        worker: str | None = None,
        attempts: int = 3,
        max_tokens: int | None = None,
    ) -> Any:
        """An object of the class `output`, or plain data if that is a JSON schema.

        `schema` narrows a class for this request. `grammar` does so for the model alone, where `check` explains a
        fault better. `check` returns a fault in words, or None.
        """
        if isinstance(output, Mapping):
            schema = output

        def read(reply: Reply) -> Any:
            data = fit_schema(read_json(reply), schema) if schema else read_json(reply)
            return data if isinstance(output, Mapping) else fit_class(data, output)

        shape = grammar or schema or _schema_of(output)
        request = Request(purpose, messages, shape, max_tokens=max_tokens, worker=worker)
        return await self._insist(request, read, check, attempts)

    async def write(
        self,
        purpose: str,
        messages: Sequence[Message],
        *,
        check: Check[str] | None = None,
        worker: str | None = None,
        attempts: int = 3,
        max_tokens: int | None = None,
    ) -> str:
        """Free text, whole and not empty."""
        request = Request(purpose, messages, max_tokens=max_tokens, worker=worker)
        return await self._insist(request, read_text, check, attempts)

    async def call(
        self,
        purpose: str,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        *,
        check: Check[ToolCall] | None = None,
        worker: str | None = None,
        attempts: int = 3,
        max_tokens: int | None = None,
    ) -> ToolCall:
        """One native call of one of the tools."""
        request = Request(purpose, messages, tools=tools, max_tokens=max_tokens, worker=worker)
        return await self._insist(request, lambda reply: read_call(reply, tools), check, attempts)

    async def choose(
        self, purpose: str, messages: Sequence[Message], options: Mapping[str, str], *, worker: str | None = None
    ) -> str:
        """One of `options`, which maps names to meanings. A late choice is worthless, so nothing is retried."""
        schema = {
            "type": "object",
            "properties": {"choice": {"type": "string", "enum": list(options)}},
            "required": ["choice"],
            "additionalProperties": False,
        }
        listing = self.prompts.messages("choose", options=options)
        reply = await self._send(Request(purpose, [*messages, *listing], schema, options=options, worker=worker))
        try:
            return str(fit_schema(read_json(reply), schema)["choice"])
        except Fault as fault:
            raise InvalidReply(f"{self.model.name} made no valid choice. {fault}") from fault

    async def complete(self, request: Request, worker: str | None = None) -> Reply:
        """One exchange, unchecked. A busy or unreachable model is tried again after a pause."""
        request = replace(request, worker=worker or request.worker)
        pauses = list(BACK_OFF)
        while True:
            try:
                return await self._send(request)
            except Unavailable as error:
                asked = error.retry_after or 0.0
                if asked > LONGEST_WAIT:
                    raise Unavailable(f"{error} It asks for a pause of {asked:.0f} s: try again then.") from error
                if not pauses:
                    raise Unavailable(f"{error} Gave up after {len(BACK_OFF) + 1} tries: try again later.") from error
                await self._clock.think(sleep(max(pauses.pop(0), asked)), 0.0)

    async def _insist[T](
        self, request: Request, read: Callable[[Reply], T], check: Check[T] | None, attempts: int
    ) -> T:
        fault = ""
        for _ in range(attempts):
            reply = await self.complete(request)
            try:
                value = read(reply)
            except Fault as error:
                fault = str(error)
            else:
                fault = (check(value) if check else None) or ""
                if not fault:
                    return value
            self._log.add("invalid", request.worker, purpose=request.purpose, fault=fault)
            if reply.cut_off and self.model.capable:  # a reasoning model may need the room to think
                request = replace(request, max_tokens=None)
            request = replace(request, messages=[*request.messages, *self._objection(reply, fault)])
        raise InvalidReply(
            f"{self.model.name} gave no usable reply for {request.purpose!r} in {attempts} tries. {fault}"
        )

    def _objection(self, reply: Reply, fault: str) -> list[Message]:
        text = self.prompts.render("retry", fault=fault)
        if call := reply.tool_call:
            return [Message("assistant", tool_call=call), Message("tool", text, tool_call_id=call.id)]
        said = without_thoughts(reply.text)
        if reply.cut_off:  # most often a model that repeats itself, and would go on if shown it all
            said = said[:200]
        return [Message("assistant", said or "(nothing)"), Message("user", text)]

    async def _send(self, request: Request) -> Reply:
        await self._budget.admit_call()
        started = time.perf_counter()
        try:
            reply = await self._clock.think(self.model.complete(request), self.model.latency)
        except (ModelError, CancelledError) as error:
            self._transcript.add(request, time.perf_counter() - started, error=str(error) or "Cancelled.")
            raise
        if reply.tool_call and not reply.tool_call.id:
            self._unnamed_calls += 1
            reply = replace(reply, tool_call=replace(reply.tool_call, id=f"call_{self._unnamed_calls}"))
        self._transcript.add(request, time.perf_counter() - started, reply=reply)
        self._budget.charge(reply.input_tokens, reply.output_tokens, reply.cost)
        return reply


@cache
def _schema_of(output: type[BaseModel]) -> JsonSchema:
    return output.model_json_schema()
