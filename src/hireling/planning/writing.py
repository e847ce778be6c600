"""Carries out a task that is given in words: reuse or write a skill, review it, run it, judge it, keep it."""

import asyncio
from dataclasses import dataclass, field, replace
from typing import Any

from hireling.models.base import InvalidReply
from hireling.planning.briefing import abridged, briefing, differences, repertoire_of, room_for
from hireling.planning.hands import Attempt
from hireling.planning.helpers import Helpers
from hireling.planning.job import Job
from hireling.planning.plan import Step
from hireling.planning.roster import Roster
from hireling.planning.worker import Interrupted, Worker
from hireling.runtime.pack import Table
from hireling.runtime.replies import shorten
from hireling.skills.bot import LENT_POWERS
from hireling.skills.drafts import Draft, Unfit, read_draft
from hireling.skills.repertoire import Repertoire

ATTEMPTS = 4


class Verdict(Table):
    reason: str
    passed: bool


@dataclass(frozen=True)
class Setback:
    code: str
    ran: bool
    cause: str
    printed: str = ""


@dataclass(eq=False)
class Chore:
    """One worker's attempts at one task."""

    worker: Worker
    task: str
    done: str | None
    before: dict[str, Any]
    """The state when it began."""
    setbacks: list[Setback] = field(default_factory=list)


class SkillWriter:
    def __init__(self, job: Job, helpers: Roster | None = None) -> None:
        """With `helpers`, a skill can set the others on that roster to run skills."""
        self._job, self._helpers = job, helpers
        self._lent = list(LENT_POWERS) if helpers else []
        self._running = 0

    def repertoire(self) -> Repertoire:
        return repertoire_of(self._job, self._lent)

    async def __call__(self, worker: Worker, step: Step) -> Attempt:
        attempt, _ = await self.carry_out(worker, str(step.order), step.done)
        return attempt

    async def carry_out(
        self, worker: Worker, task: str, done: str | None, first: Draft | None = None
    ) -> tuple[Attempt, Draft | None]:
        """How it went, and the code that did it. `first` is a call to try before any is written."""
        chore = Chore(worker, task, done, self._job.observer.view.state)
        draft = first or self.repertoire().precedent(task)
        for _ in range(ATTEMPTS):
            if draft := draft or await self._write(chore):
                attempt = await self._try(chore, draft)
                if not attempt.error:
                    return attempt, draft
                chore.setbacks.append(Setback(str(draft), True, attempt.error, attempt.printed))
                draft = None
            if done and not worker.why_not(done):  # by another's work, or by a skill that broke down at its end
                return Attempt(), None
        return Attempt(f"{ATTEMPTS} attempts failed. The last: {chore.setbacks[-1].cause}"), None

    async def run(self, worker: Worker, draft: Draft, until: str | None = None) -> Attempt:
        repertoire = self.repertoire()
        work = worker.use_skill(draft.name, draft.arguments, repertoire.program(draft.name, draft.skills), until)
        if self._helpers:
            work = Helpers(self._helpers, worker, repertoire, draft.skills).oversee(work)
        attempt = await work
        await self._job.observer.observe()
        return attempt

    async def _write(self, chore: Chore) -> Draft | None:
        """Code that may run, or None if it was rejected."""
        job, worker, repertoire = self._job, chore.worker, self.repertoire()
        await job.observer.observe()
        values, reply, draft = self._values(chore, repertoire), "", None
        examples = [] if job.options.no_examples else repertoire.examples(chore.task, room_for(job, "main"))
        messages = job.prompts.messages(
            "write", **values, examples=examples, setbacks=chore.setbacks, news=_news(worker)
        )
        try:
            with job.thinking():
                reply = await worker.meanwhile(job.mind().write("write", messages, worker=worker.name, attempts=1))
            draft = read_draft(reply, repertoire.skills)
            await repertoire.check(draft)
            if draft.skills and not job.options.no_review:
                verdict = await self._ask(worker, "review", **values, code=str(draft))
                if not verdict.passed:
                    raise Unfit(f"The reviewer says: {verdict.reason}")
        except (Unfit, InvalidReply) as fault:
            code = str(draft) if draft else shorten(reply, room_for(job, "main"))
            chore.setbacks.append(Setback(code, False, str(fault)))
            self._show(chore, draft.name if draft else "", code, "rejected", str(fault))
            return None
        return draft

    async def _try(self, chore: Chore, draft: Draft) -> Attempt:
        self._show(chore, draft.name, str(draft), "accepted" if draft.skills else "reused")
        self._running += 1
        try:
            attempt = await self._see_through(chore, draft)
            if not attempt.error:
                attempt = replace(attempt, error=await self._judge(chore, draft, attempt))
        except asyncio.CancelledError:
            if self._proven(chore):
                self._keep(chore, draft)
            raise
        finally:
            self._running -= 1
        if not attempt.error:
            self._keep(chore, draft)
            return attempt
        if draft.name not in draft.skills:
            self.repertoire().record(draft.name, worked=False)
        self._show(chore, draft.name, str(draft), "failed", attempt.error)
        return attempt

    async def _see_through(self, chore: Chore, draft: Draft) -> Attempt:
        """A skill that a reflex breaks off starts again, if there is a condition to say when it has done enough."""
        clock, until = self._job.clock, None
        deadline = clock.now() + self._job.pack.time.skill
        while True:
            try:
                return await self.run(chore.worker, draft, until)
            except Interrupted:
                if chore.done and not chore.worker.why_not(chore.done):
                    return Attempt()
                if not chore.done or clock.now() >= deadline:
                    raise
                until = chore.done

    async def _judge(self, chore: Chore, draft: Draft, attempt: Attempt) -> str | None:
        """Why the task is not done."""
        if chore.done:
            return (why := chore.worker.why_not(chore.done)) and f"The skill ended, but {why}."
        room = room_for(self._job, "main") // 2
        before, after = (abridged(part, room) for part in differences(chore.before, self._job.observer.view.state))
        values = {"task": chore.task, "worker": chore.worker.name, "call": draft.call, "printed": attempt.printed}
        values |= {"before": before, "after": after, "value": abridged(attempt.value, room)}
        try:
            verdict = await self._ask(chore.worker, "critic", **briefing(self._job, "main"), **values)
        except InvalidReply as fault:
            return f"It could not be judged. {fault}"
        return None if verdict.passed else f"The critic says: {verdict.reason}"

    def _proven(self, chore: Chore) -> bool:
        """A run ends the moment its goal holds, which is inside the very skill that reaches it."""
        if chore.done:
            return not chore.worker.why_not(chore.done)
        ending = self._job.shift.ending
        return ending is not None and ending.status == "done" and self._running == 1

    def _keep(self, chore: Chore, draft: Draft) -> None:
        hide = self._job.log.secrets.hide
        secret = "It holds a key or a token." if hide(draft.source) != draft.source else None
        if why := secret or self.repertoire().clash(draft.skills):  # with what another worker has kept meanwhile
            return self._show(chore, draft.name, str(draft), "passed", f"It is not kept. {why}")
        kept = self._job.library.keep(draft.skills.values(), self._job.log.run_id)
        # After a failed run, the arguments are those for what was left of the task.
        arguments = None if any(setback.ran for setback in chore.setbacks) else draft.arguments
        self.repertoire().record(draft.name, True, hide(chore.task), hide(arguments))
        others = ", ".join(name for name in kept if name != draft.name)
        return self._show(chore, draft.name, str(draft), "kept" if kept else "passed", others and f"Also {others}.")

    def _values(self, chore: Chore, repertoire: Repertoire) -> dict[str, Any]:
        job, room = self._job, room_for(self._job, "main")
        ran = any(setback.ran for setback in chore.setbacks)
        reflexes = [] if job.options.no_playbook == "all" else job.pack.reflexes
        return briefing(job, "main", self._lent) | {
            "delegates": bool(self._helpers),
            "restarts": bool(chore.done) and any(reflex.interrupts for reflex in reflexes),
            "skills": repertoire.listed(chore.task),
            "worker": chore.worker.name,
            "task": chore.task,
            "done": chore.done,
            "before": abridged(differences(chore.before, job.observer.view.state)[0], room // 8) if ran else "",
        }

    async def _ask(self, asker: Worker, purpose: str, /, **values: Any) -> Verdict:
        job = self._job
        with job.thinking():
            messages = job.prompts.messages(purpose, **values)
            return await asker.meanwhile(job.mind().ask(purpose, messages, Verdict, worker=asker.name))

    def _show(self, chore: Chore, name: str, source: str, verdict: str, message: str = "") -> None:
        shown = {"name": name, "source": source, "verdict": verdict, "message": message, "task": chore.task}
        self._job.log.add("code", chore.worker.name, **shown)


def _news(worker: Worker) -> list[str]:
    """Outcomes that were settled late. The gate will not repeat such an action for a writer that has not heard."""
    news, command = worker.job.gate.ledger.news, worker.command
    assert command
    fresh, command.told = news[command.told :], len(news)
    return [str(item) for item in fresh]
