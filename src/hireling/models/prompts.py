"""Prompts are Jinja templates, which a user's folder can override by name.

A line `--- system`, `--- user` or `--- assistant` starts a message.
"""

import hashlib
import re
import secrets
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

from pydantic_core import to_json
lazy from jinja2 import StrictUndefined, Template, TemplateSyntaxError
lazy from jinja2.sandbox import ImmutableSandboxedEnvironment

from hireling.errors import UsageError, suggest
from hireling.models.base import Message, Role

BUNDLED = Path(__file__).parent.parent / "prompts"
ROLE_LINE = re.compile(r"^--- (system|user|assistant)[ \t]*$", re.MULTILINE)


class Prompts:
    def __init__(self, override_dir: str | Path | None = None) -> None:
        self._files = _templates_in(BUNDLED)
        if override_dir is not None:
            self._override(Path(override_dir).expanduser())

    def render(self, name: str, /, **values: Any) -> str:
        """A template as one text."""
        return "\n\n".join(text for _, text in self._parts(name, values))

    def messages(self, name: str, /, **values: Any) -> list[Message]:
        """A template as messages. All but the last count as stable, so put what varies in the last."""
        parts = self._parts(name, values)
        return [Message(role, text, stable=number < len(parts)) for number, (role, text) in enumerate(parts, 1)]

    @cached_property
    def digest(self) -> str:
        """Changes when any template does."""
        return hashlib.sha256(to_json(sorted(self._sources.items()))).hexdigest()[:16]

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {name: _read(path) for name, path in self._files.items()}

    def _override(self, folder: Path) -> None:
        overrides = _templates_in(folder)
        if not overrides:
            raise UsageError(f"There are no prompts in {folder}. Copy the .md files to change from {BUNDLED}.")
        for name, path in overrides.items():
            if name not in self._files:
                raise UsageError(f"{path} overrides no prompt. {suggest(name, self._files)}")
            _compile(_read(path), path)
        self._files |= overrides

    def _parts(self, name: str, values: dict[str, Any]) -> list[tuple[Role, str]]:
        path = self._files[name]
        template, mark = _compile(self._sources[name], path)
        try:
            text = template.render(values)
        except Exception as error:  # a template can fail in any way that an expression can
            raise UsageError(f"The prompt {path} failed: {error}. Its values are: {', '.join(values)}.") from error
        pieces = ["user", *text.split(mark)]
        parts = zip(pieces[::2], pieces[1::2], strict=True)
        return [(cast(Role, role), body.strip()) for role, body in parts if body.strip()]


def compact_json(value: Any) -> str:
    return to_json(value, fallback=dict).decode()  # the fallback serves mappings that are not dicts


def _templates_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.md"))}


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read the prompt {path}: {error}. Save it as UTF-8 text.") from error


@cache
def _compile(source: str, path: Path) -> tuple[Template, str]:
    """A template whose role lines bear a secret mark, so that no value put into it can start a message."""
    jinja = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters["json"] = compact_json
    mark = secrets.token_hex(16)
    try:
        return jinja.from_string(ROLE_LINE.sub(rf"{mark}\g<1>{mark}", source)), mark
    except TemplateSyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.message}") from error
