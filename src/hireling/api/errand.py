"""One order, from its words to its ending."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from hireling.agents import Agent
from hireling.planning.job import Job, Stage
from hireling.planning.orders import Reading, read_order
from hireling.runtime.budget import Budget, Decider
from hireling.runtime.mission import Mission
from hireling.runtime.observer import View
from hireling.runtime.shift import Ending, Shift
from hireling.runtime.vocabulary import Goal, parse_goal

SECOND_LOOKS = 10  # at a goal's numbers, which must be known before they can be counted from


@dataclass(frozen=True)
class Order:
    text: str
    goals: Sequence[str] = ()
    until: str | None = None
    player: str | None = None
    """Who gave it in the game's chat."""
    typed_by: Decider = "person"
    """Who wrote its `goals`: a person, or the pack."""
    stopped: list[str] = field(default_factory=list)
    """Workers who were told to stop after it was given."""


async def understand(stage: Stage, order: Order, budget: Budget) -> Reading:
    """What an order means. With a `question`, it must not be acted on."""
    pack = stage.pack
    if order.goals:
        return Reading([parse_goal(text, pack.goals, pack.vocabulary) for text in order.goals])
    if not order.text or not pack.goals:
        return Reading([], "model" if stage.models else "rule")
    mind = stage.mind_for("main", budget) if "main" in stage.models else None
    reading = await read_order(
        order.text, goals=pack.goals, vocabulary=pack.vocabulary, mind=mind, names=stage.observer.crew()
    )
    if not reading.goals and reading.open_ended and stage.free_planning:
        return Reading([], "model", addressee=reading.addressee)
    return reading


class Errand:
    def __init__(self, stage: Stage, mission: Mission, budget_name: str, only: str | None) -> None:
        """With `only`, the order is for that worker alone."""
        self.mission, self.budget_name, self.only = mission, budget_name, only
        self.budget = stage.order_budget(budget_name)
        self.ending: Ending | None = None
        self.shift: Shift | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._stage = stage
        self._advances = -1
        self._work: asyncio.Task[Ending] | None = None

    @classmethod
    async def begin(cls, stage: Stage, order: Order, reading: Reading, budget_name: str) -> Self:
        by = order.typed_by if order.goals or (order.until and not order.text) else reading.by
        for _ in range(SECOND_LOOKS):
            view = await stage.observer.observe()
            mission = Mission(stage.pack, order.text, reading.goals, order.until, by, view.state, stage.log.seq)
            goals = [goal for goal in mission.standings(view.facts) if goal.arguments and goal.condition]
            if all(goal.done is not None for goal in goals):
                break
            await stage.clock.sleep(stage.pack.time.poll)
        return cls(stage, mission, budget_name, reading.addressee)

    @classmethod
    def restore(cls, stage: Stage, saved: dict[str, Any]) -> Self:
        goals = [Goal.model_validate(goal) for goal in saved["goals"]]
        mission = Mission(
            stage.pack, saved["order"], goals, *(saved[key] for key in ("until", "by", "start", "number"))
        )
        mission.planned_by = saved["planned_by"]
        return cls(stage, mission, saved["budget"], saved["only"])

    def saved(self) -> dict[str, Any]:
        mission = self.mission
        return {
            "order": mission.order,
            "goals": mission.goals,
            "until": mission.until,
            "by": mission.read_by,
            "start": mission.start,
            "number": mission.number,
            "planned_by": mission.planned_by,
            "budget": self.budget_name,
            "only": self.only,
        }

    def announce(self) -> None:
        goals = [asdict(goal) for goal in self.mission.standings(self._stage.observer.view.facts)]
        self._log("goals", text=self.mission.order, by=self.mission.read_by, goals=goals)
        self._advances = self.mission.advances

    async def judge(self, view: View) -> None:
        """Called with every observation, whoever is playing."""
        if self.ending:
            return
        ending = self.mission.judge(view.facts, view.time)
        if ending or self._advances != self.mission.advances:
            self._advances = self.mission.advances
            goals = self.mission.standings(view.facts)
            self._log("progress", goals=[{key: getattr(goal, key) for key in _SHOWN} for goal in goals])
        if ending:
            self.end(ending)

    def start(self, agent: Agent, without: set[str]) -> None:
        stage = self._stage
        self.shift = shift = Shift(stage.clock, self.budget, [self.only] if self.only else None)
        shift.without = without
        self.mission.progressed_at = stage.clock.now()

        async def work() -> None:
            self.end(self._checked(await agent(Job(**vars(stage), mission=self.mission, shift=shift))))

        shift.spawn(work())
        self._work = asyncio.create_task(shift.finished())
        self._work.add_done_callback(lambda _: self.on_change())

    def suspend(self, reason: str) -> None:
        """End the shift but not the order."""
        if self.shift:
            self.shift.end(Ending("stopped", reason))

    def end(self, ending: Ending) -> None:
        self.ending = self.ending or ending
        if self.shift:
            self.shift.end(ending)
        self.on_change()

    async def settle(self) -> None:
        """If the shift has ended, wait for its workers to leave. One that ended by itself ends the order."""
        if self.shift and self._work and self.shift.ending:
            ending, bug = await asyncio.shield(self._work), self.shift.bug
            self.shift = None
            if ending.status != "stopped":
                self.ending = self.ending or ending
            if bug:
                raise bug

    def _checked(self, ending: Ending) -> Ending:
        """An agent's word is never proof."""
        if ending.status not in ("done", "claimed"):
            return ending
        if self.mission.provable and (unmet := self.mission.unmet(self._stage.observer.view.facts)):
            return Ending("failed", f"the agent claimed success, but {unmet}")
        return Ending("claimed", ending.reason)

    def _log(self, kind: str, **data: Any) -> None:
        self._stage.log.add(kind, self.only, order=self.mission.number, **data)


_SHOWN = ("title", "done", "progress", "target")
