"""Who is doing which step. Each command gets exactly one response, and a step in hand is not handed out again."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection

from hireling.errors import HirelingError
from hireling.planning.job import Job
from hireling.planning.plan import Plan, Report, Step
from hireling.planning.steps import Selector, Task, Writer
from hireling.planning.worker import Command, Worker
from hireling.runtime import conditions
from hireling.runtime.budget import Decider

REPORTS_KEPT = 60


class Board:
    def __init__(
        self, job: Job, selector: Selector, writer: Writer | None, on_report: Callable[[Report], None]
    ) -> None:
        self.pending: dict[str, Step] = {}
        self.reports: deque[Report] = deque(maxlen=REPORTS_KEPT)
        self.expires = 0.0
        self._job, self._selector, self._writer, self._on_report = job, selector, writer, on_report
        self._by: Decider = "rule"
        self._told = 0
        self._workers: dict[str, tuple[Worker, asyncio.Task[None]]] = {}
        self._tasks: dict[str, Task] = {}
        for event in job.log.recent(["response"], REPORTS_KEPT):  # from before a pause or a crash
            if event.seq > job.mission.number:
                self.reports.append(Report(worker=str(event.worker), **event.data))

    @property
    def running(self) -> dict[str, Step]:
        return {name: worker.command.step for name, (worker, _) in self._workers.items() if worker.command}

    def muster(self, names: Collection[str]) -> bool:
        """Bring in workers who are new, and let go of those who have gone. True if there were any."""
        changed = self._workers.keys() ^ set(names)
        for name in [name for name in self._workers if name in changed]:
            self._dismiss(name, f"{name} is no longer under this order")
        for name in names:
            if name not in self._workers:
                self._enlist(Worker(self._job, name))
        return bool(changed)

    def adopt(self, plan: Plan, by: Decider, told: int, answered: Collection[Report]) -> None:
        """`answered` are the reports that came while the plan was being made, which it cannot know of."""
        self.expires, self._told = self._job.clock.now() + plan.lasts, told
        if plan.steps or plan.replace:
            self.pending, self._by = {step.id: step for step in plan.steps}, by
        elif not (plan.keep or plan.wait):
            self.pending = {}
        for report in answered:
            self.pending.pop(report.step, None)
            self._drop_followers(report)
        for name, (worker, _) in list(self._workers.items()):
            if command := worker.command:
                if step := self.pending.pop(command.step.id, None):
                    command.step, command.by = command.step if step == command.step else step, by
                elif plan.replace and not plan.keep:
                    self._dismiss(name, "a new plan took its place")
                    self._enlist(worker)
                command.expires, command.told = self.expires, told
                worker.called.fire()

    def hand_out(self, crew: list[str]) -> None:
        """Give each step that is ready to an idle worker. A step that names nobody goes to one of `crew`."""
        if self._job.clock.now() >= self.expires:
            return
        running = self.running
        for step in list(self.pending.values()):
            names = [step.worker] if step.worker else crew
            name = next((name for name in names if name in self._workers and name not in running), None)
            if name and not self.obstacle(step, running):
                self._command(self._workers[name][0], self.pending.pop(step.id))
                running[name] = step

    def obstacle(self, step: Step, running: dict[str, Step]) -> str | None:
        job = self._job
        for earlier in step.after:
            if earlier in self.pending or any(other.id == earlier for other in running.values()):
                return f"it comes after {earlier}"
        if taken := next((thing for thing in step.uses if thing in job.reservations), None):
            return f"{job.reservations[taken]} is using {taken}"
        facts = {**job.observer.view.facts, "start": job.mission.start_facts, "memory": job.memory(job.lead)}
        for source, amount in step.needs.items():
            set_aside = sum(other.needs.get(source, 0) for other in running.values())
            if conditions.why_not(f"({source}) >= {amount + set_aside}", facts):
                return f"it needs {amount:g} of {source}"
        return conditions.why_not(step.when, facts) if step.when else None

    def close(self, why: str) -> None:
        for name in list(self._workers):
            self._dismiss(name, why)

    def _command(self, worker: Worker, step: Step) -> None:
        number = self._job.log.add("command", worker.name, step=step.id, title=step.label)
        worker.command = Command(number, step, self._by, self.expires, self._told)
        self._tasks[worker.name] = Task(worker, worker.command, self._selector, self._writer)
        self._job.reservations.update(dict.fromkeys(step.uses, worker.name))
        worker.called.fire()

    def _enlist(self, worker: Worker) -> None:
        self._workers[worker.name] = worker, self._job.shift.spawn(self._serve(worker))

    def _dismiss(self, name: str, why: str) -> None:
        worker, actor = self._workers.pop(name)
        actor.cancel()
        if task := self._tasks.get(name):
            self._respond(worker, task.report("cancelled", why))

    async def _serve(self, worker: Worker) -> None:
        while True:
            if task := self._tasks.get(worker.name):
                try:
                    report = await task.run()
                except HirelingError:
                    raise
                except Exception as error:
                    report = task.report("failed", f"the worker crashed: {error!r}")
                if self._tasks.get(worker.name) is task:
                    self._respond(worker, report)
            elif not await worker.react() and worker.name not in self._tasks:
                await worker.doze()

    def _respond(self, worker: Worker, report: Report) -> None:
        worker.command = None
        del self._tasks[worker.name]
        for thing in [thing for thing, owner in self._job.reservations.items() if owner == worker.name]:
            del self._job.reservations[thing]
        self._job.log.add("response", **vars(report))
        self.reports.append(report)
        if report.status != "cancelled":
            self._drop_followers(report)
            self._on_report(report)

    def _drop_followers(self, report: Report) -> None:
        lost = [report.step] if report.status != "done" else []
        for earlier in lost:
            followers = [step.id for step in self.pending.values() if earlier in step.after]
            lost += [self.pending.pop(follower).id for follower in followers]
