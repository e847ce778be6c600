"""The one way into the game, for every agent, skill and person."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from hireling.runtime import conditions
from hireling.runtime.budget import LimitReached
from hireling.runtime.decisions import Basis, Decision, Outcome, Refusal
from hireling.runtime.game import Game
from hireling.runtime.ledger import Action, Ledger, kept_result
from hireling.runtime.link import Lost
from hireling.runtime.log import Log
from hireling.runtime.observer import Observer
from hireling.runtime.shift import Shift
from hireling.runtime.toolbox import Rule

SECOND_LOOKS = 3  # at a precondition that could not be read


class Gate:
    def __init__(self, game: Game, observer: Observer, log: Log) -> None:
        self.ledger = Ledger(log)
        self.heed_requests: Callable[[], object] = log.take_requests
        """Carries out the controls that a person has sent from another process."""
        self.before_action: Callable[[], Awaitable[None]] | None = None
        self._game, self._observer, self._log, self._clock = game, observer, log, game.clock
        self._last_sent: dict[tuple[str, str], float] = {}
        self._unreadable: set[str] = set()
        self._busy_until: dict[str, float] = {}
        self._sending: dict[asyncio.Task[None], str] = {}  # with their workers
        observer.watchers.append(self.ledger.review)

    def basis(self, shift: Shift, worker: str, told: int, expires: float | None = None) -> Basis:
        return Basis(shift, self._observer.view.time, self._game.link(worker).generation, told, expires)

    async def act(self, decision: Decision) -> Outcome:
        """Check the decision, journal it, send it once, and wait to see what came of it."""
        while True:
            await self._prepare(decision)
            # Nothing may be awaited from here to the send: the checks would no longer be true of it.
            if refusal := self.refusal(decision):
                return await self.refuse(decision, refusal)
            rule = self._rule(decision)
            assert rule
            if rule.reads:
                return await self._look_up(decision, rule)
            if action := self._intend(decision, rule):
                return await self._follow(action, decision.aside)
            self.heed_requests()

    def refusal(self, decision: Decision) -> Refusal | None:
        """Why the gate would refuse this now."""
        basis, worker, toolbox, now = decision.basis, decision.worker, self._game.toolbox, self._clock.now()
        if ending := basis.shift.ending:
            return Refusal("stopped", f"the work that this was decided for is over: {ending.reason}")
        if not basis.shift.commands(worker):
            return Refusal("stopped", f"{worker} has been given other work")
        if not (rule := self._rule(decision)):
            return Refusal("denied", toolbox.why_denied(decision.tool))
        if fault := toolbox.tools[decision.tool].fault(decision.arguments):
            return Refusal("invalid", fault)
        if not rule.reads and (stale := self._staleness(decision, now)):
            return Refusal("stale", stale)
        if obstacle := self.ledger.obstacle(rule, worker, basis.told):
            return Refusal("unknown", obstacle)
        for condition in filter(None, (rule.spec.when, decision.when)):
            if why := conditions.why_not(condition, self._scope(decision)):
                return Refusal("precondition", f"the precondition {why}")
        if (early := self.ready_at(decision) - now) > 0:
            return Refusal("interval", f"{decision.tool} may be used again in {early:.2g} s")
        try:
            basis.shift.budget.check_turn()
        except LimitReached as limit:
            return Refusal("budget", str(limit))
        return None

    def ready_at(self, decision: Decision) -> float:
        """When the interval since this worker last did this is over."""
        rule = self._game.toolbox.rule(decision.tool, decision.arguments)
        if rule is None or (last := self._last_sent.get((decision.worker, rule.key))) is None:
            return 0.0
        return last + max(rule.spec.interval, decision.interval)

    async def wait_until_free(self, worker: str) -> None:
        await self._replies_to(worker)
        if (free := self._busy_until.get(worker, 0.0)) > self._clock.now():
            await self._clock.sleep_until(free)

    async def drain(self, seconds: float) -> None:
        """Give replies that are on their way a moment to arrive. Those that do not are unknown."""
        if self._sending:
            _, late = await asyncio.wait(self._sending, timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    async def halt(self, worker: str) -> None:
        """Send `on_stop`, after any action that is on its way. It is journalled, for a restored world to get too."""
        await self._replies_to(worker, patience=1)
        self._log.add("halt", worker, at=self._game.time)
        await self._game.host("on_stop", worker)
        self._observer.forget()

    def occupy(self, action: Action, since: float) -> None:
        """Work out from its reply, if any, how long an action keeps its worker busy."""
        takes = action.rule.spec.takes
        if isinstance(takes, str):
            takes = conditions.value(expression := takes, action.scope(action.before))
            if takes is None and action.reply and action.status != "rejected" and expression not in self._unreadable:
                self._unreadable.add(expression)
                self._log.add("note", text=f"The pack's `takes = {expression!r}` cannot be read.", fault="pack")
        if action.status == "rejected" or not isinstance(takes, int | float):
            takes = self._game.pack.time.turn or 0.0
        action.ends = since + takes
        self._busy_until[action.worker] = max(action.ends, self._busy_until.get(action.worker, 0.0))
        self._last_sent[action.worker, action.rule.key] = since

    def recall(self, worker: str, tool: str, arguments: dict[str, object], sent: float) -> None:
        """Count an action from before a crash towards its interval."""
        if rule := self._game.toolbox.rule(tool, arguments):
            self._last_sent[worker, rule.key] = sent

    async def _replies_to(self, worker: str, patience: float | None = None) -> None:
        """A step that was called off may have left an action on its way."""
        if on_the_way := [task for task, sender in self._sending.items() if sender == worker and not task.done()]:
            await asyncio.wait(on_the_way, timeout=patience)

    def _rule(self, decision: Decision) -> Rule | None:
        rule = self._game.toolbox.rule(decision.tool, decision.arguments)
        return replace(rule, repeat=True) if rule and decision.aside else rule

    def _staleness(self, decision: Decision, now: float) -> str | None:
        basis, time = decision.basis, self._game.pack.time
        if basis.generation != self._game.link(decision.worker).generation:
            return "the connection to the game was lost since this was decided"
        if basis.expires is not None and now >= basis.expires:
            return "the plan has expired"
        if time.turn is None and now - basis.observed > time.fresh_for:
            return f"this was decided on an observation {now - basis.observed:.0f} s old"
        return None

    def _scope(self, decision: Decision) -> conditions.Facts:
        return {**self._observer.view.facts, **decision.names, "args": decision.arguments, "worker": decision.worker}

    async def _prepare(self, decision: Decision) -> None:
        if decision.basis.shift.ending:
            return
        if not decision.aside:
            await self.wait_until_free(decision.worker)
        if self.before_action:
            await self.before_action()
        await self._observer.observe()
        rule = self._game.toolbox.rule(decision.tool, decision.arguments)
        for _ in range(SECOND_LOOKS):
            if not (rule and rule.spec.when) or conditions.holds(rule.spec.when, self._scope(decision)) is not None:
                break
            await self._clock.sleep(self._game.pack.time.poll)
            await self._observer.observe(self._clock.now())
        await self._game.link(decision.worker).open()

    async def refuse(self, decision: Decision, refusal: Refusal) -> Outcome:
        """Count and journal a refusal. An agent with rules of its own may call this too."""
        decision.basis.shift.budget.count_refusal()
        self._log.add("refusal", decision.worker, **_described(decision), guard=refusal.guard, message=refusal.reason)
        if refusal.guard == "budget":
            raise LimitReached(refusal.reason)
        await asyncio.sleep(0)  # an agent that only gets refusals must still be possible to stop
        return Outcome("refused", refusal.reason, guard=refusal.guard)

    async def _look_up(self, decision: Decision, rule: Rule) -> Outcome:
        worker, tool = decision.worker, decision.tool
        decision.basis.shift.budget.count_turn()
        self._last_sent[worker, rule.key] = self._clock.now()
        arguments = decision.arguments | self._game.pinned(worker, tool, rule.spec.pinned)
        try:
            reply = await self._game.link(worker).call(tool, arguments, rule.spec.timeout)
        except Lost as error:
            outcome = Outcome("unknown", str(error))
        else:
            said = {**self._scope(decision), "result": reply.data, "text": reply.text}
            failed = reply.failed or (rule.spec.rejected and conditions.holds(rule.spec.rejected, said))
            outcome = Outcome("rejected", reply.text, reply) if failed else Outcome("confirmed", "", reply)
        result = kept_result(outcome.reply) if outcome.reply else outcome.message
        self._log.add("lookup", worker, **_described(decision), status=outcome.status, result=result)
        return outcome

    def _intend(self, decision: Decision, rule: Rule) -> Action | None:
        game, budget = self._game, decision.basis.shift.budget
        number = self._log.intend(decision.worker, **_described(decision), at=game.time, repeat=rule.repeat)
        if number is None:
            return None
        budget.count_turn(decision.by)
        before = self._observer.view.facts
        action = Action(number, decision.worker, decision.tool, decision.arguments, rule, before, budget, game.time)
        action.check, action.names = decision.check, decision.names
        self.ledger.open[number] = action
        return action

    async def _follow(self, action: Action, aside: bool) -> Outcome:
        # Shielded, so that the reply is recorded even if the sender is stopped while it is on its way.
        sending = asyncio.create_task(self._send(action))
        self._sending[sending] = action.worker
        sending.add_done_callback(self._sending.pop)
        try:
            await asyncio.shield(sending)
            spec, poll = action.rule.spec, self._game.pack.time.poll
            if not aside:
                await self.wait_until_free(action.worker)
            await self._observer.observe(action.ends)
            patience = max(spec.within, 0.0 if action.rule.repeat else spec.absent_after or 0.0)
            while action.status == "answered" or (
                action.status == "unknown" and spec.verify and self._observer.view.time < action.ends + patience
            ):
                await self._clock.sleep(poll)
                await self._observer.observe(self._clock.now())
            return action.outcome()
        finally:
            action.watched = False

    async def _send(self, action: Action) -> None:
        game = self._game
        arguments = action.arguments | game.pinned(action.worker, action.tool, action.rule.spec.pinned)
        game.traffic += 1
        try:
            reply = await game.link(action.worker).call(action.tool, arguments, action.rule.spec.timeout)
        except Lost as error:
            self.ledger.doubt(action, str(error))
        except asyncio.CancelledError:
            self.ledger.doubt(action, "the run ended before the reply came")
            raise
        else:
            self.ledger.answer(action, reply)
            if action.status != "rejected":
                self._observer.note_reply(reply)
        finally:
            game.traffic += 1
        # A world that keeps its own time has moved on while the reply travelled.
        self.occupy(action, game.time if game.offers("advance") else self._clock.now())


def _described(decision: Decision) -> dict[str, object]:
    why = {"skill": decision.skill} if decision.skill else {"reason": decision.reason}
    return {"tool": decision.tool, "arguments": decision.arguments, "by": decision.by, **why}
