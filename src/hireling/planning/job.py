"""What an agent is given to work with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from hireling.errors import UsageError
from hireling.models import Mind, Model, Prompts
from hireling.options import Options
from hireling.runtime.budget import Budget, Limits, Usage
from hireling.runtime.clock import Clock
from hireling.runtime.decisions import Basis
from hireling.runtime.game import Game
from hireling.runtime.gate import Gate
from hireling.runtime.log import Log
from hireling.runtime.mission import Mission
from hireling.runtime.observer import Observer
from hireling.runtime.pack import Pack
from hireling.runtime.shift import Shift
from hireling.skills.library import Library
from hireling.skills.playbook import Playbook

Role = Literal["main", "planner", "selector"]


@dataclass(kw_only=True, eq=False)
class Stage:
    """What lasts for a whole run, through all its orders."""

    options: Options
    pack: Pack
    clock: Clock
    log: Log
    game: Game
    observer: Observer
    gate: Gate
    playbook: Playbook
    library: Library
    prompts: Prompts
    models: dict[Role, Model]
    limits: Limits
    budget: Budget
    """The whole run's. An agent counts against its shift's."""
    speed: float | None = None
    reservations: dict[str, str] = field(default_factory=dict)
    """Who has reserved each thing."""
    memories: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def free_planning(self) -> bool:
        model = self.models.get("planner")
        return model is not None and (model.capable or self.options.free_planning or bool(self.options.no_playbook))

    def start_clock(self) -> None:
        """A world that waits for us stands still until there is something to watch."""
        if self.clock.speed != self.speed:
            self.clock.set(self.speed)

    def order_budget(self, name: str) -> Budget:
        """In a run that stays for more orders, the limits apply to each, and its usage is kept under `name`."""
        if not self.options.stay:
            return self.budget
        usage = Usage(**self.log.kept(name) or {})
        return Budget(self.limits, usage=usage, parent=self.budget, on_change=partial(self.log.keep, name))

    def memory(self, owner: str) -> dict[str, Any]:
        """What a worker, or an agent, last asked to have remembered in this run."""
        if owner not in self.memories:
            self.memories[owner] = self.log.kept(f"memory/{owner}") or {}
        return self.memories[owner]

    def remember(self, owner: str, memory: dict[str, Any]) -> None:
        self.memories[owner] = memory
        self.log.keep(f"memory/{owner}", memory)

    def mind_for(self, role: Role, budget: Budget) -> Mind:
        if role not in self.models:
            raise UsageError("This needs a model, and the run has none. Name one with --model.")
        return Mind(self.models[role], budget=budget, log=self.log, clock=self.clock, prompts=self.prompts)


@dataclass(kw_only=True, eq=False)
class Job(Stage):
    """One order, for one shift. When the shift ends, the agent is cancelled; after a pause it starts anew."""

    mission: Mission
    shift: Shift
    thinkers: int = 0
    _minds: dict[Role, Mind] = field(default_factory=dict)

    def mind(self, role: Role = "main") -> Mind:
        if role not in self._minds:
            self._minds[role] = self.mind_for(role, self.shift.budget)
        return self._minds[role]

    def crew(self) -> list[str]:
        """The workers under this order."""
        return [name for name in self.observer.crew() if self.shift.commands(name)]

    @property
    def lead(self) -> str:
        """Whom a lone agent drives."""
        return next(iter(self.shift.only or [self.game.lead]))

    def basis(self, worker: str, expires: float | None = None, told: int | None = None) -> Basis:
        return self.gate.basis(self.shift, worker, self.mission.news_read if told is None else told, expires)

    def news(self) -> list[str]:
        """Outcomes that were settled late. The gate will not repeat such an action for an agent that has not heard."""
        fresh = self.gate.ledger.news[self.mission.news_read :]
        self.mission.news_read += len(fresh)
        return [str(item) for item in fresh]

    @contextmanager
    def thinking(self) -> Iterator[None]:
        """Time in which the work waits for a model is no stall."""
        began = self.clock.now()
        self.thinkers += 1
        try:
            yield
        finally:
            self.thinkers -= 1
            now = self.clock.now()
            self.mission.progressed_at = min(now, self.mission.progressed_at + now - began)
