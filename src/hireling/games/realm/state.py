"""Everything that changes during a game, as plain data that can be saved."""

import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, PlainValidator

from hireling.games.realm.terrain import Tile

JOURNAL_LENGTH = 100
FISTS = "fists"

Dialog = Literal["none", "shop", "resurrect"]


class Refused(Exception):
    """A request that the world will not carry out. The player reads why in the journal."""


def _restore_generator(saved: Any) -> random.Random:
    generator = random.Random()
    generator.setstate((saved[0], tuple(saved[1]), saved[2]))
    return generator


Generator = Annotated[random.Random, PlainValidator(_restore_generator), PlainSerializer(random.Random.getstate)]


@dataclass
class Entry:
    id: int
    time: float
    event: str
    text: str


@dataclass
class Request:
    verb: str
    arguments: dict[str, bool | int | str | None]


@dataclass
class Casting:
    spell: str
    ends: float


@dataclass
class Monster:
    id: int
    kind: str
    haunt: str
    tile: Tile
    hits: int
    acts_at: float
    leaves_at: float


@dataclass
class Corpse:
    tile: Tile
    items: Counter[str]
    decays_at: float


@dataclass
class Hero:
    tile: Tile
    hits: float
    mana: float
    skills: dict[str, float]
    backpack: Counter[str]
    weapon: str = FISTS
    alive: bool = True
    hidden: bool = False
    meditating: bool = False
    dialog: Dialog = "none"
    path: list[Tile] = field(default_factory=list)
    target: int | None = None
    casting: Casting | None = None
    clones_end: list[float] = field(default_factory=list)
    bandage_ends: float | None = None
    casts_at: float = 0.0
    uses_skill_at: float = 0.0
    swings_at: float = 0.0

    def stand_still(self) -> None:
        """Drop whatever the character was doing. A bandage goes on working."""
        self.path, self.target, self.casting, self.meditating = [], None, None, False


@dataclass
class Tally:
    """The game's own account of what happened. No tool shows it to a player; a saved world holds it."""

    requests: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    first_at: dict[str, float] = field(default_factory=dict)
    casts_by_place: Counter[str] = field(default_factory=Counter)
    casts_by_spell: Counter[str] = field(default_factory=Counter)
    made: Counter[str] = field(default_factory=Counter)  # bounties and the shop's deliveries
    gone: Counter[str] = field(default_factory=Counter)  # used up, or decayed with a corpse


@dataclass
class State:
    seed: int
    scenario: str
    rng: Generator
    hero: Hero
    bank_gold: int
    shop: Counter[str]  # its shelves and its till
    haunts_due: list[float | None]  # for each of the scenario's haunts; None once it is over
    ceilings: dict[str, float]  # the skill at which a spell secretly stops teaching
    now: float = 0.0
    requests: list[Request] = field(default_factory=list)
    open_doors: list[tuple[Tile, float]] = field(default_factory=list)
    monsters: list[Monster] = field(default_factory=list)
    corpses: list[Corpse] = field(default_factory=list)
    journal: list[Entry] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)

    def note(self, event: str, text: str) -> None:
        """Tell the player, and count it."""
        self.journal.append(Entry(self.journal[-1].id + 1 if self.journal else 1, self.now, event, text))
        del self.journal[:-JOURNAL_LENGTH]
        self.tally.events[event] += 1
        self.tally.first_at.setdefault(event, self.now)

    def require_place(self, place: str) -> None:
        if self.hero.tile.place != place:
            raise Refused(f"You are too far from the {place}.")
