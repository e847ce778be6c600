"""Keeps keys and tokens out of the journal, out of messages and away from games."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic_core import from_json, to_json

HIDDEN = "[hidden]"
SHORTEST = 6  # hiding anything shorter would spoil ordinary text

_SECRET_NAME = re.compile(r"(^|[_-])(api_?key|key|token|secret|password|passwd|credentials?|auth)($|[_-])", re.I)
# Such as AUTH_MODE=default and TOKEN_LIMIT=100000. Hiding these would spoil the worlds that the journal keeps.
_SETTING = re.compile(r"[a-z]{,15}|\d{,15}")
_IN_ADDRESS = (
    re.compile(r"://[^/\s:@]*:([^/\s@]+)@"),
    re.compile(r"://([^/\s:@]+)@"),
    re.compile(r"(?:key|token|secret|password|auth|sig)[\w-]*=['\"]?([^\s&'\"]+)", re.I),
    re.compile(r"--[\w-]*(?:key|token|secret|password|auth)\s+['\"]?([^\s'\"]+)", re.I),
    re.compile(r"Bearer\s+([^\s'\"]+)", re.I),
)


def public_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _SECRET_NAME.search(name)}


class Secrets:
    def __init__(self) -> None:
        self._known: list[str] = []
        named = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
        self.add(value for value in named if not _SETTING.fullmatch(value))

    def add(self, values: Iterable[str]) -> None:
        fresh = {value for value in values if len(value) >= SHORTEST}
        self._known = sorted({*self._known, *fresh}, key=len, reverse=True)
        self._encoded = [to_json(value).decode()[1:-1] for value in self._known]

    def add_from(self, *addresses: str | None) -> None:
        """Learn the passwords and tokens inside URLs, commands and headers."""
        self.add(found for text in addresses if text for pattern in _IN_ADDRESS for found in pattern.findall(text))

    def hide(self, value: Any) -> Any:
        if isinstance(value, str):
            for secret in self._known:
                value = value.replace(secret, HIDDEN)
        elif isinstance(value, dict):
            return {self.hide(key): self.hide(item) for key, item in value.items()}
        elif isinstance(value, list):
            return [self.hide(item) for item in value]
        return value

    @contextmanager
    def hidden_in_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            error.args = tuple(self.hide(list(error.args)))
            raise

    def encode(self, value: Any) -> str:
        """`value` as JSON, less its secrets."""
        text = to_json(value, inf_nan_mode="null", fallback=repr).decode()
        if any(secret in text for secret in self._encoded):
            return to_json(self.hide(from_json(text))).decode()
        return text
