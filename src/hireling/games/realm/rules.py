"""The types of `rules.toml`."""

import tomllib
from functools import cached_property
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

Range = tuple[int, int]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Start(Table):
    facet: str
    x: Range
    y: Range


class Character(Table):
    hits: int
    mana: int
    followers: int
    hits_per_second: float
    mana_per_second: float
    meditating_mana_per_second: float
    skills: dict[str, float]
    skill_cap: float
    total_skill_cap: float
    skill_delay: float
    start: Start


class Walking(Table):
    farthest: int
    reliable: int
    far_failure: float
    detour: int
    door_open: float


class Spell(Table):
    skill: str
    difficulty: tuple[float, float]
    mana: int
    cast: float
    recovery: float
    clone_seconds: float = 0
    jump: int = 0
    needs_hiding: bool = False


class Bandage(Table):
    seconds: float
    heals: Range


class Good(Table):
    price: int
    shelf: int
    restock: int


class Shop(Table):
    restock_every: float


class Combat(Table):
    swing: float
    sight: int
    damage: dict[str, Range]
    linger: float


class Death(Table):
    hits: int
    corpse_seconds: float
    reach: int


class Species(Table):
    hits: int
    armour: int
    damage: Range
    accuracy: float
    swing: float
    step: float
    bounty: Range = (0, 0)
    relentless: bool = False


class Readings(Table):
    missing: float


class Haunt(Table):
    place: str
    monster: str
    after: Range
    once: bool = False


class Plateau(Table):
    spell: str
    at: tuple[float, float]


class Scenario(Table):
    backpack: dict[str, int]
    bank_gold: int
    haunts: list[Haunt] = []
    plateau: Plateau | None = None


class Place(Table):
    facet: str
    x: int
    y: int
    area: tuple[int, int, int, int]


class Gate(Table):
    x: int
    y: int
    to: str


class Facet(Table):
    gate: Gate
    map: str

    @cached_property
    def rows(self) -> list[str]:
        return self.map.split()


class Rules(Table):
    version: str
    tick: float
    character: Character
    walking: Walking
    spells: dict[str, Spell]
    bandage: Bandage
    goods: dict[str, Good]
    shop: Shop
    combat: Combat
    death: Death
    monsters: dict[str, Species]
    readings: Readings
    scenarios: dict[str, Scenario]
    places: dict[str, Place]
    facets: dict[str, Facet]


RULES = Rules.model_validate(tomllib.loads((files(__package__) / "rules.toml").read_text(encoding="utf-8")))
