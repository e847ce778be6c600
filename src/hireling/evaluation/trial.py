"""Plays one trial, wherever this process is."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from hireling.api import Run, choices
from hireling.errors import HirelingError
from hireling.evaluation.luggage import Skills, pack_skills, unpack_skills
from hireling.evaluation.measures import Measures, measure
from hireling.options import Options
from hireling.runtime.budget import Budget, LimitReached
from hireling.runtime.journal import Journal
from hireling.runtime.pack import Pack

Admit = Callable[[float], Awaitable[str | None]]
"""Tells the suite what was spent since the last call, and waits for leave to make another. A text is a refusal."""


@dataclass(frozen=True)
class Trial:
    name: str
    """Of this attempt. The name of its skill library begins with it."""
    options: Options
    sources: str
    skills: Skills
    learning: bool


class Lane(Protocol):
    """A place where trials are played, one after another."""

    async def __call__(self, trial: Trial, admit: Admit, /) -> Measures: ...


class _Allowance(Budget):
    """Stands for the suite's budget, which may be in another process."""

    def __init__(self, admit: Admit) -> None:
        super().__init__()
        self._admit, self._told = admit, 0.0

    async def admit_call(self) -> None:
        spent = self.usage.cost_usd or 0.0
        news, self._told = spent - self._told, spent
        if refusal := await self._admit(news):
            raise LimitReached(refusal)


async def play_trial(trial: Trial, admit: Admit) -> Measures:
    # A cluster plays a trial again if its worker dies, and what the first try learned must not help.
    library = f"{trial.name}-{secrets.token_hex(2)}"
    run, fault = None, "it has no result"
    try:
        run = Run(trial.options.model_copy(update={"library": library}), budget=_Allowance(admit))
        if trial.skills:
            with Journal.open() as journal:
                unpack_skills(journal, trial.skills, library)
        await run.play()
    except Exception as error:  # one trial's fault must not end the others
        fault = str(error) if isinstance(error, HirelingError) else repr(error)
    if run and hasattr(run, "stage"):
        with Journal.open() as journal:
            if found := _read(journal, run.stage.log.run_id, run.pack, trial.learning):
                return found
    return Measures(status="error", reason=fault)


def salvage(name: str, options: Options, learning: bool) -> Measures | None:
    """The measures of an attempt that came to its end just before the suite was killed."""
    with Journal.open() as journal:
        for (run_id,) in journal.store.query(
            "SELECT id FROM runs WHERE json_extract(options, '$.library') GLOB ?", [f"{name}-*"]
        ):
            if found := _read(journal, run_id, choices.choose_pack(options), learning):
                return found
    return None


def _read(journal: Journal, run_id: str, pack: Pack, learning: bool) -> Measures | None:
    found = measure(journal, run_id, pack)
    if found and learning:
        found.skills = pack_skills(journal, pack.name, journal.options(run_id)["library"])
    return found
