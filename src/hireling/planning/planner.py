"""Plans by the pack's rules where they fit, and by a model where they do not."""

from hireling.planning.briefing import briefing, repertoire_of, wanted
from hireling.planning.checks import plan_fault
from hireling.planning.job import Job
from hireling.planning.methods import plan_by_rule
from hireling.planning.plan import Brief, Plan
from hireling.runtime.budget import Decider

RULE_TRIES = 2  # setbacks in a row, after which a model may try where the rule did not succeed
REPORTS_SHOWN = 30


def unfinished(job: Job) -> str | None:
    """Why a model cannot say that the order is done."""
    if job.mission.provable and (unmet := job.mission.unmet(job.observer.view.facts)):
        return f"It is not finished: {unmet}."
    return "This order goes on until a person stops it." if job.mission.standing_order else None


class MixedPlanner:
    def __init__(self, job: Job, prompt: str = "plan", *, takes_orders: bool = False) -> None:
        """`takes_orders` says whether the workers can write a skill for a step that is given in words."""
        self._job, self._prompt, self._takes_orders = job, prompt, takes_orders
        self._by_model = False

    async def plan(self, brief: Brief) -> tuple[Plan, Decider]:
        job = self._job
        routine = brief.why == "review" and not job.options.always_review
        if self._by_model and routine and brief.progressed and (brief.running or brief.pending):
            return Plan(reason="the work is going well", keep=True), "rule"
        if not self._by_model and not (job.free_planning and brief.setbacks >= RULE_TRIES):
            asks_model = brief.why == "review" and job.options.always_review and job.free_planning
            if not asks_model and (plan := await plan_by_rule(job, brief)):
                return plan, "rule"
        if not job.free_planning:
            mend = "--free-planning lets the model try" if "planner" in job.models else "Name a model with --model"
            return Plan(failure=f"the pack has no goal or method for this. {mend}"), "rule"
        plan = await self._ask(brief)
        self._by_model = self._by_model or not plan.keep
        return plan, "model"

    async def _ask(self, brief: Brief) -> Plan:
        job = self._job
        messages = job.prompts.messages(
            self._prompt,
            **briefing(job, "planner"),
            tools=list(job.game.toolbox.tools.values()),
            skills=repertoire_of(job).listed(wanted(job)),
            reflexes=[] if job.options.no_playbook == "all" else job.pack.reflexes,
            takes_orders=self._takes_orders,
            lead=job.lead,
            brief=brief,
            reports=brief.reports[-REPORTS_SHOWN:],
        )
        plan = await job.mind("planner").ask("plan", messages, Plan, check=lambda plan: self._fault(plan, brief))
        # A model may copy the goal's own condition into a step.
        goal = job.mission.goals[0].arguments if len(job.mission.goals) == 1 else {}
        steps = [step.model_copy(update={"goal": goal}) for step in plan.steps]
        # Small models fill in every field, so steps outweigh a verdict.
        return plan.model_copy(update={"steps": steps, "finished": None, "failure": None}) if steps else plan

    def _fault(self, plan: Plan, brief: Brief) -> str | None:
        job = self._job
        if plan.finished and not plan.steps and (why := unfinished(job)):
            return why
        if plan.keep and not (brief.running or brief.pending):
            return "There is no plan left to keep."
        if not (plan.steps or plan.keep or plan.wait or plan.finished or plan.failure or brief.running):
            return "Nobody is working, so give steps, or one of wait, finished and failure."
        if not self._takes_orders and any(step.order for step in plan.steps):
            return "Every step needs candidates: an order in words cannot be used here."
        return plan_fault(plan, brief, job)
