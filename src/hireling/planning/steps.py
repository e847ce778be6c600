"""The worker loop: observe, keep the eligible candidates, select one, pass the gate, observe what came of it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from hireling.planning.hands import FREE_CALLS, Attempt
from hireling.planning.plan import Report, Step
from hireling.planning.worker import Command, Interrupted, Worker
from hireling.runtime.budget import Decider
from hireling.runtime.decisions import Basis
from hireling.runtime.pack import Candidate

WAIT, ESCALATE = "wait", "escalate"
REJECTIONS = 5  # in a row, of a tool that may repeat

Writer = Callable[[Worker, Step], Awaitable[Attempt]]
"""Carries out a step that is an order in words."""


class Selector(Protocol):
    @property
    def by(self) -> Decider: ...

    async def select(self, worker: Worker, step: Step, eligible: Sequence[Candidate], blocked: dict[str, str]) -> str:
        """The name of an eligible candidate, `wait` or `escalate`."""


class ByPriority:
    by: Decider = "rule"

    async def select(self, worker: Worker, step: Step, eligible: Sequence[Candidate], blocked: dict[str, str]) -> str:
        return eligible[0].name


class Task:
    """One worker's work on one command."""

    def __init__(self, worker: Worker, command: Command, selector: Selector, writer: Writer | None) -> None:
        self._worker, self._command, self._selector, self._writer = worker, command, selector, writer
        self._job, self._clock = worker.job, worker.job.clock
        self._sent_before = worker.sent
        self._busy_at = self._clock.now()
        self._spent: set[tuple[str, str]] = set()
        self._used_at: dict[str, float] = {}
        self._rejections: Counter[str] = Counter()
        self._next_due = 0.0
        self._instant = 0
        self._result: Any = None
        self._last_choice: dict[str, Any] = {}

    def report(self, status: Any, text: str = "") -> Report:
        command, step, actions = self._command, self._command.step, self._worker.sent - self._sent_before
        return Report(
            command.number, step.id, step.label, self._worker.name, status, text, self._result, step.note, actions
        )

    async def run(self) -> Report:
        while True:
            await self._job.gate.wait_until_free(self._worker.name)
            await self._job.observer.observe()
            if await self._worker.react():
                self._busy_at = self._clock.now()
                continue
            try:
                if report := await self._take_turn(self._command.step):
                    return report
            except Interrupted as cause:
                return self.report("interrupted", str(cause))

    async def _take_turn(self, step: Step) -> Report | None:
        worker, now = self._worker, self._clock.now()
        unmet = worker.why_not(step.done) if step.done else None
        if step.done and not unmet:
            return self.report("done")
        if step.escalate and not worker.why_not(step.escalate):
            return self.report("escalated", f"`{step.escalate}` holds")
        if self._command.expires is not None and now >= self._command.expires:
            await worker.doze()
            self._busy_at = self._clock.now()
            return None
        if step.order:
            attempt = await self._writer(worker, step) if self._writer else Attempt("nobody here can write a skill")
            self._result = attempt.value
            return self.report("failed", attempt.error) if attempt.error else self.report("done")
        left = [candidate for candidate in step.candidates if _identity(candidate) not in self._spent]
        if not left and (not unmet or now - self._busy_at >= 4 * self._job.pack.time.poll):  # a reading may be missing
            return self.report("failed", f"all was done, but {unmet}") if unmet else self.report("done")
        return await self._select_and_do(step, left)

    async def _select_and_do(self, step: Step, left: list[Candidate]) -> Report | None:
        worker, basis = self._worker, self._worker.basis()
        self._next_due = self._clock.now() + self._job.pack.time.poll
        blocked = {candidate.name: why for candidate in left if (why := self._obstacle(candidate, basis))}
        eligible = {candidate.name: candidate for candidate in left if candidate.name not in blocked}
        choice = await self._selector.select(worker, step, list(eligible.values()), blocked) if eligible else WAIT
        self._show(step, list(eligible), blocked, choice)
        if choice == ESCALATE:
            return self.report("escalated", "the selector found nothing fit to do")
        if choice in eligible:
            return await self._do(eligible[choice], basis) if step is self._command.step else None
        if self._clock.now() - self._busy_at >= step.patience:
            reasons = "; ".join(f"{name}: {why}" for name, why in blocked.items()) or "the selector only waits"
            return self.report("escalated", f"nothing could be done for {step.patience:g} s. {reasons}")
        await worker.called.wait(self._next_due)
        return None

    def _obstacle(self, candidate: Candidate, basis: Basis) -> str | None:
        due = self._used_at.get(candidate.name, -candidate.interval) + candidate.interval
        if candidate.tool:
            decision = self._worker.decide(candidate, "rule", basis)
            refusal = self._job.gate.refusal(decision)
            if not refusal or refusal.guard == "budget":  # sending it is what ends the run at its limit
                return None
            if refusal.guard != "interval":
                return refusal.reason
            due = self._job.gate.ready_at(decision)
        elif candidate.when and (why := self._worker.why_not(candidate.when)):
            return f"the precondition {why}"
        if due <= self._clock.now():
            return None
        self._next_due, self._busy_at = min(self._next_due, due), self._clock.now()
        return "its interval has not passed"

    async def _do(self, candidate: Candidate, basis: Basis) -> Report | None:
        began, sent = self._clock.now(), self._worker.sent
        self._used_at[candidate.name] = began
        report = await (self._use_tool(candidate, basis) if candidate.tool else self._use_skill(candidate))
        self._instant = self._instant + 1 if self._clock.now() == began else 0
        if self._instant > FREE_CALLS:  # or a stall could never be told, with the clock standing still
            await self._clock.sleep(self._job.pack.time.poll)
            self._instant = FREE_CALLS
        if self._worker.sent > sent or not candidate.repeat or self._clock.now() - began >= self._job.pack.time.poll:
            self._busy_at = self._clock.now()
        elif not report:  # it did nothing, and would do so for ever with the clock standing still
            if self._clock.now() - self._busy_at >= self._command.step.patience:
                return self.report("escalated", f"{candidate.name} has no effect")
            await self._worker.called.wait(began + self._job.pack.time.poll)
        return report

    async def _use_tool(self, candidate: Candidate, basis: Basis) -> Report | None:
        by: Decider = "model" if "model" in (self._command.by, self._selector.by) else "rule"
        decision = self._worker.decide(candidate, by, basis)
        outcome = await self._worker.act(decision)
        if outcome.status == "refused":
            await self._worker.called.wait(self._next_due)
            return None
        if not candidate.repeat:
            self._spent.add(_identity(candidate))
        if outcome.ok:
            self._result = outcome.reply.value if outcome.reply else None
            del self._rejections[candidate.name]
            return None
        self._rejections[candidate.name] += 1
        if candidate.repeat and self._rejections[candidate.name] < REJECTIONS:
            return None
        return self.report("failed", outcome.complaint(decision))

    async def _use_skill(self, candidate: Candidate) -> Report | None:
        worker, until = self._worker, self._command.step.done if candidate.repeat else None
        try:
            attempt = await worker.use_skill(str(candidate.skill), candidate.arguments, until=until)
        except Interrupted:
            if candidate.repeat:
                return None
            raise  # starting again might do its first half twice, so the planner must decide
        self._result = attempt.value
        if not candidate.repeat:
            self._spent.add(_identity(candidate))
        await self._job.observer.observe()
        if error := attempt.error or (candidate.check and worker.why_not(candidate.check)):
            return self.report("failed", f"{candidate.skill}: {error}")
        return None

    def _show(self, step: Step, eligible: list[str], blocked: dict[str, str], choice: str) -> None:
        """Journal a choice, unless it is the last one again or there was nothing to choose."""
        shown = {"step": step.id, "eligible": eligible, "blocked": blocked, "choice": choice}
        if shown != self._last_choice and (len(step.candidates) > 1 or choice not in eligible):
            self._job.log.add("choice", self._worker.name, by=self._selector.by if eligible else "rule", **shown)
        self._last_choice = shown


def _identity(candidate: Candidate) -> tuple[str, str]:
    return candidate.name, repr(candidate.arguments)
