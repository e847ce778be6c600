"""Lets a model, such as Jev or any chat model, pick among a step's candidates in place of the rule."""

import asyncio
from collections.abc import Sequence
from typing import Any

from hireling.models.base import InvalidReply, Unavailable
from hireling.models.mind import LONGEST_WAIT
from hireling.models.prompts import compact_json
from hireling.planning.job import Job
from hireling.planning.plan import Step
from hireling.planning.steps import ESCALATE, WAIT, ByPriority, Selector
from hireling.planning.worker import Worker
from hireling.runtime.budget import Decider
from hireling.runtime.decisions import spell
from hireling.runtime.pack import Candidate
from hireling.runtime.replies import shorten

LONGEST_VALUE = 500  # characters; a choice must be quick, so maps and catalogues are left to the planner
LONGEST_STATE = 4000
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

    async def select(self, worker: Worker, step: Step, eligible: Sequence[Candidate], blocked: dict[str, str]) -> str:
        job, asked = worker.job, worker.job.clock.now()
        options = {candidate.name: _meaning(candidate) for candidate in eligible} | _WAYS_OUT
        state = shorten(compact_json(_brief(job.observer.view.state)), LONGEST_STATE)
        messages = job.prompts.messages("select", step=step, state=state, blocked=blocked)
        try:
            choice = await worker.meanwhile(
                job.mind("selector").choose("select", messages, options, worker=worker.name)
            )
        except (Unavailable, InvalidReply) as error:
            job.log.add("note", worker.name, text=f"The selector failed, so {worker.name} waits: {error}")
            if isinstance(error, Unavailable) and error.retry_after:
                await worker.meanwhile(job.clock.think(asyncio.sleep(min(error.retry_after, LONGEST_WAIT))))
            return WAIT
        await job.observer.observe()
        chosen = next((candidate for candidate in eligible if candidate.name == choice.name), None)
        late = job.clock.now() - asked > job.pack.time.fresh_for
        overtaken = (step.done and not worker.why_not(step.done)) or (chosen and worker.why_not(chosen.when or "True"))
        return WAIT if late or overtaken else choice.name


def _meaning(candidate: Candidate) -> str:
    return candidate.about or spell(str(candidate.tool or candidate.skill), candidate.arguments)


def _brief(state: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in state.items() if len(compact_json(value)) <= LONGEST_VALUE}
