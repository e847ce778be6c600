"""Finds and loads the pack for a game: a bundled name, a folder, a URL or `stdio:COMMAND`."""

import os
from collections.abc import Sequence
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from hireling.errors import UsageError, suggest
from hireling.runtime import tables
from hireling.runtime.pack import Connection, Defaults, Pack, PackFile, as_list

MOST_PLAYBOOK_FILES = 200


def installed_games() -> list[str]:
    return sorted(entry_points(group="hireling.games").names)


def is_address(game: str) -> bool:
    return game.startswith(("http://", "https://", "stdio:"))


def address(text: str) -> dict[str, str | None]:
    """The keys of `[connection]` that say where this server is."""
    if not is_address(text) or not text.removeprefix("stdio:").strip():
        raise UsageError(f'{text!r} is no address. Give an http(s) URL, or "stdio:COMMAND".')
    place = {"command": text.removeprefix("stdio:")} if text.startswith("stdio:") else {"url": text}
    return {"server": None, "command": None, "url": None, **place}


def find_pack(game: str) -> Pack:
    if is_address(game):
        connection = Connection.model_validate(address(game))
        return Pack(name=game, connection=connection, defaults=Defaults(agent="tools"))
    return load_pack(find_folder(game))


def find_folder(game: str) -> Path:
    for entry in entry_points(group="hireling.games", name=game):
        return Path(str(files(entry.module))) / "pack"
    path = Path(os.path.expanduser(game))  # noqa: PTH111  (these two never raise, unlike those of Path)
    if not game or not os.path.exists(path):  # noqa: PTH110
        raise UsageError(
            f"There is no game or folder {game[:200]!r}. {suggest(game, installed_games())} "
            'A pack folder, an http(s) URL or "stdio:COMMAND" will also do.'
        )
    return path if path.is_dir() else path.parent


def pack_files(folder: Path) -> list[Path]:
    """`pack.toml`, and the files that it includes."""
    main = folder / "pack.toml"
    if not main.is_file():
        raise UsageError(f"{folder} holds no pack.toml. `hireling pack new` writes one.")
    included = tables.read_toml(main).get("include", [])
    return [main, *(folder / str(name) for name in as_list(included))]


def read_settings(folder: Path) -> PackFile:
    return PackFile.model_validate({"name": folder.resolve().name, **_merged(pack_files(folder))})


def load_pack(folder: Path) -> Pack:
    try:
        settings = read_settings(folder)
    except ValidationError as error:
        raise UsageError(tables.explain(error, PackFile, pack_files(folder))) from None
    folder = folder.resolve()
    # Hidden files are what editors and archivers leave behind.
    sources = [path for path in sorted(folder.glob("playbook/*.py")) if not path.name.startswith(".")]
    if len(sources) > MOST_PLAYBOOK_FILES:
        raise UsageError(f"{folder / 'playbook'} is over the limit of {MOST_PLAYBOOK_FILES} files.")
    guide = folder / "guide.md"
    return Pack.model_construct(
        **dict(settings),
        folder=folder,
        guide=tables.read_text(guide) if guide.exists() else "",
        playbook={path.name: tables.read_text(path) for path in sources},
    )


def _merged(paths: Sequence[Path]) -> dict[str, object]:
    merged: dict[str, object] = {}
    for path in paths:
        for key, value in tables.read_toml(path).items():
            if key in merged:
                raise UsageError(f"{tables.locate([path], [key])}: {key!r} is in two of the pack's files. Keep one.")
            merged[key] = value
    merged.pop("include", None)
    return merged
