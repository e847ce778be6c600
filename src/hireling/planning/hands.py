"""Serves a running skill: everything that it asks of `bot` is done here, through its worker and the gate."""

import inspect
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from hireling.planning.briefing import repertoire_of
from hireling.runtime.budget import Decider
from hireling.runtime.decisions import Decision
from hireling.skills.sandbox import CodeError, Raised
lazy from hireling.planning.worker import Worker

FREE_CALLS = 200  # in a row without time passing; after that each costs a poll, or a polling skill would stop the clock
INSTANT_ACTION = 0.1  # what an action that takes no time counts as, of those calls
LARGEST_DATA = 1_000_000  # characters of JSON
LONGEST_NAME = 200  # of a thing to reserve
PRINTED_KEPT = 2000


@dataclass(frozen=True)
class Attempt:
    """How a skill or a tool went."""

    error: str | None = None
    value: Any = None
    printed: str = ""


class Hands:
    def __init__(self, worker: Worker, by: Decider, skill: str) -> None:
        self._worker, self._job, self._by, self._skill = worker, worker.job, by, skill
        self._deadline = self._job.clock.now() + self._job.pack.time.skill
        self._reserved: list[str] = []
        self._free_calls = 0.0
        self._printed = ""
        self._basis = worker.basis()
        self._powers: dict[str, Callable[..., Awaitable[Any]]] = {
            power.__name__: power
            for power in (self.state, self.wait, self.reserve, self.release, self.reserved, self.call, self.remember)
        } | worker.powers

    async def run(self, arguments: Mapping[str, Any], source: str = "") -> Attempt:
        if source or self._skill in self._job.playbook.skills:
            return await self._run(arguments, source)
        repertoire = repertoire_of(self._job)
        if source := repertoire.program(self._skill, {}):
            self._by = "model"
        attempt = await self._run(arguments, source)
        repertoire.record(self._skill, worked=not attempt.error)
        return attempt

    async def _run(self, arguments: Mapping[str, Any], source: str) -> Attempt:
        job, worker, name = self._job, self._worker.name, self._skill
        try:
            value = await job.playbook.run(
                name, arguments, worker, job.memory(worker), self._serve, self._print, source
            )
        except CodeError as error:
            return Attempt(str(error) if source else error.message, printed=self._printed)
        finally:
            for thing in self._reserved:
                job.reservations.pop(thing, None)
        if len(text := json.dumps(value, default=repr, skipkeys=True)) > LARGEST_DATA:
            return Attempt(f"A skill may return {LARGEST_DATA:,} characters at most.", printed=self._printed)
        return Attempt(None, json.loads(text), self._printed)

    async def state(self) -> str:
        """As JSON, which crosses into the sandbox several times faster than objects do."""
        return to_json((await self._job.observer.observe()).state).decode()

    async def wait(self, seconds: float) -> None:
        if not isinstance(seconds, int | float) or not seconds >= 0:
            raise Raised(f"wait() takes a number of seconds, not {seconds!r}.")
        await self._worker.rest(min(self._job.clock.now() + seconds, self._deadline))
        await self._job.observer.observe()

    async def reserve(self, thing: str) -> bool:
        if len(str(thing)) > LONGEST_NAME:
            raise Raised(f"reserve() takes a name of {LONGEST_NAME} characters at most.")
        if str(thing) not in self._job.reservations:
            self._job.reservations[str(thing)] = self._worker.name
            self._reserved.append(str(thing))
        return self._job.reservations[str(thing)] == self._worker.name

    async def release(self, thing: str) -> None:
        if str(thing) in self._reserved:
            self._reserved.remove(str(thing))
            self._job.reservations.pop(str(thing), None)

    async def reserved(self) -> list[str]:
        return [thing for thing, owner in self._job.reservations.items() if owner != self._worker.name]

    async def remember(self) -> None:
        """Memory came with the call, which is all that is wanted."""

    async def call(self, tool: str, arguments: dict[str, Any]) -> Any:
        if not isinstance(tool, str) or not isinstance(arguments, dict):
            raise Raised("call() takes a tool's name and a dict of arguments.")
        job, worker, arguments = self._job, self._worker, json.loads(as_json(arguments, "Arguments"))
        while True:
            if await worker.get_ready():
                self._basis = worker.basis()
            decision = Decision(worker.name, tool, arguments, self._by, worker.renewed(self._basis), skill=self._skill)
            if (ready := job.gate.ready_at(decision)) > job.clock.now():
                await self.wait(ready - job.clock.now())
                self._basis = worker.basis()
                continue
            outcome = await worker.act(decision)
            if outcome.ok:
                return outcome.reply.value if outcome.reply else None
            expires = decision.basis.expires
            if outcome.guard != "stale" or expires is None or job.clock.now() < expires:
                raise Raised(outcome.complaint(decision))

    async def _serve(self, *request: Any) -> Any:
        job, name = self._job, self._worker.name
        match request:
            case (str(method), tuple(args), dict(kwargs), None):
                return await self._do(method, args, kwargs)
            case (str(method), tuple(args), dict(kwargs), dict(memory)):
                if memory != job.memory(name):
                    job.remember(name, json.loads(as_json(memory, "bot.memory")))
                before, value, error = job.memory(name), None, None
                try:
                    value = await self._do(method, args, kwargs)
                except Raised as raised:
                    error = str(raised)
                    self._print(f"[{error}]\n")  # its writer should hear of it, even if the skill catches it
                return value, None if job.memory(name) is before else job.memory(name), error  # a reflex may write it
        raise Raised("Use bot to reach the game.")

    async def _do(self, method: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        job, api = self._job, self._job.playbook.api
        if method != "remember" and job.clock.now() >= self._deadline:
            raise CodeError(f"The skill was ended after {job.pack.time.skill:g} s. Do less in one call.")
        if self._free_calls >= FREE_CALLS:
            await job.clock.sleep(job.pack.time.poll)
        moment, sent = job.clock.now(), self._worker.sent
        try:
            if method in api.tools:
                return await self.call(*api.bind(method, args, kwargs))
            if method not in self._powers:
                raise Raised(f"bot.{method} cannot be used here.")
            return await _called(self._powers[method], args, kwargs)
        finally:
            acted, took = self._worker.sent > sent, job.clock.now() - moment
            busy = took > 0 if acted else took >= job.pack.time.poll / 10
            self._free_calls = 0 if busy else self._free_calls + (INSTANT_ACTION if acted else 1)
            self._basis = self._worker.basis()

    def _print(self, text: str) -> None:
        self._printed = (self._printed + text)[-PRINTED_KEPT:]


def _called(power: Callable[..., Awaitable[Any]], args: Sequence[Any], kwargs: dict[str, Any]) -> Awaitable[Any]:
    try:
        return power(*args, **kwargs)
    except TypeError:
        raise Raised(f"Those are the wrong arguments for {inspect.signature(power)}.") from None


def as_json(value: Any, what: str) -> str:
    try:
        text = json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise Raised(f"{what} must be JSON data: {error}.") from None
    if len(text) > LARGEST_DATA:
        raise Raised(f"{what} may take {LARGEST_DATA:,} characters at most.")
    return text
