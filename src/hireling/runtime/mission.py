"""An order's goals, measured against the state in which it was given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hireling.runtime import conditions
from hireling.runtime.budget import Decider
from hireling.runtime.conditions import Facts
from hireling.runtime.pack import GoalSpec, Pack
from hireling.runtime.shift import Ending
from hireling.runtime.vocabulary import Goal


@dataclass(frozen=True)
class Standing:
    """How one goal stands. None is unknown, or not measured."""

    name: str
    arguments: dict[str, Any]
    title: str
    condition: str | None
    done: bool | None
    progress: float | None
    target: float | None


class Mission:
    def __init__(
        self,
        pack: Pack,
        order: str,
        goals: Sequence[Goal],
        until: str | None,
        read_by: Decider,
        start: dict[str, Any],
        number: int = 0,
    ) -> None:
        """With neither `goals` nor `until`, a model works from the order's words and can at best claim success."""
        self.order, self.goals, self.until, self.read_by, self.start = order, list(goals), until, read_by, start
        self.start_facts = conditions.with_absences(start, pack.absent)
        self.number = number
        """That of its order in the journal."""
        self.planned_by: list[Decider] = []
        self.progressed_at = 0.0
        self.advances = 0
        """How often it has come nearer."""
        self.news_read = 0
        self._pack = pack
        self._specs = [(goal, pack.goals[goal.name]) for goal in goals]
        if until:
            self._specs.append((Goal(name="until"), GoalSpec(done=until)))
        self._best: dict[int, float] = {}
        self._milestones: set[str] = set()

    @property
    def provable(self) -> bool:
        """Whether the state can show it done. A standing order cannot be, unless a person says until when."""
        return bool(self.until) or (bool(self._specs) and all(spec.done for _, spec in self._specs))

    @property
    def standing_order(self) -> bool:
        return bool(self.goals) and not self.provable

    @property
    def stall(self) -> float:
        return max((spec.stall for _, spec in self._specs), default=GoalSpec().stall)

    @property
    def patience(self) -> int:
        return max((spec.patience for _, spec in self._specs), default=GoalSpec().patience)

    def standings(self, facts: Facts) -> list[Standing]:
        return [
            Standing(
                goal.name,
                goal.arguments,
                spec.describe(goal) if goal.name in self._pack.goals else f"until {spec.done}",
                spec.done,
                conditions.holds(spec.done, self._scope(goal, facts)) if spec.done else None,
                self._number(spec.progress, goal, facts),
                self._number(spec.target, goal, facts),
            )
            for goal, spec in self._specs
        ]

    def unmet(self, facts: Facts) -> str | None:
        """Why the first goal that does not hold does not. A person's own condition decides alone."""
        for goal, spec in self._specs[-1:] if self.until else self._specs:
            if spec.done and (why := conditions.why_not(spec.done, self._scope(goal, facts))):
                return f"{goal}: {why}" if goal.arguments else why
        return None

    def judge(self, facts: Facts, now: float) -> Ending | None:
        """Note any progress, and say if this state ends the mission."""
        for index, (goal, spec) in enumerate(self._specs):
            progress = self._number(spec.progress, goal, facts)
            if progress is not None and progress > self._best.setdefault(index, progress):
                self._best[index] = progress
                self._advance(now)
        if self.provable and not self.unmet(facts):
            return Ending("done", "; ".join(goal.title for goal in self.standings(facts) if goal.done))
        if self._pack.over and conditions.holds(self._pack.over, facts):
            return Ending("failed", "the game is over")
        return None

    def pass_milestone(self, name: str, now: float) -> None:
        """Where a goal has no measure of its own, a step never finished before counts as progress."""
        measured = self._specs and all(spec.progress for _, spec in self._specs)
        if not measured and self.standing_order:
            self._advance(now)
        elif not measured and name not in self._milestones:
            self._milestones.add(name)
            self._advance(now)

    def _advance(self, now: float) -> None:
        self.progressed_at = now
        self.advances += 1

    def _scope(self, goal: Goal, facts: Facts) -> Facts:
        return {**facts, "goal": goal.arguments, "start": self.start_facts}

    def _number(self, expression: str | None, goal: Goal, facts: Facts) -> float | None:
        value = conditions.value(expression, self._scope(goal, facts)) if expression else None
        return value if isinstance(value, int | float) else None
