"""A slow planner that reviews in the background, and one fast worker that never waits for it."""

from hireling.planning.job import Job
from hireling.planning.manager import Manager
from hireling.planning.plan import Brief, Plan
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
        if by == "model" and plan.steps:
            stages = [
                stage.model_copy(update={"after": [earlier.id for earlier in plan.steps[:index][-1:]]})
                for index, stage in enumerate(plan.steps)
            ]
            plan = plan.model_copy(update={"steps": stages, "replace": True})
        return plan, by
