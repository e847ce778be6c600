"""Finds what is wrong with a plan in this game, before any of it is handed out."""

from collections.abc import Iterator

from hireling.errors import suggest
from hireling.planning.briefing import repertoire_of
from hireling.planning.job import Job
from hireling.planning.plan import Brief, Plan, Step
from hireling.runtime import conditions
from hireling.runtime.pack import Candidate

_ALWAYS = {"start", "memory", "worker", "goal", "args"}
_AFTERWARDS = {"before", "result", "text"}


def plan_fault(plan: Plan, brief: Brief, job: Job) -> str | None:
    steps = {step.id for step in (*plan.steps, *brief.running.values())} | {report.step for report in brief.reports}
    workers = [*brief.workers, *([job.lead] if job.lead not in brief.workers else [])]
    faults = []
    for step in plan.steps:
        found = list(_step_faults(step, job))
        found += [f"it comes after {name!r}, which is no step." for name in step.after if name not in steps]
        if step.worker and step.worker not in workers:
            found.append(f"there is no worker {step.worker!r}. {suggest(step.worker, workers)}")
        faults += [f"Step {step.id!r}: {fault}" for fault in found]
    return " ".join(faults[:8]) or None


def _step_faults(step: Step, job: Job) -> Iterator[str]:
    known = {*job.observer.view.facts, *job.mission.start_facts, *_ALWAYS}
    tests = [(test, known) for test in (step.done, step.escalate, step.when, *step.needs)]
    for candidate in step.candidates:
        tests += [(candidate.when, known), (candidate.check, known | _AFTERWARDS)]
        if fault := _candidate_fault(candidate, job):
            yield fault
    for test, names in tests:
        for name in sorted(conditions.free_names(test) - names if test else ()):
            yield f"`{test}` reads {name!r}, which is not in the state. {suggest(name, sorted(names))}"


def _candidate_fault(candidate: Candidate, job: Job) -> str | None:
    toolbox, skills = job.game.toolbox, job.playbook.skills
    if candidate.skill:
        skills = skills if candidate.skill in skills else repertoire_of(job).skills
        if candidate.skill not in skills:
            return f"there is no skill {candidate.skill!r}. {suggest(candidate.skill, skills)}"
        return skills[candidate.skill].fault(candidate.arguments)
    tool = str(candidate.tool)
    if not (rule := toolbox.rule(tool, candidate.arguments)):
        return toolbox.why_denied(tool)
    if candidate.repeat and (rule.spec.kind == "purchase" or rule.spec.repeat is False):
        return f"{tool} is once-only, so it cannot have repeat."
    return toolbox.tools[tool].fault(candidate.arguments)
