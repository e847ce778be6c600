"""A manager, and workers who act at the same time."""

from hireling.planning.job import Job
from hireling.planning.manager import Manager
from hireling.planning.planner import MixedPlanner
from hireling.runtime.shift import Ending


async def play(job: Job) -> Ending:
    return await Manager(job, MixedPlanner(job)).run()
