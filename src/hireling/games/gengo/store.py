"""Keeps games in SQLite, so that they outlive a server and several servers can share them."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hireling.games.gengo.game import Game
from hireling.games.gengo.schema import NoSuchRun

LOCK_WAIT_SECONDS = 30


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._connect() as db:
            db.execute("CREATE TABLE IF NOT EXISTS games (run_id TEXT PRIMARY KEY, game TEXT NOT NULL)")

    def new(self, seed: int, scenario: str) -> Game:
        game = Game.new(secrets.token_hex(8), seed, scenario)  # The id must tell nothing of the seed.
        with self._connect() as db:
            db.execute("INSERT INTO games VALUES (?, ?)", (game.state.run_id, game.model_dump_json()))
        return game

    def read(self, run_id: str) -> Game:
        with self._connect() as db:
            return _load(db, run_id)

    @contextmanager
    def change(self, run_id: str) -> Iterator[Game]:
        """The game, locked from reading to saving, so that two moves can never spend the same yen."""
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            game = _load(db, run_id)
            yield game
            db.execute("UPDATE games SET game = ? WHERE run_id = ?", (game.model_dump_json(), run_id))

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=LOCK_WAIT_SECONDS)) as db, db:
            yield db


def _load(db: sqlite3.Connection, run_id: str) -> Game:
    row = db.execute("SELECT game FROM games WHERE run_id = ?", (run_id,)).fetchone()
    if row is None:
        raise NoSuchRun("そのゲームはありません。 / No game has this run_id. Use the one that new_game returned.")
    return Game.model_validate_json(row[0])
