"""The manager never acts. It has plans made, while the work goes on, and ends work that leads nowhere."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from typing import get_args

from hireling.planning.board import Board
from hireling.planning.job import Job
from hireling.planning.plan import Brief, Plan, Planner, Report, Why
from hireling.planning.steps import ByPriority, Selector, Writer
from hireling.runtime.budget import Decider
from hireling.runtime.shift import Ending

REVIEW_EVERY = 180.0
REVIEW_AT = 0.6  # of a shorter plan's life, so that a slow planner answers before it expires
MOST_SETBACKS = 5  # plans in a row that got nothing done
_URGENCY = get_args(Why)


class Manager:
    def __init__(
        self,
        job: Job,
        planner: Planner,
        selector: Selector | None = None,
        writer: Writer | None = None,
        crew: Callable[[], list[str]] | None = None,
    ) -> None:
        self._job, self._clock, self._mission, self._planner = job, job.clock, job.mission, planner
        self._crew = crew or job.crew
        self._board = Board(job, selector or ByPriority(), writer, self._hear)
        self._why: Why | None = "start"
        self._answered: list[Report] | None = None  # a list while a plan is being made
        self._due: dict[Why, float] = {}
        self._verdict: Ending | None = None
        self._planned_at = self._stalled_at = -math.inf
        self._advances = self._advances_at_plan = self._mission.advances
        self._setbacks = self._stalls = 0
        self._fruitful = True
        self._trouble = ""

    async def run(self) -> Ending:
        job, board = self._job, self._board
        try:
            while not self._verdict:
                await job.observer.observe()
                crew = self._crew()
                if board.muster([*crew, job.lead] if job.shift.commands(job.lead) else crew):
                    self._want("report")
                if self._why not in ("start", "news") or self._answered is not None:
                    board.hand_out(crew or [job.lead])
                self._watch()
                if self._why and self._answered is None and self._clock.now() >= self._earliest():
                    self._begin_planning(self._why, crew)
                if not self._verdict:
                    await job.shift.changed.wait(self._next_look())
            return self._verdict
        finally:
            board.close((job.shift.ending or self._verdict or Ending("failed", "the manager failed")).reason)

    def _want(self, why: Why) -> None:
        if self._why is None or _URGENCY.index(why) < _URGENCY.index(self._why):
            self._why = why

    def _hear(self, report: Report) -> None:
        if self._answered is not None:
            self._answered.append(report)
        if report.status == "done":
            if report.actions or report.result is not None:
                self._fruitful = True
                self._mission.pass_milestone(report.title, self._clock.now())
            if not self._board.pending:
                self._want("report")
        elif report.status == "interrupted":
            self._fruitful = True
            self._want("report")
        else:
            self._trouble = f"{report.worker} could not do {report.title!r}: {report.text}"
            self._want("failure" if report.status == "failed" else "escalation")
        self._job.shift.changed.fire()

    def _watch(self) -> None:
        """Find the reasons to plan that no worker reports."""
        board, mission, now = self._board, self._mission, self._clock.now()
        if mission.advances != self._advances:
            self._advances, self._stalls, self._fruitful = mission.advances, 0, True
        if len(self._job.gate.ledger.news) > mission.news_read:
            self._want("news")
        if board.running or not board.pending:
            self._due.pop("blocked", None)
        else:
            self._due.setdefault("blocked", now + min(step.patience for step in board.pending.values()))
        for why in [why for why, moment in self._due.items() if now >= moment]:
            del self._due[why]
            self._want(why)
            if why == "blocked":
                step = next(iter(board.pending.values()))
                self._trouble = f"{step.label!r} cannot start: {board.obstacle(step, {}) or 'it has no worker'}"
        if now >= self._stall_due() and not self._job.thinkers:
            self._stalls, self._stalled_at = self._stalls + 1, now
            self._want("stall")
            if self._stalls >= mission.patience:
                self._give_up(f"no progress for {now - mission.progressed_at:.0f} s")

    def _stall_due(self) -> float:
        return max(self._mission.progressed_at, self._stalled_at) + self._mission.stall

    def _earliest(self) -> float:
        """After a plan that got nothing done, the next waits a little, and longer each time."""
        if self._fruitful:
            return -math.inf
        return self._planned_at + self._job.pack.time.poll * 2.0 ** min(self._setbacks, 6)

    def _next_look(self) -> float:
        now, poll = self._clock.now(), self._job.pack.time.poll
        moments = [*self._due.values(), max(self._stall_due(), now + poll)]
        if self._why and self._answered is None:
            moments.append(self._earliest())
        waiting = any(step.when or step.needs or step.uses for step in self._board.pending.values())
        if waiting or any(not action.watched for action in self._job.gate.ledger.open.values()):
            moments.append(now + poll)
        return min(moments)

    def _begin_planning(self, why: Why, crew: list[str]) -> None:
        board, mission = self._board, self._mission
        if self._fruitful:
            self._setbacks = 0
        elif why in ("failure", "escalation", "blocked", "report"):
            self._setbacks += 1
        if self._setbacks >= MOST_SETBACKS and not board.running:
            return self._give_up(f"{self._setbacks} plans in a row got nothing done")
        progressed = mission.advances != self._advances_at_plan
        work = board.running, list(board.pending.values()), list(board.reports)
        brief = Brief(why, crew, *work, self._job.news(), progressed, self._setbacks, self._stalls)
        self._why, self._answered, self._fruitful, self._advances_at_plan = None, [], False, mission.advances
        self._job.shift.spawn(self._plan(brief, mission.news_read))
        return None

    async def _plan(self, brief: Brief, told: int) -> None:
        with nullcontext() if brief.running else self._job.thinking():
            plan, by = await self._planner.plan(brief)
        answered, self._answered = self._answered or [], None
        self._planned_at = self._clock.now()
        self._record(plan, by, brief.why)
        if plan.failure or plan.finished:
            self._verdict = Ending("failed", plan.failure) if plan.failure else Ending("claimed", str(plan.finished))
        else:
            self._board.adopt(plan, by, told, answered)
            self._due = {"review": self._planned_at + min(REVIEW_EVERY, REVIEW_AT * plan.lasts)}
            if plan.wait:
                self._due["timer"] = self._planned_at + plan.wait
            elif not (self._board.pending or self._board.running):
                self._want("report")
            if self._why == "report" and self._board.pending:
                self._why = None
        self._job.shift.changed.fire()

    def _record(self, plan: Plan, by: Decider, why: Why) -> None:
        if plan.steps and by not in self._mission.planned_by:
            self._mission.planned_by.append(by)
        shown = plan.model_dump(exclude_defaults=True, exclude={"note": True, "steps": {"__all__": {"note"}}})
        self._job.log.add("plan", by=by, why=why, expires=self._planned_at + plan.lasts, **shown)

    def _give_up(self, cause: str) -> None:
        detail = self._trouble or self._mission.unmet(self._job.observer.view.facts)
        self._verdict = Ending("failed", f"{cause}. {detail}" if detail else cause)
