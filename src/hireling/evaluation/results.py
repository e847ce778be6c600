"""Every attempt at a trial, on disk, so that a suite can be resumed and its size costs no memory."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hireling.errors import HirelingError, UsageError
from hireling.evaluation.measures import Measures

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS attempts (
        name     TEXT NOT NULL UNIQUE,
        trial    TEXT NOT NULL,
        calls    INTEGER NOT NULL DEFAULT 0,
        cost     REAL NOT NULL DEFAULT 0,
        measures TEXT
    );
    CREATE INDEX IF NOT EXISTS attempts_by_trial ON attempts (trial);
"""


class Results:
    """A trial's latest attempt is the one that counts. What all of them spent counts against the budget."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def latest(self, trial: str) -> tuple[str | None, Measures | None]:
        """The attempt's name, and its measures if it came to an end."""
        sql = "SELECT name, measures FROM attempts WHERE trial = ? ORDER BY rowid DESC LIMIT 1"
        name, measures = self._db.execute(sql, [trial]).fetchone() or (None, None)
        return name, Measures.model_validate_json(measures) if measures else None

    def spent(self, trial: str) -> tuple[int, float]:
        sql = "SELECT total(calls), total(cost) FROM attempts WHERE trial = ?"
        calls, cost = self._db.execute(sql, [trial]).fetchone()
        return int(calls), cost

    def begin(self, trial: str) -> str:
        name = f"trial-{secrets.token_hex(6)}"
        self._db.execute("INSERT INTO attempts (name, trial) VALUES (?, ?)", [name, trial])
        return name

    def charge(self, attempt: str, calls: int, cost: float) -> None:
        self._db.execute(
            "UPDATE attempts SET calls = calls + ?, cost = cost + ? WHERE name = ?", [calls, cost, attempt]
        )

    def finish(self, attempt: str, measures: Measures) -> None:
        sql = "UPDATE attempts SET measures = ?, cost = max(cost, ?) WHERE name = ?"
        self._db.execute(sql, [measures.model_dump_json(exclude_defaults=True), measures.cost_usd or 0, attempt])

    def forget(self, trial: str) -> None:
        self._db.execute("DELETE FROM attempts WHERE trial = ?", [trial])


@contextmanager
def open_results(folder: Path) -> Iterator[Results]:
    path, lock = folder / "trials.sqlite", FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise UsageError(f"Another evaluation is writing to {folder}. Wait for it, or give another --out.") from None
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}. Give another --out.") from None
    try:
        db = sqlite3.connect(path, isolation_level=None)
        try:
            db.executescript(_SCHEMA)
            yield Results(db)
        finally:
            db.close()
    except sqlite3.DatabaseError as error:
        raise HirelingError(f"{path} cannot be used ({error}). Free some disk space, or move it aside.") from error
    finally:
        lock.release()
