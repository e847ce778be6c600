"""The realm as a whole: how it starts, takes requests and moves through time."""

import random
from collections import Counter
from collections.abc import Callable
from typing import Self

from pydantic import TypeAdapter

from hireling.games.realm import combat, death, trade, training, walking
from hireling.games.realm.rules import RULES
from hireling.games.realm.state import Hero, Refused, Request, State
from hireling.games.realm.terrain import Tile

_GHOST_VERBS = (walking.move, walking.halt, death.answer_dialog)
_LIVING_VERBS = (
    walking.open_door,
    training.cast,
    training.use_skill,
    training.bandage,
    combat.attack,
    trade.withdraw,
    trade.deposit,
    trade.open_shop,
    trade.buy,
    trade.equip,
    death.loot,
)
_VERBS: dict[str, Callable[..., None]] = {verb.__name__: verb for verb in _GHOST_VERBS + _LIVING_VERBS}
_SAVED = TypeAdapter(State)


class Realm:
    """Time passes in whole ticks, so it makes no difference how `advance` is called."""

    def __init__(self, state: State) -> None:
        self.state = state

    @classmethod
    def new(cls, seed: int = 0, scenario: str | None = None, workers: int | None = None) -> Self:
        scenario = scenario or next(iter(RULES.scenarios))
        if scenario not in RULES.scenarios:
            raise ValueError(f"The realm has no scenario {scenario!r}. Choose one of: {', '.join(RULES.scenarios)}.")
        if workers not in (None, 1):
            raise ValueError(f"The realm has one character, so it takes one worker, not {workers}.")
        rng, setting, character = random.Random(seed), RULES.scenarios[scenario], RULES.character
        start, plateau = character.start, setting.plateau
        hero = Hero(
            tile=Tile(start.facet, rng.randint(*start.x), rng.randint(*start.y)),
            hits=float(character.hits),
            mana=float(character.mana),
            skills=dict(character.skills),
            backpack=Counter(setting.backpack),
        )
        state = State(
            seed=seed,
            scenario=scenario,
            rng=rng,
            hero=hero,
            bank_gold=setting.bank_gold,
            shop=Counter({item: good.shelf for item, good in RULES.goods.items()}),
            haunts_due=[float(rng.randint(*haunt.after)) for haunt in setting.haunts],
            ceilings={plateau.spell: round(rng.uniform(*plateau.at), 1)} if plateau else {},
        )
        return cls(state)

    @classmethod
    def restore(cls, snapshot: str) -> Self:
        return cls(_SAVED.validate_json(snapshot))

    def save(self) -> str:
        return _SAVED.dump_json(self.state).decode()

    def request(self, verb: str, **arguments: bool | int | str | None) -> None:
        """Queue an action for the next tick."""
        self.state.requests.append(Request(verb, arguments))
        self.state.tally.requests[verb] += 1

    def advance(self, to: float) -> None:
        state = self.state
        while state.now + RULES.tick <= to:
            state.now += RULES.tick
            while state.requests:
                self._carry_out(state.requests.pop(0))
            for part in (walking, training, combat, death, trade):
                part.tick(state)

    def _carry_out(self, request: Request) -> None:
        verb = _VERBS[request.verb]
        try:
            if not self.state.hero.alive and verb not in _GHOST_VERBS:
                raise Refused("A ghost cannot do that.")
            verb(self.state, **request.arguments)
        except Refused as refusal:
            self.state.note("refused", f"{request.verb}: {refusal}")
