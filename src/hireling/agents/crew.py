"""A manager, and workers who act at the same time. They write a skill for a step that none fits."""

from hireling.planning.job import Job
from hireling.planning.manager import Manager
from hireling.planning.planner import MixedPlanner
from hireling.planning.selectors import selector_for
from hireling.planning.writing import SkillWriter
from hireling.runtime.shift import Ending


async def play(job: Job) -> Ending:
    planner = MixedPlanner(job, takes_orders="main" in job.models)
    return await Manager(job, planner, selector_for(job), SkillWriter(job)).run()
