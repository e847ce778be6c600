"""Lets a skill set helpers to run skills, as a player would. No helper's work outlives the skill that set it."""

import json
from collections.abc import Awaitable, Mapping
from dataclasses import replace
from typing import Any

from hireling.errors import suggest
from hireling.planning.hands import Attempt, as_json
from hireling.planning.roster import Roster
from hireling.planning.worker import Worker
from hireling.runtime.decisions import spell
from hireling.skills.functions import Function
from hireling.skills.repertoire import Repertoire
from hireling.skills.sandbox import Raised


class Helpers:
    def __init__(self, roster: Roster, master: Worker, repertoire: Repertoire, drafted: Mapping[str, Function]) -> None:
        self._roster, self._master, self._job = roster, master, master.job
        self._repertoire, self._drafted = repertoire, drafted
        self._set: dict[str, str] = {}
        """The call of each helper whose report has not been read."""
        self._results: dict[str, Any] = {}

    async def oversee(self, skill: Awaitable[Attempt]) -> Attempt:
        powers = self.idle_helpers, self.set_helper, self.wait_for_helpers
        self._master.powers = {power.__name__: power for power in powers}
        try:
            attempt = await skill
            if not attempt.error:
                await self.wait_for_helpers()
        except Raised as failure:
            return replace(attempt, error=str(failure))
        finally:
            self._master.powers = {}
            for helper in self._set if not self._job.shift.ending else ():
                self._roster.call_off(helper)
        return attempt

    async def idle_helpers(self) -> list[str]:
        self._read_reports()
        return [name for name in self._names() if name not in self._set]

    async def set_helper(self, helper: str, skill: str, arguments: dict[str, Any]) -> None:
        self._read_reports()
        skills = self._repertoire.skills | dict(self._drafted)
        if not (isinstance(helper, str) and isinstance(skill, str) and isinstance(arguments, dict)):
            raise Raised("set_helper() takes a helper's name, a skill's name and a dict of arguments.")
        if helper not in self._names():
            raise Raised(f"There is no helper {helper!r}. {suggest(helper, self._names())}")
        if helper in self._set:
            raise Raised(f"{helper} is busy with {self._set[helper]}. Wait for it, or choose another.")
        if skill not in skills:
            raise Raised(f"There is no skill {skill!r}. {suggest(skill, skills)}")
        given = json.loads(as_json(arguments, "Arguments"))
        if fault := skills[skill].fault(given):
            raise Raised(fault)
        source = self._repertoire.program(skill, self._drafted)
        self._set[helper] = spell(skill, given)
        self._roster.start(helper, self._set[helper], lambda worker: worker.use_skill(skill, given, source))

    async def wait_for_helpers(self) -> dict[str, Any]:
        self._read_reports()
        while self._set:
            await self._master.rest(self._job.clock.now() + self._job.pack.time.poll)
            self._read_reports()
        await self._job.observer.observe()
        results, self._results = self._results, {}
        return results

    def _names(self) -> list[str]:
        return [name for name in self._job.crew() if name != self._master.name]

    def _read_reports(self) -> None:
        for helper in [name for name in self._set if not self._roster.busy(name)]:
            call, report = self._set.pop(helper), self._roster.reports.get(helper)
            if not report or report.status != "done":
                raise Raised(f"{helper} failed at {call}: {report.text if report else 'it was called away'}")
            self._master.sent += report.actions
            self._results[helper] = report.result
