"""A plan: what a method returns as a dict, and a planner model as JSON."""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, Protocol, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from hireling.runtime.budget import Decider
from hireling.runtime.pack import Candidate, Expression, Period, Several, Table

LONGEST_PLAN = 600.0
MOST_STEPS = 1000
Why = Literal["start", "failure", "escalation", "stall", "news", "blocked", "report", "timer", "review"]


class Step(Table):
    id: str
    title: str = ""
    done: Expression | None = None
    """Without it, the step is done when each of its candidates has been done once."""
    escalate: Expression | None = None
    """The worker gives the step back as soon as this holds."""
    candidates: list[Candidate] = []
    """In order of priority."""
    order: str | None = None
    """Words for the worker to write a skill from, in place of candidates."""
    worker: str | None = None
    after: Several[str] = []
    when: Expression | None = None
    """It is not handed out before this holds."""
    uses: Several[str] = []
    """Things that no other worker may have meanwhile."""
    needs: dict[Expression, float] = {}
    """Amounts to set aside, each out of a number in the state."""
    patience: Period = 60
    """How long its worker may find nothing to do before giving it back."""
    note: SkipJsonSchema[Any] = None
    """A method's own data, which comes back to it with the step's report."""
    goal: SkipJsonSchema[dict[str, Any]] = {}
    """What its conditions read as `goal`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.candidates) == bool(self.order):
            raise ValueError(f"step {self.id!r} needs either candidates or an order")
        names = [candidate.name for candidate in self.candidates]
        if len(set(names)) < len(names) or {"wait", "escalate"} & {item.id for item in self.candidates}:
            numbered = [item.model_copy(update={"id": f"{item.name}_{n}"}) for n, item in enumerate(self.candidates, 1)]
            self.candidates[:] = numbered
        return self

    @property
    def label(self) -> str:
        return self.title or self.order or self.id


class Plan(Table):
    reason: str = ""
    steps: list[Step] = Field(default=[], max_length=MOST_STEPS)
    """These take the place of all steps not yet handed out. A step in hand with the same id is updated."""
    keep: bool = False
    """Renew the present plan instead."""
    replace: bool = False
    """Call off the steps in hand that this plan does not have."""
    lasts: float = Field(default=300, ge=1, le=LONGEST_PLAN)
    wait: Period | None = None
    """Plan again after this long, at the latest."""
    finished: str | None = None
    failure: str | None = None
    note: SkipJsonSchema[Any] = None
    """A method's own data, which it is given again at its next call."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        graph = {step.id: step.after for step in self.steps}
        if len(graph) < len(self.steps):
            raise ValueError("two steps have the same id")
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            raise ValueError(f"these steps wait for each other: {', '.join(error.args[1])}") from None
        return self


@dataclass(frozen=True)
class Report:
    """A worker's one response to a command."""

    command: int
    step: str
    title: str
    worker: str
    status: Literal["done", "failed", "escalated", "interrupted", "cancelled"]
    text: str = ""
    result: Any = None
    """What its last skill or tool returned."""
    note: Any = None
    actions: int = 0


@dataclass(frozen=True)
class Brief:
    """What a planner is told besides the state."""

    why: Why
    workers: list[str]
    running: dict[str, Step]
    """By worker."""
    pending: list[Step]
    reports: list[Report]
    """The latest, oldest first."""
    news: list[str]
    progressed: bool
    """Since the last plan."""
    setbacks: int
    stalls: int


class Planner(Protocol):
    async def plan(self, brief: Brief) -> tuple[Plan, Decider]:
        """The next plan, and who made it."""
