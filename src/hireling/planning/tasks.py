"""Tasks that a model sets itself, one at a time, and the record that keeps it from going round in circles."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pydantic import ConfigDict

from hireling.errors import suggest
from hireling.planning.briefing import abridged, briefing, wanted
from hireling.planning.hands import Attempt
from hireling.planning.job import Job
from hireling.planning.planner import unfinished
from hireling.planning.roster import Roster
from hireling.planning.worker import Interrupted, Worker
from hireling.planning.writing import SkillWriter
from hireling.runtime import conditions
from hireling.runtime.pack import Expression, Table
from hireling.runtime.shift import Ending
from hireling.skills.drafts import Draft, Unfit, read_draft
from hireling.skills.library import plain

DROP_AFTER = 2  # failures of one task
MOST_FAILURES = 5  # tasks in a row
MOST_IN_VAIN = 25  # tasks in a row that bring the order no nearer
RESULTS_KEPT = 60
RESULT_ROOM = 500  # characters


class Task(Table):
    text: str
    done: Expression | None = None
    call: str | None = None
    """Of a skill that there is already."""
    repeat: bool = False


class Decision(Table):
    # A small model writes under the schema, and would otherwise leave the task out.
    model_config = ConfigDict(json_schema_extra={"required": ["reason", "task"]})

    reason: str = ""
    task: Task | None = None
    finished: str | None = None
    failure: str | None = None

    @property
    def ending(self) -> Ending | None:
        """Small models fill in every field, so a task outweighs the others."""
        if not self.task and (self.failure or self.finished):
            return Ending("failed", self.failure) if self.failure else Ending("claimed", str(self.finished))
        return None


@dataclass(frozen=True)
class Result:
    worker: str
    task: str
    status: str
    detail: str
    call: str = ""


class Tasks:
    def __init__(self, job: Job, roster: Roster, writer: SkillWriter) -> None:
        self._job, self._roster, self._writer = job, roster, writer
        self._owner = f"tasks/{job.mission.number}"
        self.results = [Result(**result) for result in job.memory(self._owner).get("results", [])]
        self.called_back: set[str] = set()
        """Workers who should not begin another round of a task that repeats."""
        self._failures = self._in_vain = 0

    def values(self, query: str = "") -> dict[str, Any]:
        """For a prompt that asks for a `Decision`."""
        skills = self._writer.repertoire().listed(f"{query} {wanted(self._job)}")
        values = {"skills": skills, "results": self.results, "news": self._job.news()}
        return briefing(self._job, "planner") | values

    def fault(self, decision: Decision) -> str | None:
        task = decision.task
        if not task:
            return unfinished(self._job) if decision.finished else None
        if not task.text.strip():
            return "The task has no text."
        if self._has_dropped(task):
            return f"{task.text!r} keeps failing, and has been dropped. Find another way."
        try:
            self._draft(task)
        except Unfit as fault:
            return f"The call cannot be used. {fault}"
        return self._condition_fault(task.done, task.repeat) if task.done else None

    async def do(self, name: str, task: Task, **shown: Any) -> Result:
        """`shown` goes into the journal with the task."""
        job, calls = self._job, list[str]()
        job.log.add("task", name, **task.model_dump(), **shown)
        if "model" not in job.mission.planned_by:
            job.mission.planned_by.append("model")
        advances = job.mission.advances
        report = await self._roster.do(name, task.text, partial(self._perform, task, calls))
        if report is None:
            result = Result(name, task.text, "cancelled", f"{name} was given another order")
        else:
            returned = "" if report.result is None else f"Returned {abridged(report.result, RESULT_ROOM)}"
            result = Result(name, task.text, report.status, report.text or returned, *calls)
        if result.status == "done":
            job.mission.pass_milestone(plain(task.text), job.clock.now())
        self._failures = 0 if result.status == "done" else self._failures + (result.status != "interrupted")
        self._in_vain = 0 if job.mission.advances > advances else self._in_vain + 1
        self.results = [*self.results, result][-RESULTS_KEPT:]
        job.remember(self._owner, {"results": [asdict(result) for result in self.results]})
        return result

    def stalled(self) -> Ending | None:
        if self._failures >= MOST_FAILURES:
            last = self.results[-1]
            return Ending("failed", f"{self._failures} tasks in a row failed. {last.task!r}: {last.detail}")
        if self._in_vain >= MOST_IN_VAIN:
            unmet = self._job.mission.unmet(self._job.observer.view.facts) or "nothing new was done"
            return Ending("failed", f"no progress in {self._in_vain} tasks: {unmet}")
        return None

    async def _perform(self, task: Task, calls: list[str], worker: Worker) -> Attempt:
        try:
            first = self._draft(task)
        except Unfit:  # the library has changed since it was checked
            first = None
        attempt, draft = await self._writer.carry_out(worker, task.text, task.done, first)
        calls += [draft.call] if draft else []
        return await self._repeat(worker, draft) if draft and task.repeat else attempt

    async def _repeat(self, worker: Worker, draft: Draft) -> Attempt:
        """Further rounds cost no model call. They go on while they, or anyone's work, bring the order nearer."""
        clock, mission, rounds = self._job.clock, self._job.mission, 1
        began = acted = clock.now()
        while worker.name not in self.called_back:
            if clock.now() - min(acted, max(began, mission.progressed_at)) >= mission.stall:
                return Attempt(f"after {rounds} rounds, it has made no progress for {mission.stall:g} s")
            await worker.rest(clock.now() + self._job.pack.time.poll)
            rounds, sent = rounds + 1, worker.sent
            with suppress(Interrupted):
                if error := (await self._writer.run(worker, draft)).error:
                    return Attempt(f"round {rounds} failed: {error}")
            if worker.sent > sent:
                acted = clock.now()
                if not mission.provable:
                    mission.pass_milestone(f"{draft.call} at {acted}", acted)
        return Attempt(value=f"stopped after {rounds} rounds")

    def _draft(self, task: Task) -> Draft | None:
        draft = read_draft(task.call, self._writer.repertoire().skills) if task.call else None
        if draft and draft.source:
            raise Unfit("It must be one call, and no more code.")
        return draft

    def _has_dropped(self, task: Task) -> bool:
        tries = [result.status for result in self.results if plain(result.task) == plain(task.text)]
        return tries[-DROP_AFTER:] == ["failed"] * DROP_AFTER

    def _condition_fault(self, done: str, repeat: bool) -> str | None:
        facts = {**self._job.observer.view.facts, "start": self._job.mission.start_facts}
        if repeat:
            return "A task that repeats takes no done."
        if unknown := sorted(conditions.free_names(done) - facts.keys()):
            return f"`{done}` reads {unknown[0]!r}, which is not in the state. {suggest(unknown[0], facts)}"
        return f"`{done}` holds already, so it would prove nothing." if conditions.holds(done, facts) else None
