"""The record of every run. This side reads it, and passes a person's controls in; `log` writes it."""

import json
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout
from pydantic_core import from_json

from hireling.errors import JournalError, UsageError
from hireling.home import data_dir
from hireling.runtime import patches
from hireling.runtime.budget import Decider, Usage
from hireling.runtime.store import Store

PAGE = 2000
_UNSETTLED = """
    SELECT seq, time, wall, kind, worker, data, doubted FROM open_actions JOIN events USING (run, seq)
    WHERE run = ? ORDER BY seq
"""
_RUNS = 'SELECT id, created, game, "order", agent, status, reason FROM runs'


@dataclass(frozen=True, slots=True)
class Event:
    seq: int
    time: float
    wall: float
    kind: str
    worker: str | None
    data: dict[str, Any]


@dataclass(frozen=True)
class RunRecord:
    run_id: str
    created: float
    game: str
    order: str
    agent: str
    status: str  # a result's status, or `running`, or `interrupted` if its process died
    reason: str

    def check_running(self) -> None:
        if self.status != "running":
            raise UsageError(f"Run {self.run_id} is not running, but {self.status}.")


class Journal:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        self._locks = path.parent / "locks"

    @classmethod
    def open(cls, folder: Path | None = None) -> Self:
        try:
            return cls((folder or data_dir()) / "journal.sqlite")
        except OSError as error:
            raise JournalError(f"The journal cannot be opened: {error}. Set HIRELING_HOME to a folder.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def runs(self, limit: int | None = None) -> list[RunRecord]:
        """The newest first."""
        rows = self.store.query(f"{_RUNS} ORDER BY number DESC LIMIT ?", [-1 if limit is None else limit])
        return [self._record(row) for row in rows]

    def find(self, run: str) -> RunRecord:
        """A run by its id, the start of its id, or `last`."""
        if run == "last":
            rows = self.store.query(f"{_RUNS} ORDER BY number DESC LIMIT 1")
            if not rows:
                raise UsageError("There are no runs yet. Start one with `hireling play`.")
        else:
            rows = self.store.query(f"{_RUNS} WHERE id >= ? AND id < ? LIMIT 2", [run, run + "~"]) if run else []
        if len(rows) != 1:
            problem = "Several runs begin with" if rows else "There is no run"
            raise UsageError(f"{problem} {run!r}. `hireling runs` lists them.")
        return self._record(rows[0])

    def options(self, run_id: str) -> dict[str, Any]:
        return dict(from_json(self.store.query("SELECT options FROM runs WHERE id = ?", [run_id])[0][0]))

    def kept(self, run_id: str, name: str) -> Any:
        rows = self.store.query("SELECT data FROM kept WHERE run = ? AND name = ?", [run_id, name])
        return from_json(rows[0][0]) if rows else None

    def events(self, run_id: str, kinds: Sequence[str] = (), after: int = 0) -> Iterator[Event]:
        """In order, read a page at a time."""
        sql = f"SELECT seq, time, wall, kind, worker, data FROM events WHERE run = ? AND seq > ? {_among(kinds)}"
        while rows := self.store.query(f"{sql} ORDER BY seq LIMIT {PAGE}", [run_id, after, *kinds]):
            yield from map(_event, rows)
            after = rows[-1][0]

    def latest(self, run_id: str, kinds: Sequence[str] = (), count: int = 1, until: int | None = None) -> list[Event]:
        """The last `count` events up to `until`, in order."""
        sql = f"SELECT seq, time, wall, kind, worker, data FROM events WHERE run = ? AND seq <= ? {_among(kinds)}"
        values = [run_id, 2**62 if until is None else until, *kinds, count]
        return [_event(row) for row in reversed(self.store.query(f"{sql} ORDER BY seq DESC LIMIT ?", values))]

    def state_at(self, run_id: str, seq: int | None = None) -> dict[str, Any]:
        """The game's state as last observed at that event, or at the end."""
        for whole in self.latest(run_id, ["state"], until=seq):
            state: dict[str, Any] = whole.data["state"]
            for change in self.events(run_id, ["change"], after=whole.seq):
                if seq is not None and change.seq > seq:
                    break
                state = patches.apply(state, change.data["patch"])
            return state
        return {}

    def unsettled(self, run_id: str) -> dict[int, Event]:
        """The actions that are not known to have worked or failed. Those found to be unknown are marked `doubted`."""
        rows = self.store.query(_UNSETTLED, [run_id])
        actions = {row[0]: _event(row[:-1]) for row in rows}
        for number, *_, doubted in rows:
            actions[number].data["doubted"] = bool(doubted)
        return actions

    def deciders(self, run_id: str) -> dict[Decider, int]:
        """How many of the run's actions each decided."""
        sql = "SELECT json_extract(data, '$.by'), count(*) FROM events WHERE run = ? AND kind = 'action' GROUP BY 1"
        return dict(self.store.query(sql, [run_id]))

    def summary(self, record: RunRecord) -> dict[str, Any]:
        """The run's result, or as much of it as there is so far."""
        run_id = record.run_id
        result = self.kept(run_id, "result") if record.status not in ("running", "interrupted") else None
        if not result:
            start = (self.kept(run_id, "began") or {}).get("state", {})
            result = {**(self.kept(run_id, "usage") or asdict(Usage())), "start": start, "state": self.state_at(run_id)}
        unsettled = [
            {"action": number, "worker": event.worker, "tool": event.data["tool"], "arguments": event.data["arguments"]}
            for number, event in self.unsettled(run_id).items()
            if not event.data["repeat"] and (event.data["doubted"] or record.status == "interrupted")
        ]
        return {**result, **vars(record), "unsettled": unsettled}

    def request(self, run_id: str, kind: str, **data: Any) -> None:
        """Pass a control to the process that owns the run. No action is journalled or sent before it is heeded."""
        with self.store.transaction() as db:
            db.execute("INSERT INTO requests (run, kind, data) VALUES (?, ?, ?)", [run_id, kind, json.dumps(data)])

    def create(self, game: str, options: dict[str, Any]) -> tuple[str, BaseFileLock]:
        run_id, order = secrets.token_hex(5), options.get("order") or "; ".join(options.get("goals", ()))
        lock = self.claim(run_id)
        with self.store.transaction() as db:
            db.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, 'running', '', ?)",
                [run_id, time.time(), game, order, options.get("agent", ""), json.dumps(options)],
            )
        return run_id, lock

    def reopen(self, run_id: str, options: dict[str, Any]) -> None:
        """Of the requests that are waiting, all but a person's verdicts were meant for the run's last process."""
        with self.store.transaction() as db:
            db.execute("DELETE FROM requests WHERE run = ? AND kind != 'settle'", [run_id])
            changes = [json.dumps(options), run_id]
            db.execute("UPDATE runs SET status = 'running', reason = '', options = ? WHERE id = ?", changes)

    def claim(self, run_id: str) -> BaseFileLock:
        """Become the run's one owner. The system lets go of the lock if the process dies."""
        lock = self._lock(run_id)
        try:
            lock.acquire(timeout=0.2)  # a reader may be holding it for a moment, to see whether it is free
        except Timeout:
            raise UsageError(
                f"Run {run_id} is going on in another process. `hireling stop {run_id}` ends it."
            ) from None
        except OSError as error:
            raise JournalError(f"The journal's folder cannot be written: {error}.") from error
        return lock

    def _lock(self, run_id: str) -> BaseFileLock:
        return FileLock(self._locks / run_id, thread_local=False)

    def _record(self, row: Sequence[Any]) -> RunRecord:
        record = RunRecord(*row)
        if record.status != "running":
            return record
        try:
            with self._lock(record.run_id).acquire(blocking=False):
                # It may have ended in good order since the row was read.
                record = RunRecord(*self.store.query(f"{_RUNS} WHERE id = ?", [record.run_id])[0])
        except Timeout:
            return record
        if record.status != "running":
            return record
        return replace(
            record, status="interrupted", reason=f"its process died; `hireling resume {record.run_id}` goes on"
        )


def _among(kinds: Sequence[str]) -> str:
    return f"AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""


def _event(row: Sequence[Any]) -> Event:
    seq, moment, wall, kind, worker, data = row
    return Event(seq, moment, wall, kind, worker, from_json(data))
