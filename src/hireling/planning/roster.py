"""Commands without a manager. Each still gets exactly one response, and idle workers still have their reflexes."""

import math
from collections.abc import Awaitable, Callable

from hireling.planning.board import Board
from hireling.planning.hands import Attempt
from hireling.planning.job import Job
from hireling.planning.plan import Report, Step
from hireling.planning.steps import ByPriority
from hireling.planning.worker import Worker
from hireling.runtime.clock import Signal

Work = Callable[[Worker], Awaitable[Attempt]]


class Roster:
    def __init__(self, job: Job) -> None:
        self.reports: dict[str, Report] = {}
        """Each worker's on its last command, once that is over."""
        self._job = job
        self._board = Board(job, ByPriority(), self._perform, self._hear)
        self._board.expires = math.inf  # there is no plan that could grow old
        self._work: dict[str, tuple[Work, int]] = {}
        self._answered = Signal(job.clock)

    def __enter__(self) -> Roster:
        self._board.muster(self.names())
        return self

    def __exit__(self, *_: object) -> None:
        self._board.close(self._job.shift.ending.reason if self._job.shift.ending else "the work is over")

    def names(self) -> list[str]:
        job = self._job
        return list(dict.fromkeys([*job.crew(), *([job.lead] if job.shift.commands(job.lead) else [])]))

    def busy(self, name: str) -> bool:
        self._board.muster(self.names())
        return name in self._board.running

    def start(self, name: str, title: str, work: Work) -> None:
        """Give work to an idle worker."""
        self.reports.pop(name, None)
        self._work[name] = work, self._job.mission.news_read
        self._board.muster(self.names())
        self._board.pending = {name: Step(id=name, order=title, worker=name)}
        self._board.hand_out([])

    async def do(self, name: str, title: str, work: Work) -> Report | None:
        """None if the worker has been called away to another order."""
        self.start(name, title, work)
        while self.busy(name):
            await self._answered.wait(self._job.clock.now() + self._job.pack.time.poll * 10)
        return self.reports.get(name)

    def call_off(self, name: str) -> None:
        self._board.muster([other for other in self.names() if other != name])

    async def _perform(self, worker: Worker, step: Step) -> Attempt:
        assert worker.command
        work, worker.command.told = self._work.pop(worker.name)
        return await work(worker)

    def _hear(self, report: Report) -> None:
        self.reports[report.worker] = report
        self._answered.fire()
