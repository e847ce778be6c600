"""A slow planner that reviews in the background, and one fast worker that never waits for it."""

from hireling.planning.job import Job
from hireling.planning.manager import Manager
from hireling.planning.plan import Brief, Plan, Step
from hireling.planning.planner import MixedPlanner
from hireling.planning.selectors import selector_for
from hireling.runtime.budget import Decider
from hireling.runtime.shift import Ending


async def play(job: Job) -> Ending:
    return await Manager(job, Strategist(job), selector_for(job), crew=lambda: [job.lead]).run()


class Strategist:
    """A model's plan is a row of stages: each follows the one before, and a new row takes the place of the old."""

    def __init__(self, job: Job) -> None:
        self._planner = MixedPlanner(job, "stages")

    async def plan(self, brief: Brief) -> tuple[Plan, Decider]:
        plan, by = await self._planner.plan(brief)
        if by == "rule" or not plan.steps:
            return plan, by
        stages: list[Step] = []
        for stage in plan.steps:
            stages.append(stage.model_copy(update={"after": [last.id for last in stages[-1:]]}))
        return plan.model_copy(update={"steps": stages, "replace": True}), by
