"""One spell of work on one order. Every decision belongs to a shift, and dies with it."""

import asyncio
from collections.abc import Collection, Coroutine
from dataclasses import dataclass
from typing import Any, Literal

from hireling.errors import GameError, HirelingError, JournalError, ModelError
from hireling.runtime.budget import Budget, LimitReached
from hireling.runtime.clock import Clock, Signal

Status = Literal["done", "claimed", "failed", "limit", "stopped", "unclear"]
Outage = Literal["model", "game", "journal"]


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str
    outage: Outage | None = None
    """What broke down, if the run failed through no fault of the agent."""

    @classmethod
    def of(cls, error: HirelingError) -> Ending:
        if isinstance(error, LimitReached):
            return cls("limit", str(error))
        kinds: dict[type[Exception], Outage] = {ModelError: "model", GameError: "game", JournalError: "journal"}
        outage = next((name for kind, name in kinds.items() if isinstance(error, kind)), None)
        return cls("failed", str(error), outage if error.is_outage else None)


class Shift:
    def __init__(self, clock: Clock, budget: Budget, only: Collection[str] | None = None) -> None:
        """With `only`, the shift commands just those workers."""
        self.budget = budget
        self.ending: Ending | None = None
        self.bug: BaseException | None = None
        self.changed = Signal(clock)
        self.only = only
        self.without: set[str] = set()
        """Workers who have been called away."""
        self._clock = clock
        self._tasks: dict[asyncio.Task[None], None] = {}  # ordered, so that they always end in the same order
        self._ended = asyncio.Event()

    def commands(self, worker: str) -> bool:
        return worker not in self.without and (self.only is None or worker in self.only)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Start an actor that ends with the shift, and ends the shift if it raises."""

        async def guarded() -> None:
            try:
                await work
            except HirelingError as error:
                self.end(Ending.of(error))
            except Exception as error:
                self.bug = self.bug or error
                self.end(Ending("failed", f"a fault in the agent: {error!r}"))

        def leave(task: asyncio.Task[None]) -> None:
            work.close()
            del self._tasks[task]

        task = self._clock.spawn(guarded())
        self._tasks[task] = None
        task.add_done_callback(leave)
        if self.ending:
            task.cancel()
        return task

    def end(self, ending: Ending) -> None:
        """From this line on, the gate refuses the shift's decisions. The first ending stands."""
        if self.ending is None:
            self.ending = ending
            self._ended.set()
            for task in self._tasks:
                task.cancel()

    async def finished(self) -> Ending:
        await self._ended.wait()
        while self._tasks:
            await asyncio.wait(self._tasks)
        assert self.ending
        return self.ending
