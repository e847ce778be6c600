"""Finds the files of the page, and those with which a pack draws its game."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from hireling.errors import UsageError
from hireling.runtime import packs
from hireling.runtime.journal import Journal
from hireling.runtime.pack import Pack

MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webp": "image/webp",
    ".jpg": "image/jpeg",
}


def _files_in(folder: Path) -> dict[str, Path]:
    """What may be served from a folder, by relative path. A request can only ever name one of these."""
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in MEDIA_TYPES and path.is_file()]
    inside = [path for path in paths if path.resolve().is_relative_to(folder.resolve())]
    return {path.relative_to(folder).as_posix(): path for path in inside}


@cache
def own_files() -> dict[str, Path]:
    return _files_in(Path(__file__).parent / "static")


def view_files(pack: Pack) -> dict[str, Path]:
    return _files_in(pack.folder / "view") if pack.folder else {}


def view_of_run(journal: Journal, run_id: str) -> dict[str, Path]:
    """Nothing if there is no such run, or if its pack is gone: it is then shown in the general view."""
    with suppress(UsageError, IndexError):
        return view_files(packs.find_pack(journal.options(run_id)["game"]))
    return {}
