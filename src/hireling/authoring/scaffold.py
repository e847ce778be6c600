"""Writes a first pack for any MCP server, from what the server says of its tools."""

import os
import re
import shlex
import textwrap
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from mcp_types import Tool
from pydantic_core import to_json

from hireling.api import choices
from hireling.errors import UsageError
from hireling.options import Options
from hireling.runtime.clock import Clock
from hireling.runtime.game import Game
from hireling.runtime.pack import Connection, Host
from hireling.runtime.packs import is_address
from hireling.runtime.secrets import HIDDEN, Secrets


async def new_pack(address: str, folder: Path, headers: Sequence[str] = ()) -> list[Path]:
    """No tool is called, and none is allowed."""
    if not is_address(address):
        raise UsageError(f'Give the game as an http(s) URL or "stdio:COMMAND", not {address!r}.')
    paths = [folder / "pack.toml", folder / "guide.md"]
    if taken := next((path for path in paths if path.exists()), None):
        raise UsageError(f"{taken} exists already. Choose another folder, or remove it.")
    options = Options(game=address, headers=list(headers), allow=["*"])
    pack = choices.choose_pack(options)
    game = Game(pack, Clock())
    try:
        await game.open()
    finally:
        await game.close()
    connection = _connection(pack.connection, folder, choices.find_secrets(options, pack))
    guide = game.instructions or "Write here what a new player should know. Models read it."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths[0].write_text(_render(folder.resolve().name, connection, [*game.toolbox.listed.values()]), "utf-8")
        paths[1].write_text(f"{guide.strip()}\n", "utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from error
    return paths


def _connection(connection: Connection, folder: Path, secrets: Secrets) -> dict[str, str]:
    """Packs get shared, so a token becomes a variable. A command runs in the pack's folder, so its paths must move."""
    keys = {f"headers.{_toml(name)}": value for name, value in connection.headers.items()}
    if connection.command:
        words = shlex.split(connection.command)
        keys["command"] = shlex.join(_from_folder(word, folder) for word in words)
    else:
        keys["url"] = str(connection.url)
    return {key: secrets.hide(value).replace(HIDDEN, "${GAME_TOKEN}") for key, value in keys.items()}


def _from_folder(word: str, folder: Path) -> str:
    is_path = not Path(word).is_absolute() and re.search(r"[./]", word) and os.path.exists(word)  # noqa: PTH110
    moved = os.path.relpath(word, folder) if is_path else word
    return f"./{moved}" if is_path and "/" in word and "/" not in moved else moved


def _render(name: str, connection: dict[str, str], tools: list[Tool]) -> str:
    host = [tool for tool in tools if tool.name in Host.model_fields]
    others = [tool for tool in tools if tool not in host]
    looks = [tool for tool in others if _hint(tool, "read_only_hint") and not tool.input_schema.get("required")]
    jinja = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    jinja.filters |= {"toml": _toml, "about": _about, "hint": _hint}
    template = jinja.from_string(files(__package__).joinpath("pack.toml.jinja").read_text("utf-8"))
    return template.render(name=name, connection=connection, host=host, looks=looks, tools=others)


def _hint(tool: Tool, name: str) -> bool:
    return bool(getattr(tool.annotations, name, False))


def _toml(text: str) -> str:
    return to_json(text).decode().replace("\x7f", "\\u007f")


def _about(tool: Tool) -> str:
    """A comment that the server's own words cannot break out of."""
    required = tool.input_schema.get("required", [])
    names = [name if name in required else f"[{name}]" for name in tool.input_schema.get("properties", {})]
    words = "".join(c if c.isprintable() else " " for c in f"{tool.name}({', '.join(names)}). {tool.description or ''}")
    return textwrap.fill(" ".join(words.split()), 118, initial_indent="# ", subsequent_indent="# ", max_lines=4)
