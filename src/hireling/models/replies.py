"""Reading a reply: each reader returns a value, or raises `Fault` in words that the model can act on."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError
lazy from jsonschema import Draft202012Validator
lazy from jsonschema.exceptions import best_match

from hireling.errors import suggest
from hireling.models.base import JsonSchema, Reply, ToolCall, ToolSpec

FENCED = re.compile(r"^```(?:json)?[ \t]*\n", re.MULTILINE)


class Fault(Exception):
    """What is wrong with a reply."""


def without_thoughts(text: str) -> str:
    """The text after a reasoning model's `<think>` block, whose opening tag some servers leave out."""
    thoughts, closed, answer = text.partition("</think>")
    if text.lstrip().startswith("<think>") or (closed and not thoughts.lstrip().startswith(("{", "```"))):
        return answer.strip()
    return text.strip()


def read_text(reply: Reply) -> str:
    if reply.cut_off:
        raise Fault("The reply was cut off at the length limit. Be briefer.")
    if text := without_thoughts(reply.text):
        return text
    raise Fault("The reply had nothing after </think>." if reply.text.strip() else "The reply was empty.")


def read_json(reply: Reply) -> Any:
    """The JSON in a reply, bare or amid a code fence and remarks."""
    text = read_text(reply)
    if not text.startswith(("{", "[")):
        fence = FENCED.search(text)
        text = text[fence.end() if fence else max(text.find("{"), 0) :]
    try:
        return _decode(text)
    except (ValueError, RecursionError) as error:
        raise Fault(f"The reply is not JSON: {error}.") from error


def read_call(reply: Reply, tools: Sequence[ToolSpec]) -> ToolCall:
    """A call of one of the tools. Its arguments are for the gate to judge."""
    if reply.tool_call is None or reply.cut_off:
        read_text(reply)
        raise Fault("The reply called no tool. Call one, with a JSON object as its arguments.")
    names = [tool.name for tool in tools]
    if reply.tool_call.name not in names:
        raise Fault(f"There is no tool {reply.tool_call.name!r}. {suggest(reply.tool_call.name, names)}")
    return reply.tool_call


def parse_arguments(raw: object) -> dict[str, Any] | None:
    """A call's arguments as a provider sent them, or None if they are not an object."""
    try:
        arguments = _decode(raw) if isinstance(raw, str) and raw else raw or {}
    except ValueError, RecursionError:
        return None
    return arguments if isinstance(arguments, dict) else None


def fit_class[M: BaseModel](data: Any, output: type[M]) -> M:
    try:
        return output.model_validate(data)
    except ValidationError as error:
        raise Fault(" ".join(_at(fault["loc"], fault["msg"]) for fault in error.errors()[:5])) from error


def fit_schema(data: Any, schema: JsonSchema) -> Any:
    if fault := best_match(Draft202012Validator(schema).iter_errors(data)):
        raise Fault(_at(fault.absolute_path, fault.message[-400:]))
    return data


def _at(path: Sequence[str | int], message: str) -> str:
    return f"{'.'.join(map(str, path)) or 'The reply'}: {message}."


def _decode(text: str) -> Any:
    """The JSON value that the text starts with."""
    data = json.JSONDecoder(strict=False).raw_decode(text.lstrip())[0]
    json.dumps(data, ensure_ascii=False, allow_nan=False).encode()  # no game could take NaN, or half a character
    return data
