"""Remembers where each evaluation's report is, wherever `--out` put it."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from hireling.errors import UsageError
from hireling.home import data_dir

PAGE = "report.html"


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    updated: float
    folder: str
    cells: int
    trials: int
    done: int
    complete: bool


_ENTRY = TypeAdapter(Entry)


def list_reports() -> list[Entry]:
    """The newest first."""
    entries = [_ENTRY.validate_json(path.read_bytes()) for path in _shelf().glob("*.json")]
    return sorted((entry for entry in entries if Path(entry.folder, PAGE).exists()), key=lambda entry: -entry.updated)


def report_page(report: str, run_link: str) -> str:
    """The report with this id as HTML. Its links to runs lead to `run_link`, in which `{run}` stands for the id."""
    for entry in list_reports():
        if entry.id == report:
            page = Path(entry.folder, PAGE).read_text(encoding="utf-8")
            return re.sub(
                r'href="#run-(\w+)"', lambda link: f'href="{run_link.format(run=link[1])}" target="_top"', page
            )
    raise UsageError(f"There is no report {report!r}. `hireling eval` makes one.")


def shelve(entry: Entry) -> None:
    write_whole(_shelf() / f"{entry.id}.json", _ENTRY.dump_json(entry).decode())


def default_folder(suite: Path) -> Path:
    return _shelf() / f"{suite.stem}-{id_of(suite)}"


def id_of(path: Path) -> str:
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:8]


def write_whole(path: Path, text: str) -> None:
    """A reader, or a kill, never finds half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding="utf-8", newline="")
    draft.replace(path)


def _shelf() -> Path:
    return data_dir() / "evaluations"
