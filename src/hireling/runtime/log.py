"""Writes one run into the journal, and tells live views of each event."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from hireling.errors import JournalError
from hireling.runtime.clock import Clock
from hireling.runtime.journal import Event, Journal
from hireling.runtime.secrets import Secrets

FLUSH_SECONDS = 0.05

Row = tuple[str, int, float, float, str, str | None, str]


class Log:
    """Events gather for a moment and are written together. An intent is written at once, with all before it."""

    def __init__(self, journal: Journal, run_id: str, clock: Clock, secrets: Secrets | None = None) -> None:
        self.journal, self.run_id = journal, run_id
        self.secrets = secrets or Secrets()
        self.listeners: list[Callable[[Event], None]] = []
        self.seq = max((event.seq for event in journal.latest(run_id)), default=0)
        self._clock = clock
        self._rows: list[Row] = []
        self._kept: dict[str, Any] = {}
        self._timer: asyncio.TimerHandle | None = None

    def add(self, kind: str, /, worker: str | None = None, **data: Any) -> int:
        row = self._row(kind, worker, data)
        self._rows.append(row)
        self._flush_soon()
        return self._announce(row)

    def intend(self, worker: str, **data: Any) -> int | None:
        """Put an action on the disk before it is sent. None means that a person's request must be heeded first."""
        row = self._row("action", worker, data)
        with self.journal.store.transaction() as db:
            if db.execute("SELECT 1 FROM requests WHERE run = ?", [self.run_id]).fetchone():
                return None
            self._write(db, [*self._rows, row])
        self._forget()
        return self._announce(row)

    def keep(self, name: str, value: Any) -> None:
        """Store the latest value of something that a resumed run needs."""
        self._kept[name] = value
        self._flush_soon()

    def kept(self, name: str) -> Any:
        self.flush()
        return self.journal.kept(self.run_id, name)

    def recent(self, kinds: list[str], count: int) -> list[Event]:
        """The run's last events of these kinds, from before a pause or a crash too."""
        self.flush()
        return self.journal.latest(self.run_id, kinds, count)

    def take_requests(self) -> list[tuple[str, dict[str, Any]]]:
        store = self.journal.store
        rows = store.query("SELECT number, kind, data FROM requests WHERE run = ? ORDER BY number", [self.run_id])
        if rows:
            with store.transaction() as db:
                db.execute("DELETE FROM requests WHERE run = ? AND number <= ?", [self.run_id, rows[-1][0]])
        return [(kind, from_json(data)) for _, kind, data in rows]

    def describe(self, **columns: str) -> None:
        """Change what the list of runs says of this one."""
        changes = ", ".join(f'"{name}" = ?' for name in columns)
        with self.journal.store.transaction() as db:
            self._write(db, self._rows)
            db.execute(
                f"UPDATE runs SET {changes} WHERE id = ?", [*self.secrets.hide([*columns.values()]), self.run_id]
            )
        self._forget()

    def flush(self) -> None:
        if self._rows or self._kept:
            with self.journal.store.transaction(durable=False) as db:
                self._write(db, self._rows)
            self._forget()

    def close(self) -> None:
        self._forget()

    def _row(self, kind: str, worker: str | None, data: dict[str, Any]) -> Row:
        return self.run_id, self.seq + 1, self._clock.now(), time.time(), kind, worker, self.secrets.encode(data)

    def _announce(self, row: Row) -> int:
        _, seq, moment, wall, kind, worker, data = row
        self.seq = seq
        if self.listeners:
            event = Event(seq, moment, wall, kind, worker, from_json(data))
            for listener in list(self.listeners):
                listener(event)
        return seq

    def _write(self, db: sqlite3.Connection, rows: list[Row]) -> None:
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        db.executemany(
            "INSERT INTO kept VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data",
            [(self.run_id, name, self.secrets.encode(value)) for name, value in self._kept.items()],
        )

    def _forget(self) -> None:
        self._rows, self._kept = [], {}
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _flush_soon(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(FLUSH_SECONDS, self._flush_quietly)

    def _flush_quietly(self) -> None:
        with suppress(JournalError):  # the rows stay here, and the next intent meets the same fault and reports it
            self.flush()
