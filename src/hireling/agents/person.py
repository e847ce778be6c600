"""No agent at all: a person plays, by the same rules and into the same journal."""

from hireling.planning.job import Job
from hireling.runtime.shift import Ending


async def play(job: Job) -> Ending:
    while True:
        await job.shift.changed.wait()
