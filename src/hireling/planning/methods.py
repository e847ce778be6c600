"""Plans by rule: from a goal's method in the playbook, or from its plain list of actions."""

from typing import Any

from pydantic import ValidationError

from hireling.errors import UsageError
from hireling.planning.checks import plan_fault
from hireling.planning.job import Job
from hireling.planning.plan import Brief, Plan, Step
from hireling.runtime import tables
from hireling.runtime.decisions import spell
from hireling.runtime.mission import Standing
from hireling.runtime.pack import Candidate
from hireling.runtime.templates import fill
from hireling.skills.sandbox import CodeError


async def plan_by_rule(job: Job, brief: Brief) -> Plan | None:
    """A plan for the first goal that does not hold, or None if the pack has no way to it."""
    specs = job.pack.goals
    goals = [goal for goal in job.mission.standings(job.observer.view.facts) if goal.name in specs]
    if not goals or job.options.no_playbook:
        return None
    # A standing order never holds, so it must not keep the other goals waiting.
    first = min(goals, key=lambda goal: (bool(goal.done), goal.condition is None))
    if method := specs[first.name].method:
        plan = await _ask_method(job, method, [goal for goal in goals if specs[goal.name].method == method], brief)
    else:
        plan = _from_actions(job, first, brief)
    if plan and (fault := plan_fault(plan, brief, job)):
        return Plan(failure=f"the pack's plan for {first.title!r} cannot be used. {fault}")
    return plan


async def _ask_method(job: Job, method: str, goals: list[Standing], brief: Brief) -> Plan | None:
    owner = f"method/{method}"
    remembered = job.memory(owner)
    crew = {
        "why": brief.why,
        "time": job.clock.now(),
        "lead": job.lead,
        "workers": brief.workers,
        "idle": [name for name in brief.workers if name not in brief.running],
        "running": [_sketch(step) | {"worker": worker} for worker, step in brief.running.items()],
        "pending": [_sketch(step) for step in brief.pending],
        "reports": [vars(report) for report in brief.reports],
        "reserved": list(job.reservations),
        "stalls": brief.stalls,
        "memory": job.memory(job.lead),
        "note": remembered.get("note") if remembered.get("order") == job.mission.number else None,
    }
    try:
        answer = await job.playbook.call(method, [vars(goal) for goal in goals], job.observer.view.state, crew)
        plan = None if answer is None else Plan.model_validate(answer)
    except CodeError as error:
        raise UsageError(f"The pack's method {method} failed: {error}") from None
    except ValidationError as error:
        raise UsageError(f"The pack's method {method} returned no plan: {tables.explain(error, Plan)}") from None
    if plan and plan.note is not None and plan.note != crew["note"]:
        job.remember(owner, {"order": job.mission.number, "note": plan.note})
    return plan


def _sketch(step: Step) -> dict[str, Any]:
    return {"id": step.id, "title": step.label, "worker": step.worker, "uses": step.uses, "note": step.note}


def _from_actions(job: Job, goal: Standing, brief: Brief) -> Plan | None:
    actions = job.pack.goals[goal.name].actions
    if not actions:
        return None
    candidates = [action.model_copy(update={"arguments": fill(action.arguments, goal.arguments)}) for action in actions]
    if not all(action.repeat for action in actions):
        spent = _spent(job, goal, again=not any(action.repeat for action in actions))
        candidates = [item for item in candidates if item.repeat or _call(item) not in spent]
    if not candidates:
        unmet = job.mission.unmet(job.observer.view.facts)
        return Plan(keep=True) if brief.running else Plan(failure=f"all was done for {goal.title!r}, but {unmet}")
    shared = all(action.repeat for action in actions)  # work that repeats is work for all hands
    steps = [
        Step(
            id=f"{goal.title}/{number}",
            title=goal.title,
            done=goal.condition,
            candidates=candidates,
            goal=goal.arguments,
        )
        for number in range(1, (max(len(brief.workers), 1) if shared else 1) + 1)
    ]
    return Plan(steps=steps, replace=True)


def _spent(job: Job, goal: Standing, *, again: bool) -> set[str]:
    """What the journal says was done since this goal was taken up. No pause, crash or new plan may repeat it.

    With `again`, all may be done once more after each rise of the goal's progress.
    """
    owner = f"actions/{job.mission.number}/{goal.title}"
    seen = job.memory(owner) or {"seq": job.log.seq, "calls": {}, "progress": goal.progress}
    job.log.flush()
    calls = dict(seen["calls"])
    for event in job.log.journal.events(job.log.run_id, ["action", "skill", "outcome"], after=seen["seq"]):
        data = event.data
        if event.kind == "skill" or (event.kind == "action" and "skill" not in data):
            calls[spell(data.get("tool") or data["name"], data["arguments"])] = event.seq
        elif data.get("status") == "rejected":
            calls = {call: number for call, number in calls.items() if number != data["action"]}
    rose = again and None not in (goal.progress, seen["progress"]) and goal.progress > seen["progress"]
    job.remember(owner, {"seq": job.log.seq, "calls": {} if rose else calls, "progress": goal.progress})
    return set() if rose else set(calls)


def _call(candidate: Candidate) -> str:
    return spell(candidate.tool or str(candidate.skill), candidate.arguments)
