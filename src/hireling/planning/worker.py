"""One body in the game: it does one tool or skill at a time, and its reflexes come first."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from typing import Any

from hireling.planning.hands import Attempt, Hands
from hireling.planning.job import Job
from hireling.planning.plan import Step
from hireling.runtime import conditions
from hireling.runtime.budget import Decider
from hireling.runtime.clock import Signal
from hireling.runtime.decisions import Basis, Decision, Outcome, spell
from hireling.runtime.pack import Candidate, Reflex

REST_POLLS = 10  # before a reflex that did no good is tried again


@dataclass(eq=False)
class Command:
    """A step in a worker's hands. A later plan may renew it or change it."""

    number: int
    step: Step
    by: Decider
    expires: float | None
    told: int


class Interrupted(Exception):
    """The skill in hand has no point any more."""


class Worker:
    def __init__(self, job: Job, name: str) -> None:
        self.job, self.name = job, name
        self.command: Command | None = None
        self.called = Signal(job.clock)
        """Fired when its command is given, renewed or changed."""
        self.sent = 0
        """How many of its actions have worked."""
        self.powers: dict[str, Callable[..., Awaitable[Any]]] = {}
        """What an agent adds to `bot`."""
        self._reflexes = [] if job.options.no_playbook == "all" else job.pack.reflexes
        self._reflex: Reflex | None = None
        self._ready_at: dict[int, float] = {}
        self._until: str | None = None

    def names(self) -> dict[str, Any]:
        """What its conditions can read besides the state."""
        job, goal = self.job, self.command.step.goal if self.command else {}
        return {"start": job.mission.start_facts, "memory": job.memory(self.name), "worker": self.name, "goal": goal}

    def why_not(self, condition: str) -> str | None:
        return conditions.why_not(condition, {**self.job.observer.view.facts, **self.names()})

    def basis(self) -> Basis:
        """A reflex answers to the present state, and needs no plan."""
        if self._reflex:
            return self.job.basis(self.name, None, len(self.job.gate.ledger.news))
        return self.job.basis(self.name, *((self.command.expires, self.command.told) if self.command else ()))

    def renewed(self, basis: Basis) -> Basis:
        return replace(basis, expires=self.basis().expires)

    def decide(self, candidate: Candidate, by: Decider, basis: Basis | None = None) -> Decision:
        reason = candidate.about or (f"reflex {candidate.name}" if isinstance(candidate, Reflex) else self._purpose())
        call = self.name, str(candidate.tool), candidate.arguments, by, basis or self.basis(), reason
        return Decision(*call, candidate.when, candidate.interval, candidate.check, self.names())

    async def act(self, decision: Decision) -> Outcome:
        outcome = await self.job.gate.act(decision)
        self.sent += outcome.ok and outcome.action is not None
        return outcome

    async def use_skill(
        self, name: str, arguments: Mapping[str, Any], source: str = "", until: str | None = None
    ) -> Attempt:
        """Run a playbook skill, or a model's `source`. Raises Interrupted if a reflex spoils it or `until` holds."""
        outer, self._until = self._until, until
        self.job.log.add("skill", self.name, name=name, arguments=arguments, written=bool(source))
        try:
            return await Hands(self, "model" if source else "rule", name).run(arguments, source)
        finally:
            self._until = outer

    async def get_ready(self) -> bool:
        """Before each action of a skill: let reflexes act, and wait for a valid plan. True if that took any doing."""
        delayed = False
        while True:
            if self._reflexes or self._until:
                await self.job.observer.observe()
            if self._until and not self.why_not(self._until):
                raise Interrupted("its step is done")
            if await self._react_in_skill():
                delayed = True
            elif (expires := self.basis().expires) is None or self.job.clock.now() < expires:
                return delayed
            else:
                await self.doze()
                await self.job.observer.observe()
                delayed = True

    async def rest(self, until: float) -> None:
        """Wait inside a skill, with reflexes live."""
        while self.job.clock.now() < until:
            if not await self._react_in_skill():
                await self.doze(until)

    async def doze(self, until: float | None = None) -> None:
        """Wait to be called, or until that time, or until reflexes should be looked at again."""
        if self._reflexes:
            soon = self.job.clock.now() + self.job.pack.time.poll
            until = soon if until is None else min(until, soon)
        await self.called.wait(until)

    async def meanwhile[T](self, thought: Coroutine[Any, Any, T]) -> T:
        """Wait for a model, with reflexes live."""
        if not self._reflexes:
            return await thought
        results: list[T] = []
        errors: list[Exception] = []

        async def think() -> None:
            try:
                results.append(await thought)
            except Exception as error:
                errors.append(error)
            self.called.fire()

        task = self.job.shift.spawn(think())
        task.add_done_callback(lambda _: thought.close())  # it never began if the task was cancelled while queued
        try:
            while not (results or errors):
                if not await self.react() and not (results or errors):
                    await self.doze()
        finally:
            task.cancel()
        if errors:
            raise errors[0]
        return results[0]

    async def react(self) -> Reflex | None:
        """Do the first reflex that is due. Inside one, only those listed before it are."""
        if self._reflexes:
            await self.job.gate.wait_until_free(self.name)
            await self.job.observer.observe()
        for rank, reflex in enumerate(self._reflexes):
            if reflex is self._reflex:
                break
            if self.job.clock.now() >= self._ready_at.get(rank, 0.0) and not self.why_not(reflex.when):
                outer, self._reflex = self._reflex, reflex
                try:
                    if await self._obey(rank, reflex):
                        return reflex
                finally:
                    self._reflex = outer
        return None

    async def _obey(self, rank: int, reflex: Reflex) -> bool:
        job, sent, began = self.job, self.sent, self.job.clock.now()
        if reflex.tool and job.gate.refusal(self.decide(reflex, "rule")):
            return False
        job.log.add("reflex", self.name, name=reflex.name)
        try:
            if reflex.skill:
                error = (await self.use_skill(reflex.skill, reflex.arguments)).error
            else:
                outcome = await self.act(self.decide(reflex, "rule"))
                error = None if outcome.ok else outcome.message
        except Interrupted:
            return True
        if error and reflex.skill:
            job.log.add("note", self.name, text=f"The reflex {spell(reflex.skill, reflex.arguments)} failed: {error}")
        self._ready_at[rank] = began + reflex.interval
        if error or self.sent == sent:
            pause = REST_POLLS * (job.pack.time.turn or job.pack.time.poll)
            self._ready_at[rank] = max(self._ready_at[rank], job.clock.now() + pause)
        return self.sent > sent

    async def _react_in_skill(self) -> bool:
        reflex = await self.react()
        if reflex and reflex.interrupts:
            raise Interrupted(f"the reflex {reflex.name} broke in")
        return reflex is not None

    def _purpose(self) -> str:
        return self.command.step.label if self.command else ""
