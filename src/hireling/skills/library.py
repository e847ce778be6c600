"""The skills that have passed, for one game: their versions, their records, and the search for them."""

import json
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hireling.runtime.journal import Journal
from hireling.runtime.store import Store
from hireling.skills.functions import Function, skills_in

RETIRE_AFTER = 3  # failures in a row, and one more for each success, up to:
MOST_CREDIT = 7
MOST_WORDS = 200  # of a task, in a search

_COLUMNS = "number, name, version, description, source, origin, created, successes, failures, streak"
_HERE = "game = ? AND library = ?"
_LATEST = f"number IN (SELECT max(number) FROM skills WHERE {_HERE} GROUP BY name)"
_RANK = "bm25(skill_words, 4, 3, 2, 0.5)"


@dataclass(frozen=True)
class Entry:
    """One version of a skill."""

    number: int
    name: str
    version: int
    description: str
    source: str
    origin: str
    """The run that wrote it, or the file that it came from."""
    created: float
    successes: int
    failures: int
    streak: int

    @property
    def retired(self) -> bool:
        return self.streak >= RETIRE_AFTER + min(self.successes, MOST_CREDIT)

    @property
    def function(self) -> Function:
        return _parsed(self.name, self.source)


class Library:
    def __init__(self, store: Store, game: str, name: str = "default") -> None:
        self.game, self.name = game, name
        self._store, self._here = store, (game, name)

    @classmethod
    def all_in(cls, store: Store) -> list[Library]:
        return [cls(store, *row) for row in store.query("SELECT DISTINCT game, library FROM skills ORDER BY 1, 2")]

    def entries(self) -> dict[str, Entry]:
        """The latest version of each skill."""
        rows = self._store.query(f"SELECT {_COLUMNS} FROM skills WHERE {_LATEST} ORDER BY name", self._here)
        return {entry.name: entry for entry in (Entry(*row) for row in rows)}

    def versions(self, name: str) -> list[Entry]:
        sql = f"SELECT {_COLUMNS} FROM skills WHERE {_HERE} AND name = ? ORDER BY version"
        return [Entry(*row) for row in self._store.query(sql, [*self._here, name])]

    def tasks(self, entry: Entry) -> list[str]:
        return [task for (task,) in self._store.query("SELECT task FROM skill_uses WHERE skill = ?", [entry.number])]

    def search(self, task: str) -> list[str]:
        """The skills that share a word with the task, the nearest first."""
        sql = f"""
            SELECT skills.name FROM skill_words CROSS JOIN skills ON number = skill_words.rowid
            WHERE skill_words MATCH ? AND {_LATEST} ORDER BY {_RANK}, skills.name
        """
        return [name for (name,) in self._store.query(sql, [_any_word(task), *self._here])]

    def precedents(self, task: str) -> list[tuple[str, dict[str, Any]]]:
        """The calls that have done this very task."""
        sql = f"""
            SELECT name, arguments FROM skills JOIN skill_uses ON skill = number
            WHERE {_LATEST} AND task = ? AND arguments != 'null' AND streak = 0 ORDER BY successes DESC, name
        """
        return [(name, json.loads(text)) for name, text in self._store.query(sql, [*self._here, plain(task)])]

    def clash(self, skills: Mapping[str, Function]) -> str | None:
        """Why these would break a skill that calls an earlier version of one."""
        entries = self.entries()
        changed = {name for name in skills.keys() & entries if not skills[name].can_replace(entries[name].function)}
        for caller in entries.values() if changed else ():
            if caller.name not in skills and (called := sorted(caller.function.needs & changed)):
                signature = entries[called[0]].function.signature
                return f"{caller.name} calls {signature}. Keep those parameters, or choose another name."
        return None

    def keep(self, skills: Iterable[Function], origin: str) -> list[str]:
        """Store each as a new version, unless it is the latest already and in service. Returns those stored."""
        stored = []
        with self._store.transaction() as db:
            known = self.entries()
            for skill in skills:
                last = known.get(skill.name)
                if not last or last.source != skill.source or last.retired:
                    version = last.version + 1 if last else 1
                    db.execute(
                        "INSERT INTO skills (game, library, name, version, description, source, origin, created) "
                        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                        [*self._here, skill.name, version, skill.doc, skill.source, origin, time.time()],
                    )
                    stored.append(skill.name)
        return stored

    def record(self, name: str, worked: bool, task: str = "", arguments: Mapping[str, Any] | None = None) -> None:
        """Count a run. A task that it did becomes a way to find it, and with `arguments` a precedent."""
        change = "successes = successes + 1, streak = 0" if worked else "failures = failures + 1, streak = streak + 1"
        with self._store.transaction() as db:
            for entry in self.versions(name)[-1:]:  # someone may have removed it meanwhile
                db.execute(f"UPDATE skills SET {change} WHERE number = ?", [entry.number])
                if worked and task:
                    db.execute(
                        "INSERT INTO skill_uses VALUES (?, ?, ?, ?) "
                        "ON CONFLICT DO UPDATE SET arguments = excluded.arguments",
                        [entry.number, plain(task), json.dumps(arguments), time.time()],
                    )

    def remove(self, names: Iterable[str]) -> None:
        with self._store.transaction() as db:
            db.executemany(f"DELETE FROM skills WHERE {_HERE} AND name = ?", [(*self._here, name) for name in names])

    def copy_to(self, store: Store, until: float) -> Library:
        """A copy in an empty store, without what was learned after that time."""
        skills = self._store.query(f"SELECT * FROM skills WHERE {_HERE} AND created < ?", [*self._here, until])
        uses = self._store.query("SELECT * FROM skill_uses WHERE created < ?", [until])
        with store.transaction() as db:
            db.executemany(f"INSERT INTO skills VALUES ({', '.join('?' * 12)})", skills)
            db.executemany("INSERT INTO skill_uses VALUES (?, ?, ?, ?)", uses)
        return Library(store, self.game, self.name)


@contextmanager
def open_library(journal: Journal, game: str, name: str, model: object) -> Iterator[Library]:
    """The replay of a run has the skills that the run began with, or it would skip the writing. It keeps none."""
    library = Library(journal.store, game, name)
    if not (isinstance(model, str) and model.startswith("replay:")) or model.endswith(".jsonl"):
        yield library
        return
    with TemporaryDirectory() as folder, Journal.open(Path(folder)) as scratch:
        yield library.copy_to(scratch.store, journal.find(model.removeprefix("replay:")).created)


def nearest(skills: Iterable[Function], task: str) -> list[str]:
    """`Library.search`, for skills that are in no library."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE skill_words USING fts5(name, doc, tasks, source, tokenize = 'porter unicode61')"
        )
        db.executemany("INSERT INTO skill_words VALUES (?, ?, '', ?)", [(s.name, s.doc, s.source) for s in skills])
        sql = f"SELECT name FROM skill_words WHERE skill_words MATCH ? ORDER BY {_RANK}, name"
        return [name for (name,) in db.execute(sql, [_any_word(task)])]


def plain(task: str) -> str:
    """A task without what does not change its meaning."""
    return " ".join(task.casefold().replace("_", " ").split()).rstrip(".!")


def _any_word(task: str) -> str:
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]+", task.casefold())))[:MOST_WORDS]
    return " OR ".join(f'"{word}"' for word in words) or '""'


@lru_cache(maxsize=4096)
def _parsed(name: str, source: str) -> Function:
    return skills_in(source)[name]
