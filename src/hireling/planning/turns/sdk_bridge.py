"""What the OpenAI Agents SDK is given in place of a model and a game: ours, behind the budgets and the gate."""

import itertools
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, NoReturn

from agents import Model, ModelResponse, RunConfig, Usage
from agents.mcp import MCPServer
from mcp_types import CallToolResult, ListPromptsResult, Tool
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from hireling.models import Message, ToolCall, ToolSpec
from hireling.models.prompts import compact_json
from hireling.planning.turns.relay import Relay, mcp_result, mcp_tool
from hireling.runtime.decisions import Basis

NO_TRACING = RunConfig(tracing_disabled=True)


class Bridge(Model):
    """A model as the SDK sees one."""

    def stream_response(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError("Replies are not streamed.")


class MeteredModel(Bridge):
    """Answers every request with one tool call."""

    def __init__(self, relay: Relay, basis: Basis) -> None:
        self.basis = basis
        """What the player has been shown."""
        self._relay = relay
        self._calls: dict[str, ToolCall] = {}
        self._numbers = itertools.count(1)

    async def get_response(
        self, system_instructions: str | None, input: Any, model_settings: Any, tools: Any, *_: Any, **__: Any
    ) -> ModelResponse:
        seat = self._relay.seat
        messages = [Message("system", system_instructions or "", stable=True), *self._messages(input)]
        specs = [ToolSpec(tool.name, tool.description, tool.params_json_schema) for tool in tools]

        async def think() -> ToolCall:
            with seat.job.thinking():
                return await seat.job.mind().call("turn", seat.illustrated(messages), specs, worker=seat.worker)

        call, key = await self._relay.do(think), f"call{next(self._numbers)}"  # the SDK needs ids that never repeat
        self._calls = {**dict(list(self._calls.items())[-seat.room.turns :]), key: call}
        arguments = compact_json(call.arguments)
        item = ResponseFunctionToolCall(type="function_call", call_id=key, name=call.name, arguments=arguments)
        return ModelResponse([item], Usage(), None)

    def _messages(self, items: list[dict[str, Any]]) -> Iterator[Message]:
        for item in items:
            if item.get("type") == "function_call":
                yield Message("assistant", tool_call=self._calls[item["call_id"]])
            elif item.get("type") == "function_call_output":
                yield Message("tool", _text(item["output"]), tool_call_id=self._calls[item["call_id"]].id)
            else:
                yield Message("user", _text(item["content"]))


class AnsweringModel(Bridge):
    """Answers every request with what `answer` makes of its messages."""

    def __init__(self, answer: Callable[[list[Message]], Awaitable[str]]) -> None:
        self._answer = answer

    async def get_response(self, system_instructions: str | None, input: Any, *_: Any, **__: Any) -> ModelResponse:
        asked = [Message("user", _text(item["content"])) for item in input]
        text = await self._answer([Message("system", system_instructions or "", stable=True), *asked])
        content = ResponseOutputText(type="output_text", text=text, annotations=[])
        item = ResponseOutputMessage(id="", type="message", role="assistant", status="completed", content=[content])
        return ModelResponse([item], Usage(), None)


class GatedServer(MCPServer):
    """The game's tools. Unlike the SDK's own MCP clients, it never sends a call again."""

    name = "game"

    def __init__(
        self, relay: Relay, model: MeteredModel, objection: Callable[[ToolCall], Awaitable[str | None]]
    ) -> None:
        super().__init__()
        self._relay, self._model, self._objection = relay, model, objection

    async def list_tools(self, *_: Any, **__: Any) -> list[Tool]:
        return [mcp_tool(spec) for spec in self._relay.seat.tools]

    async def call_tool(self, tool_name: str, arguments: dict[str, Any] | None, meta: Any = None) -> CallToolResult:
        seat, call = self._relay.seat, ToolCall(tool_name, arguments or {})
        objection = await self._objection(call)

        async def play() -> CallToolResult:
            turn = await seat.play(call, self._model.basis, objection=objection)
            if not seat.ending:
                self._model.basis = await seat.look()
            return mcp_result(turn.result, seat.situation())

        return await self._relay.do(play)

    async def list_prompts(self) -> ListPromptsResult:
        return ListPromptsResult(prompts=[])

    async def get_prompt(self, name: str, arguments: dict[str, Any] | None = None) -> NoReturn:
        raise LookupError(f"There is no prompt {name!r}.")

    async def connect(self) -> None:
        """The run opens and closes the game."""

    cleanup = connect


def _text(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
