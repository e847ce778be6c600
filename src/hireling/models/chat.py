"""Any OpenAI-compatible chat server, spoken to directly: an SDK would cost more than the rest of a turn."""

import json
from collections.abc import Sequence
from typing import Any

from hireling.errors import ModelError
from hireling.models.base import Image, Message, Reply, Request, ToolCall, Unavailable
from hireling.models.endpoint import Endpoint
from hireling.models.failures import BadRequest, ServerFault, quote
from hireling.models.prompts import compact_json
from hireling.models.replies import parse_arguments

# What some servers refuse, by the words that they use for it. Each has a plainer way round.
EXTRAS = {
    "response_format": ("response_format", "json_schema", "schema", "grammar"),
    "max_tokens": ("max_completion_tokens",),
    "tool_choice": ("tool_choice",),
    "images": ("image", "multimodal", "vision"),
}


class ChatModel:
    capable = True
    priced = False
    latency = 0.0

    def __init__(self, name: str, base_url: str) -> None:
        self.name = name
        self._endpoint = Endpoint(name, base_url.removesuffix("/chat/completions"), "OPENAI_API_KEY")
        self._endpoint.probe()
        self._refused: set[str] = set()

    @property
    def takes_images(self) -> bool:
        return "images" not in self._refused

    async def complete(self, request: Request) -> Reply:
        extras = _extras_in(request) - self._refused
        try:
            answer = await self._endpoint.post("/chat/completions", self._body(request, extras))
        except (BadRequest, ServerFault) as error:
            complaint = str(error).replace(self.name, "").lower()
            if refused := {extra for extra in extras if any(word in complaint for word in EXTRAS[extra])}:
                self._refused |= refused
                raise Unavailable(str(error)) from error
            raise
        try:
            return _reply(answer)
        except LookupError, TypeError, AttributeError, ValueError:
            raise ModelError(f"{self.name} sent no chat completion ({quote(answer)}). Check the base URL.") from None

    async def aclose(self) -> None:
        await self._endpoint.aclose()

    def _body(self, request: Request, extras: set[str]) -> dict[str, Any]:
        messages = _messages(request.messages, "images" in extras)
        body: dict[str, Any] = {"model": self.name, "messages": messages}
        if "response_format" in extras:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": request.schema},
            }
        elif request.schema:
            messages.append(
                {"role": "user", "content": f"Reply with JSON of this schema: {compact_json(request.schema)}"}
            )
        if request.tools:
            functions = [
                {"name": t.name, "description": t.description, "parameters": t.parameters} for t in request.tools
            ]
            body["tools"] = [{"type": "function", "function": function} for function in functions]
        if "tool_choice" in extras:
            body["tool_choice"] = request.tool_choice
        if request.max_tokens:
            body["max_tokens" if "max_tokens" in extras else "max_completion_tokens"] = request.max_tokens
        return body


def _extras_in(request: Request) -> set[str]:
    used = {
        "response_format": request.schema,
        "max_tokens": request.max_tokens,
        "tool_choice": request.tools,
        "images": any(message.images for message in request.messages),
    }
    return {extra for extra, value in used.items() if value}


def _messages(messages: Sequence[Message], with_images: bool) -> list[dict[str, Any]]:
    entries = []
    for message in messages:
        entry: dict[str, Any] = {"role": message.role, "content": message.text}
        entries.append(entry)
        if call := message.tool_call:
            function = {"name": call.name, "arguments": compact_json(call.arguments)}
            signature = {"extra_content": json.loads(call.signature)} if call.signature else {}
            entry["tool_calls"] = [{"id": call.id, "type": "function", "function": function, **signature}]
            entry["content"] = message.text or None
        if message.tool_call_id:
            entry["tool_call_id"] = message.tool_call_id
        if message.images and with_images:
            pictures = [_picture(image) for image in message.images]
            if message.role == "user":
                entry["content"] = [{"type": "text", "text": message.text}, *pictures]
            else:  # only a user may show pictures
                entries.append({"role": "user", "content": pictures})
    return entries


def _picture(image: Image) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": f"data:{image.media_type};base64,{image.data}"}}


def _reply(answer: Any) -> Reply:
    choice = answer["choices"][0]
    message, usage = choice["message"], answer.get("usage") or {}
    text, call = message.get("content") or "", None
    if not isinstance(text, str):
        text = "".join(part.get("text", "") for part in text)
    if message.get("tool_calls"):
        first = message["tool_calls"][0]
        name, raw = first["function"]["name"], first["function"].get("arguments")
        if (arguments := parse_arguments(raw)) is None:
            text = f"{name}({raw})"
        else:
            signature = json.dumps(first["extra_content"]) if "extra_content" in first else ""
            call = ToolCall(name, arguments, first.get("id") or "", signature)
    tokens = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
    return Reply(text, call, *tokens, cut_off=choice.get("finish_reason") == "length")
