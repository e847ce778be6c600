"""Requests in the terms that any GGUF file understands: plain turns of text, and a grammar for the reply.

Small models answer in prose when offered native tools, so a tool call becomes a JSON reply.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from hireling.models.base import JsonSchema, Message, Reply, Request, ToolCall, ToolSpec
from hireling.models.calls import call_schema, describe_tool
from hireling.models.prompts import compact_json

SAY = ToolSpec(
    "say",
    "Answer in words, calling no tool.",
    {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
)


def without_tools(request: Request) -> Request:
    messages = [_as_text(message) for message in request.messages]
    if not request.tools:
        return replace(request, messages=messages)
    tools = [*request.tools, SAY] if request.tool_choice == "auto" else request.tools
    listing = "\n".join(f"- {describe_tool(tool)}" for tool in tools)
    menu = f'Tools:\n{listing}\nReply with one call, as JSON: {{"tool": NAME, "arguments": {{...}}}}'
    if messages[0].role == "system":
        messages[0] = replace(messages[0], text=f"{messages[0].text}\n\n{menu}", stable=True)
    else:
        messages.insert(0, Message("system", menu, stable=True))
    call, definitions = call_schema(tools)
    return replace(request, messages=messages, schema={**call, "$defs": definitions}, tools=())


def with_tool_call(reply: Reply, request: Request) -> Reply:
    if not request.tools or reply.cut_off:
        return reply
    try:
        call = json.loads(reply.text, strict=False)
        name, arguments = call["tool"], call["arguments"]
    except ValueError, KeyError:
        return reply
    if name == SAY.name and all(tool.name != name for tool in request.tools):
        return replace(reply, text=arguments["text"])
    return replace(reply, text="", tool_call=ToolCall(name, arguments))


def turns(messages: Sequence[Message]) -> list[dict[str, str]]:
    """Many chat templates insist that roles alternate. `<|` is broken up, or a game's text could end a turn."""
    entries: list[dict[str, str]] = []
    for message in messages:
        text = message.text.replace("<|", "< |")
        if entries and entries[-1]["role"] == message.role:
            entries[-1]["content"] += f"\n\n{text}"
        else:
            entries.append({"role": message.role, "content": text})
    return entries


def without_spaces(schema: JsonSchema) -> JsonSchema:
    """Given the chance, a small model indents, or writes spaces for ever. `Mind` checks what a grammar cannot."""
    return {**schema, "x-guidance": {"whitespace_flexible": False, "lenient": True, "coerce_one_of": True}}


def _as_text(message: Message) -> Message:
    if call := message.tool_call:
        return Message("assistant", compact_json({"tool": call.name, "arguments": call.arguments}))
    return Message("user", f"Result: {message.text}") if message.role == "tool" else message
