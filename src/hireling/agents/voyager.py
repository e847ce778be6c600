"""One worker that writes its own skills, task by task: towards an order, or without one towards what is new."""

from hireling.planning.job import Job
from hireling.planning.roster import Roster
from hireling.planning.tasks import Decision, Tasks
from hireling.planning.writing import SkillWriter
from hireling.runtime.shift import Ending


class Outlook(Decision):
    later: list[str] = []
    """The subtasks that are expected to follow."""


async def play(job: Job) -> Ending:
    mission = job.mission
    exploring = not (mission.order or mission.goals or mission.until)
    has_helpers = job.pack.crew.names is not None or len(job.crew()) > 1
    owner = f"voyager/{mission.number}"

    def fault(outlook: Outlook) -> str | None:
        if not (outlook.task or outlook.ending):
            return "Give one of task, finished and failure."
        if exploring and outlook.task and outlook.task.repeat:
            return "A task that repeats would find nothing new."
        if exploring and outlook.finished and not (outlook.task or tasks.results):
            return "Nothing has been tried yet."
        return tasks.fault(outlook)

    with Roster(job) as roster:
        tasks = Tasks(job, roster, SkillWriter(job, roster if has_helpers else None))
        while not (stall := tasks.stalled()):
            while not job.shift.commands(job.lead):
                await job.shift.changed.wait()
            await job.observer.observe()
            later = job.memory(owner).get("later", [])
            values = tasks.values(" ".join(later[:1])) | {"lead": job.lead, "has_helpers": has_helpers}
            messages = job.prompts.messages("task", **values, later=later, exploring=exploring)
            with job.thinking():
                outlook = await job.mind("planner").ask("task", messages, Outlook, check=fault)
            if outlook.ending:
                return outlook.ending
            assert outlook.task
            job.remember(owner, {"later": outlook.later})
            await tasks.do(job.lead, outlook.task, reason=outlook.reason, later=outlook.later)
        return stall
