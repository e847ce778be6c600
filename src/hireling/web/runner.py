"""The runs that play in this process, and the way to the controls of any run."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hireling.api import Result, Run
from hireling.errors import UsageError
from hireling.runtime.decisions import Outcome
from hireling.runtime.journal import Journal, RunRecord
from hireling.web.menu import Menu

MOST_RUNS = 32


class Runner:
    def __init__(self, menu: Menu) -> None:
        self.menu = menu
        self.closed = asyncio.Event()
        self._own: dict[Run, asyncio.Task[Result]] = {}
        self._adopted: list[Run] = []
        self._watchers = 0

    def adopt(self, run: Run) -> None:
        """Control a run that someone else in this process plays."""
        self._adopted.append(run)

    async def start(self, run: Run) -> str:
        """Its id, once it is under way. Raises whatever kept it from beginning."""
        if len(self._own) >= MOST_RUNS:
            raise UsageError(f"The console is playing {MOST_RUNS} runs, which is its limit. Stop one first.")
        playing = self._own[run] = asyncio.create_task(run.play())
        playing.add_done_callback(lambda _: self._own.pop(run))
        opening = asyncio.create_task(run.opened.wait())
        await asyncio.wait([playing, opening], return_when=asyncio.FIRST_COMPLETED)
        opening.cancel()
        if playing.done():
            return playing.result().run_id
        run.stage.log.flush()
        return run.stage.log.run_id

    async def control(self, journal: Journal, record: RunRecord, kind: str, **data: Any) -> Outcome | None:
        """Use one of `Controls`. A run of another process is asked through the journal, and answers there."""
        if kind != "settle":
            record.check_running()
        if record.status == "running" and (run := self._find(record.run_id)):
            if kind == "act":
                return await run.controls.act(**data)
            getattr(run.controls, kind)(**data)
        else:
            journal.request(record.run_id, kind, **data)
        return None

    @contextmanager
    def watcher(self) -> Iterator[None]:
        self._watchers += 1
        try:
            yield
        finally:
            self._watchers -= 1

    async def unwatched(self) -> None:
        while self._watchers:
            await asyncio.sleep(0.02)

    async def close(self) -> None:
        for run, playing in self._own.items():
            if run.opened.is_set():
                run.stop("the console was closed")
            else:
                playing.cancel()
        await asyncio.gather(*self._own.values(), return_exceptions=True)

    def _find(self, run_id: str) -> Run | None:
        runs = [run for run in (*self._own, *self._adopted) if run.opened.is_set()]
        return next((run for run in runs if run.stage.log.run_id == run_id), None)
