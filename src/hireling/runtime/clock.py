"""Game time, and the order in which actors take their turns.

At a set speed the clock follows the wall. At full speed one actor runs at a time, and time jumps when all of them
wait; since they always wake in the same order, a run repeats exactly. Actors must therefore wait only through here.
"""

import asyncio
import heapq
import itertools
import time
from collections.abc import Awaitable, Coroutine
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class _Sleeper:
    task: asyncio.Task[Any] | None
    woken: asyncio.Future[None]


class Clock:
    def __init__(self, speed: float | None = None, start: float = 0.0) -> None:
        """`speed` is game seconds to the second, or None for as fast as possible."""
        self._speed = speed
        self._time, self._anchor = start, time.monotonic()
        self._queue: list[tuple[float, int, _Sleeper]] = []
        self._order = itertools.count()
        self._actors: set[asyncio.Task[Any]] = set()
        self._awake: set[asyncio.Task[Any]] = set()
        self._alarm: asyncio.Handle | None = None

    @property
    def speed(self) -> float | None:
        return self._speed

    def now(self) -> float:
        if self._speed is None:
            return self._time
        return self._time + (time.monotonic() - self._anchor) * self._speed

    def set(self, speed: float | None, now: float | None = None) -> None:
        self._time, self._anchor = self.now() if now is None else now, time.monotonic()
        self._speed = speed
        self._schedule()

    def spawn[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start an actor. It takes its first turn after those already due."""

        async def actor() -> T:
            await self._park(sleeper)
            return await work

        def leave(task: asyncio.Task[T]) -> None:
            work.close()  # it never began if it was cancelled while queued
            sleeper.woken.cancel()
            self._actors.discard(task)
            self._awake.discard(task)
            self._schedule()

        task = asyncio.create_task(actor())
        task.add_done_callback(leave)
        self._actors.add(task)
        sleeper = _Sleeper(task, asyncio.get_running_loop().create_future())
        self._enqueue(sleeper, self.now())
        return task

    async def sleep(self, seconds: float) -> None:
        await self.sleep_until(self.now() + max(seconds, 0.0))

    async def sleep_until(self, moment: float) -> None:
        await Signal(self).wait(until=moment)

    async def think[T](self, work: Awaitable[T], latency: float = 0.0) -> T:
        """Wait for something outside the game, such as a model. At full speed it takes `latency` and no more."""
        task = asyncio.ensure_future(work)
        try:
            await self.sleep(latency)  # lets the others start their own calls meanwhile
            return await task
        finally:
            if not task.cancel() and not task.cancelled():
                task.exception()  # a failure that came too late for anyone to hear of

    def _enqueue(self, sleeper: _Sleeper, moment: float) -> None:
        heapq.heappush(self._queue, (moment, next(self._order), sleeper))
        self._schedule()

    async def _park(self, sleeper: _Sleeper) -> None:
        if not sleeper.woken.done():
            self._awake.discard(sleeper.task)
            self._schedule()
        try:
            await sleeper.woken
        finally:
            self._rouse(sleeper)

    def _rouse(self, sleeper: _Sleeper) -> None:
        if sleeper.task is not None and sleeper.task in self._actors:
            self._awake.add(sleeper.task)

    def _schedule(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_soon(self._wake) if self._queue else None

    def _wake(self) -> None:
        while self._queue:
            moment, _, sleeper = self._queue[0]
            if not sleeper.woken.done():
                if self._speed is None:
                    if self._awake:
                        return
                    self._time = max(self._time, moment)
                elif (early := moment - self.now()) > 0:
                    self._alarm = asyncio.get_running_loop().call_later(early / self._speed, self._wake)
                    return
                self._rouse(sleeper)
                sleeper.woken.set_result(None)
            heapq.heappop(self._queue)


class Signal:
    """How one actor wakes others. A signal that nobody waits for is lost, so check first and then wait."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._sleepers: list[_Sleeper] = []

    def fire(self) -> None:
        for sleeper in self._sleepers:
            self._clock._enqueue(sleeper, self._clock.now())

    async def wait(self, until: float | None = None) -> None:
        sleeper = _Sleeper(asyncio.current_task(), asyncio.get_running_loop().create_future())
        if until is not None:
            self._clock._enqueue(sleeper, until)
        self._sleepers.append(sleeper)
        try:
            await self._clock._park(sleeper)
        finally:
            self._sleepers.remove(sleeper)
