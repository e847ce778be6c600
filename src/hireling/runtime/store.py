"""The SQLite file under the journal: its version, its transactions and its failures."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from filelock import FileLock

from hireling.errors import JournalError

VERSION = 1
BUSY_SECONDS = 10.0

_DAMAGED = "is damaged. It was left as it is: restore a copy, or move it aside to start a new one"
_MENDS = {
    sqlite3.SQLITE_FULL: "cannot grow because the disk is full. Free some space, then resume the run",
    sqlite3.SQLITE_IOERR: "cannot be written; the disk may be full. Free some space, then resume the run",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program, then try again",
    sqlite3.SQLITE_READONLY: "is read-only. Change its permissions, or set HIRELING_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions, or set HIRELING_HOME to another folder",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            self._db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def query(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. Unless it is `durable`, a power cut may lose it, until a later one that is."""
        with self._explained():
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield self._db

    def _prepare(self) -> None:
        if self._version() == 0:
            # Turning on WAL does not wait for other processes, so two first runs take turns.
            with FileLock(self.path.with_suffix(".lock")), self._explained():
                if self._version() == 0:
                    schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
                    self._db.execute("PRAGMA journal_mode = WAL")
                    self._db.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {VERSION}; COMMIT")

    def _version(self) -> int:
        version: int = self.query("PRAGMA user_version")[0][0]
        if version > VERSION:
            raise JournalError(
                f"The journal {self.path} has format {version}, and this Hireling reads up to {VERSION}. "
                "It was left as it is: upgrade Hireling, or set HIRELING_HOME to another folder."
            )
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            mend = _MENDS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "cannot be used")
            raise JournalError(f"The journal {self.path} {mend} ({error}).") from error
