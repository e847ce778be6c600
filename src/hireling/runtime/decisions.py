"""What agents hand to the gate, and what they get back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from hireling.runtime.budget import Decider
from hireling.runtime.replies import Reply
from hireling.runtime.shift import Shift

Guard = Literal["stopped", "stale", "denied", "invalid", "precondition", "interval", "unknown", "budget", "agent"]


@dataclass(frozen=True, slots=True)
class Basis:
    """What a decision was made for. Take it with `Gate.basis` before thinking, not after."""

    shift: Shift
    observed: float
    generation: int
    told: int
    """How much of the gate's news the decider had heard."""
    expires: float | None = None
    """When the plan behind it runs out."""


@dataclass(frozen=True, slots=True)
class Decision:
    worker: str
    tool: str
    arguments: dict[str, Any]
    by: Decider
    basis: Basis
    reason: str = ""
    # These add to the pack's rule, and cannot take from it.
    when: str | None = None
    interval: float = 0.0
    check: str | None = None
    names: Mapping[str, Any] = field(default_factory=dict)
    """Further names for its conditions to read."""
    skill: str | None = None
    """The skill that it is part of."""
    aside: bool = False
    """Speech: a worker can do it while busy, and a line that was lost holds up no other."""


@dataclass(frozen=True, slots=True)
class Refusal:
    guard: Guard
    reason: str


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal["confirmed", "rejected", "unknown", "refused"]
    """`refused` is the gate's no, and nothing was sent; `rejected` is the game's."""
    message: str = ""
    reply: Reply | None = None
    action: int | None = None
    """Its number in the journal."""
    guard: Guard | None = None

    @property
    def ok(self) -> bool:
        return self.status == "confirmed"

    def complaint(self, decision: Decision) -> str:
        """What went wrong, for whoever must decide anew."""
        verdict = "has an unknown outcome" if self.status == "unknown" else f"was {self.status}"
        return f"{spell(decision.tool, decision.arguments)} {verdict}: {self.message}"


def spell(tool: str, arguments: Mapping[str, Any]) -> str:
    """A call as one would write it in Python."""
    return f"{tool}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})"
