"""Lets a model, such as Jev or any chat model, pick among a step's candidates in place of the rule."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from hireling.models.base import InvalidReply, Unavailable
from hireling.models.mind import LONGEST_WAIT
from hireling.planning.briefing import briefing
from hireling.planning.job import Job
from hireling.planning.plan import Step
from hireling.planning.steps import ESCALATE, WAIT, ByPriority, Selector
from hireling.planning.worker import Worker
from hireling.runtime.budget import Decider
from hireling.runtime.decisions import spell
from hireling.runtime.pack import Candidate

MOST_FAILURES = 7  # in a row, with pauses that double from 1 s, before the run ends with the cause
_WAYS_OUT = {
    WAIT: "Do nothing for a moment",
    ESCALATE: "Give up this step and ask for a new plan, because something is wrong",
}


def selector_for(job: Job) -> Selector:
    """The selector that `--selector` names."""
    return ByModel() if "selector" in job.models else ByPriority()


class ByModel:
    """It can name only what it is offered. When it fails or is late, the worker waits."""

    by: Decider = "model"

    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()

    async def select(self, worker: Worker, step: Step, eligible: Sequence[Candidate], blocked: dict[str, str]) -> str:
        job, asked = worker.job, worker.job.clock.now()
        options = {candidate.name: _meaning(candidate) for candidate in eligible} | _WAYS_OUT
        messages = job.prompts.messages("select", **briefing(job, "selector"), step=step, blocked=blocked)
        choosing = job.mind("selector").choose("select", messages, options, worker=worker.name)
        try:
            name = await worker.meanwhile(choosing)
        except (Unavailable, InvalidReply) as error:
            await self._back_off(worker, error)
            return WAIT
        del self._failures[worker.name]
        await job.observer.observe()
        late = job.clock.now() - asked > job.pack.time.fresh_for
        done = step.done and not worker.why_not(step.done)
        impossible = any(item.name == name and item.when and worker.why_not(item.when) for item in eligible)
        return WAIT if late or done or impossible else name

    async def _back_off(self, worker: Worker, error: Unavailable | InvalidReply) -> None:
        clock, failures = worker.job.clock, self._failures[worker.name]
        if failures >= MOST_FAILURES:
            raise error
        self._failures[worker.name] += 1
        worker.job.log.add("note", worker.name, text=f"The selector failed, so {worker.name} waits: {error}")
        demanded = min(error.retry_after or 0.0, LONGEST_WAIT) if isinstance(error, Unavailable) else 0.0

        async def pause() -> None:
            await clock.think(asyncio.sleep(demanded), 2.0**failures)

        await worker.meanwhile(pause())


def _meaning(candidate: Candidate) -> str:
    return candidate.about or spell(str(candidate.tool or candidate.skill), candidate.arguments)
