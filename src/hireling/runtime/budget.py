"""What a run may use, and what it has used."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from hireling.errors import HirelingError

Decider = Literal["rule", "model", "person"]


class LimitReached(HirelingError):
    """A budget is spent. This is an outcome of the run, not a fault."""


@dataclass(frozen=True)
class Limits:
    calls: int | None = None
    rate: float | None = None  # model calls a minute
    cost: float | None = None  # US dollars
    turns: int | None = None
    seconds: float | None = None
    game_seconds: float | None = None


@dataclass
class Usage:
    turns: int = 0
    actions: int = 0
    refused: int = 0
    unknown: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    decided_by: dict[Decider, int] = field(default_factory=lambda: {"rule": 0, "model": 0, "person": 0})


class Budget:
    """Counts against its limits, and against those of its parent: an order's within a run's, a run's in a suite's."""

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        usage: Usage | None = None,
        parent: Budget | None = None,
        on_change: Callable[[Usage], None] | None = None,
    ) -> None:
        self.limits, self.usage = limits or Limits(), usage or Usage()
        self._parent, self._on_change = parent, on_change
        self._recent: deque[float] = deque()

    async def admit_call(self) -> None:
        """Wait until the rate allows another model request, and count it."""
        while (wait := self._call_delay()) > 0:
            await asyncio.sleep(wait)
        self._count_call()
        if self._parent:
            await self._parent.admit_call()

    def charge(self, input_tokens: int, output_tokens: int, cost: float | None) -> None:
        for usage in self._usages():
            usage.input_tokens += input_tokens
            usage.output_tokens += output_tokens
            if cost is not None:
                usage.cost_usd = (usage.cost_usd or 0.0) + cost

    def check_turn(self) -> None:
        if self.limits.turns is not None and self.usage.turns >= self.limits.turns:
            raise LimitReached(f"the limit of {self.limits.turns} turns is reached; raise it with --max-turns")
        if self._parent:
            self._parent.check_turn()

    def count_turn(self, action_by: Decider | None = None) -> None:
        """Count a turn, and with `action_by`, the action that was sent in it."""
        for usage in self._usages():
            usage.turns += 1
            if action_by:
                usage.actions += 1
                usage.decided_by[action_by] += 1

    def count_refusal(self) -> None:
        for usage in self._usages():
            usage.refused += 1

    def count_unknown(self) -> None:
        for usage in self._usages():
            usage.unknown += 1

    def _call_delay(self) -> float:
        limits, usage = self.limits, self.usage
        if limits.calls is not None and usage.model_calls >= limits.calls:
            raise LimitReached(f"the limit of {limits.calls} model calls is reached; raise it with --max-calls")
        if limits.cost is not None and usage.cost_usd is not None and usage.cost_usd >= limits.cost:
            raise LimitReached(f"the limit of ${limits.cost:g} is spent; raise it with --max-cost")
        if limits.rate is None:
            return 0.0
        burst = max(1, int(limits.rate))
        window, now = 60 * burst / limits.rate, time.monotonic()
        while self._recent and self._recent[0] <= now - window:
            self._recent.popleft()
        return self._recent[0] + window - now if len(self._recent) >= burst else 0.0

    def _count_call(self) -> None:
        self.usage.model_calls += 1
        if self.limits.rate is not None:
            self._recent.append(time.monotonic())
        if self._on_change:
            self._on_change(self.usage)

    def _usages(self) -> list[Usage]:
        if self._on_change:
            self._on_change(self.usage)  # the journal keeps the object, and writes it out after the change
        return [self.usage, *(self._parent._usages() if self._parent else ())]
