import os

import pytest

from hireling.models import Mind, Prompts, mind
from hireling.runtime.budget import Budget, Limits
from hireling.runtime.clock import Clock
from hireling.runtime.journal import Journal
from hireling.runtime.log import Log


class Run:
    """The least of a run that a `Mind` needs."""

    def __init__(self, journal, model, limits):
        self.id, self._lock = journal.create("game", {})
        self.clock, self.budget = Clock(), Budget(limits)
        self.log = Log(journal, self.id, self.clock)
        self.mind = Mind(model, budget=self.budget, log=self.log, clock=self.clock, prompts=Prompts())

    def events(self, kind="model"):
        self.log.flush()
        return list(self.log.journal.events(self.id, kinds=[kind]))


@pytest.fixture
async def start(anyio_backend):
    runs = []

    def start(model, **limits):
        runs.append(Run(journal, model, Limits(**limits)))
        return runs[-1]

    with Journal.open() as journal:
        yield start
        for run in runs:
            run.log.close()
            await run.mind.model.aclose()


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between retries, noted and not waited for."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr(mind, "sleep", note)
    return noted


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "TYPESAFE_", "CLOUDFLARE_")):
            monkeypatch.delenv(name)
