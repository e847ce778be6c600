"""What travels with a trial: skills between libraries, runs between journals, and files between machines."""

import json
import sqlite3
from pathlib import Path
from typing import Any

from hireling.errors import UsageError
from hireling.runtime.journal import Journal

LARGEST_FOLDER = 50_000_000
_LEFT_BEHIND = {"__pycache__", "node_modules", "venv", "view"}

Row = dict[str, Any]
Skills = list[Row]
Rows = dict[str, list[Row]]
"""A run's rows in each table of the journal."""
Files = dict[str, bytes]


def pack_skills(journal: Journal, game: str, library: str) -> Skills:
    skills = _select(journal, "skills", "game = ? AND library = ?", game, library)
    for skill in skills:
        skill["uses"] = [use | {"skill": None} for use in _select(journal, "skill_uses", "skill = ?", skill["number"])]
        del skill["number"], skill["library"]
    return skills


def unpack_skills(journal: Journal, skills: Skills, library: str) -> None:
    with journal.store.transaction() as db:
        for skill in skills:
            row = {column: value for column, value in skill.items() if column != "uses"}
            number = _insert(db, "skills", row | {"library": library})
            for use in skill["uses"]:
                _insert(db, "skill_uses", use | {"skill": number})


def pack_run(journal: Journal, run_id: str) -> Rows:
    [run] = _select(journal, "runs", "id = ?", run_id)
    return {"runs": [run | {"number": None}]} | {
        table: _select(journal, table, "run = ?", run_id) for table in ("events", "kept")
    }


def unpack_run(journal: Journal, rows: Rows, **options: Any) -> None:
    """`options` replace the run's own, for paths that meant something only where it was played."""
    [run] = rows["runs"]
    with journal.store.transaction() as db:
        if not db.execute("SELECT 1 FROM runs WHERE id = ?", [run["id"]]).fetchone():  # the journal may be the same
            for table, entries in rows.items():
                for row in entries:
                    _insert(db, table, row)
        recorded = json.dumps(json.loads(run["options"]) | options)
        db.execute("UPDATE runs SET options = ? WHERE id = ?", [recorded, run["id"]])


def pack_files(place: Path) -> Files:
    """A file, or what a run may need of a folder, by paths that begin with its name."""
    files: Files = {}
    waiting, size = [place], 0
    while waiting:
        path = waiting.pop()
        if path.is_dir():
            waiting += [item for item in path.iterdir() if item.name[0] != "." and item.name not in _LEFT_BEHIND]
        elif path.is_file():
            if (size := size + path.stat().st_size) > LARGEST_FOLDER:
                limit = f"the limit of {LARGEST_FOLDER:,} bytes for a cluster"
                raise UsageError(f"{place} is over {limit}. Give the pack a folder of its own.")
            files[path.relative_to(place.parent).as_posix()] = path.read_bytes()
    return files


def unpack_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _select(journal: Journal, table: str, condition: str, *values: object) -> list[Row]:
    columns = [column[1] for column in journal.store.query(f"PRAGMA table_info({table})")]
    rows = journal.store.query(f"SELECT * FROM {table} WHERE {condition} ORDER BY rowid", values)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _insert(db: sqlite3.Connection, table: str, row: Row) -> int | None:
    columns = ", ".join(f'"{column}"' for column in row)
    return db.execute(
        f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
    ).lastrowid
