"""What a player can see. Looking never changes the world."""

import random
from typing import Literal

from pydantic import BaseModel, Field

from hireling.games.realm import combat, walking
from hireling.games.realm.rules import RULES, Gate, Place
from hireling.games.realm.state import Dialog, Entry, State

RECENT_ENTRIES = 5

Activity = Literal["idle", "starting", "walking", "casting", "fighting", "meditating"]


class Position(BaseModel):
    facet: str
    x: int
    y: int


class SeenMonster(Position):
    id: int
    kind: str
    hits: int


class SeenCorpse(Position):
    seconds_left: float


class Status(BaseModel):
    """Null in `position`, `hits`, `mana` or `followers` is a reading that failed: look again in a second."""

    time: float
    alive: bool
    position: Position | None
    place: str | None = Field(description="Null between places.")
    hits: int | None
    max_hits: int
    mana: int | None
    max_mana: int
    followers: int | None
    max_followers: int
    skills: dict[str, float]
    backpack: dict[str, int]
    bank_gold: int
    weapon: str = Field(description="'fists' when unarmed.")
    activity: Activity = Field(description="'starting' while a request waits to be carried out.")
    can_cast: bool = Field(description="The last cast and its recovery are over.")
    can_use_skill: bool
    hidden: bool
    bandaging: bool
    at_closed_door: bool
    dialog: Dialog
    shelves: dict[str, int] = Field(description="What the shop has in stock; empty unless its dialog is open.")
    monsters: list[SeenMonster] = Field(description="Nearest first.")
    corpses: list[SeenCorpse] = Field(description="The character's own.")
    kills: int
    deaths: int
    journal: list[Entry] = Field(description="The latest entries, oldest first.")


class KnownPlace(Place):
    dangerous: bool


class Places(BaseModel):
    places: dict[str, KnownPlace]
    prices: dict[str, int]


class Map(BaseModel):
    rows: list[str] = Field(description="rows[y][x]: . ground, = bridge, # wall, ~ water, + door, O moongate")
    gate: Gate


class Journal(BaseModel):
    entries: list[Entry]


def status(state: State) -> Status:
    hero, character = state.hero, RULES.character
    free = hero.alive and not state.requests and not hero.casting
    return Status(
        time=state.now,
        alive=hero.alive,
        position=_reading(state, "position", Position(**hero.tile._asdict())),
        place=hero.tile.place,
        hits=_reading(state, "hits", int(hero.hits)),
        max_hits=character.hits,
        mana=_reading(state, "mana", int(hero.mana)),
        max_mana=character.mana,
        followers=_reading(state, "followers", len(hero.clones_end)),
        max_followers=character.followers,
        skills=hero.skills,
        backpack={item: hero.backpack[item] for item in ("gold", *RULES.goods)},
        bank_gold=state.bank_gold,
        weapon=hero.weapon,
        activity=_activity(state),
        can_cast=free and state.now >= hero.casts_at,
        can_use_skill=free and state.now >= hero.uses_skill_at,
        hidden=hero.hidden,
        bandaging=hero.bandage_ends is not None,
        at_closed_door=walking.closed_door(state) is not None,
        dialog=hero.dialog,
        shelves={item: state.shop[item] for item in RULES.goods} if hero.dialog == "shop" else {},
        monsters=[
            SeenMonster(id=monster.id, kind=monster.kind, hits=monster.hits, **monster.tile._asdict())
            for monster in combat.in_sight(state)
        ],
        corpses=[
            SeenCorpse(seconds_left=corpse.decays_at - state.now, **corpse.tile._asdict()) for corpse in state.corpses
        ],
        kills=state.tally.events["killed"],
        deaths=state.tally.events["died"],
        journal=state.journal[-RECENT_ENTRIES:],
    )


def places(state: State) -> Places:
    haunted = [haunt.place for haunt in RULES.scenarios[state.scenario].haunts]
    return Places(
        places={name: KnownPlace(**dict(place), dangerous=name in haunted) for name, place in RULES.places.items()},
        prices={item: good.price for item, good in RULES.goods.items()},
    )


def _reading[T](state: State, name: str, value: T) -> T | None:
    """Whether a reading fails follows from the seed and the second, so the world's generator is left alone."""
    second = int(state.now)
    failed = second > 0 and random.Random(f"{state.seed} {second} {name}").random() < RULES.readings.missing
    return None if failed else value


def _activity(state: State) -> Activity:
    hero = state.hero
    if state.requests:
        return "starting"
    if hero.path:
        return "walking"
    if hero.casting:
        return "casting"
    if hero.target is not None:
        return "fighting"
    return "meditating" if hero.meditating else "idle"
