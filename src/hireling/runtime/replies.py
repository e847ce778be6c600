"""A tool's result in one shape, however the server chose to send it."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json, to_json
lazy from mcp_types import CallToolResult

LONGEST_RESULT = 1_000_000
_IMAGE_TYPES = {"iVBORw0KGgo": "image/png", "/9j/": "image/jpeg", "R0lGOD": "image/gif"}
_IMAGE_IN_TEXT = re.compile(r"(?:data:image/\w+;base64,)?(iVBORw0KGgo|/9j/|R0lGOD)([A-Za-z0-9+/]{40,}={0,2})")


@dataclass(frozen=True, slots=True)
class Picture:
    media_type: str
    data: str  # base64


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    data: Any = None
    """The result as JSON, or None if it is prose."""
    pictures: tuple[Picture, ...] = ()
    failed: bool = False

    @property
    def value(self) -> Any:
        return self.text if self.data is None else self.data


def read_reply(result: CallToolResult) -> Reply:
    pictures = [Picture(block.mime_type, block.data) for block in result.content if block.type == "image"]
    texts = [block.text for block in result.content if block.type == "text"]
    texts += [getattr(block.resource, "text", "") for block in result.content if block.type == "resource"]
    data = result.structured_content
    if isinstance(data, dict) and data.keys() == {"result"}:  # how servers wrap what is not an object
        data = data["result"]
    text = "\n".join(texts) or (data if isinstance(data, str) else "" if data is None else to_json(data).decode())

    def lift(found: re.Match[str]) -> str:
        pictures.append(Picture(_IMAGE_TYPES[found[1]], found[1] + found[2]))
        return "[image]"

    lifted = 0
    if any(start in text for start in _IMAGE_TYPES):
        text, lifted = _IMAGE_IN_TEXT.subn(lift, text)
    if len(text) > LONGEST_RESULT:
        return Reply(shorten(text, LONGEST_RESULT), None, tuple(pictures), result.is_error)
    if data is None or isinstance(data, str) or lifted:
        data = _json_in(text)
    return Reply(text, data, tuple(pictures), result.is_error)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n[cut: {len(text) - limit:,} more characters]"


def _json_in(text: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError:
        return None
