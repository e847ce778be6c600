"""The model's state after a prompt's stable opening, kept on disk: loading it beats reading the opening again."""

import hashlib
from contextlib import suppress
from pathlib import Path

from hireling.models.base import Unavailable
from hireling.models.endpoint import Endpoint
from hireling.models.failures import BadRequest

SHORTEST = 200
"""In characters. Less is read about as fast as it is loaded."""
DISK_BYTES = 2**30


async def load_prefix(endpoint: Endpoint, folder: Path, prefix: str) -> None:
    """Put the server in the state of having read `prefix`."""
    name = hashlib.sha256(prefix.encode(errors="replace")).hexdigest()[:16] if len(prefix) >= SHORTEST else ""
    loaded = folder / "loaded"
    if loaded.exists() and loaded.read_text(encoding="utf-8") == name:
        return
    loaded.unlink(missing_ok=True)
    if name and not await _restore(endpoint, folder, name):
        await endpoint.post("/completion", {"prompt": prefix, "n_predict": 0})
        await _save(endpoint, folder, name)
    loaded.write_text(name, encoding="utf-8")


async def _restore(endpoint: Endpoint, folder: Path, name: str) -> bool:
    for file in folder.glob(f"{name}-*.state"):
        try:
            if file.name == _file_name(name, file):
                await endpoint.post("/slots/0", {"filename": file.name}, action="restore")
                file.touch()
                return True
        except BadRequest:
            pass
        except Unavailable:
            file.unlink(missing_ok=True)  # it may be what brought the server down
            raise
        file.unlink(missing_ok=True)
    return False


async def _save(endpoint: Endpoint, folder: Path, name: str) -> None:
    draft = folder / "draft"
    try:
        await endpoint.post("/slots/0", {"filename": draft.name}, action="save")
        draft.replace(folder / _file_name(name, draft))
    except Unavailable, OSError:  # a full disk only costs time
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # another model's server may be at its own files
        _trim(folder.parent)


def _trim(servers: Path) -> None:
    total = 0
    for file in sorted(servers.glob("*/*.state"), key=lambda file: -file.stat().st_mtime):
        total += file.stat().st_size
        if total > DISK_BYTES:
            file.unlink()


def _file_name(name: str, file: Path) -> str:
    """The name holds the size, since a truncated file would abort the server."""
    return f"{name}-{file.stat().st_size}.state"
