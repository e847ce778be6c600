"""The actions that have been sent and are not yet known to have worked or failed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from hireling.errors import UsageError
from hireling.runtime import conditions
from hireling.runtime.budget import Budget, Decider
from hireling.runtime.conditions import Facts
from hireling.runtime.decisions import Outcome, spell
from hireling.runtime.log import Log
from hireling.runtime.observer import View
from hireling.runtime.replies import Reply, shorten
from hireling.runtime.toolbox import Rule

LONGEST_KEPT = 20_000  # characters of a reply in the journal
Verdict = Literal["confirmed", "rejected"]


@dataclass(eq=False)
class Action:
    number: int
    worker: str
    tool: str
    arguments: dict[str, Any]
    rule: Rule
    before: Facts
    budget: Budget
    ends: float
    """When its effect is due. Until the reply is in, when it was sent."""
    check: str | None = None
    names: Mapping[str, Any] = field(default_factory=dict)
    reply: Reply | None = None
    status: Literal["sent", "answered", "unknown", "confirmed", "rejected"] = "sent"
    message: str = ""
    watched: bool = True
    """Whether its sender is still waiting to hear how it went."""

    def __str__(self) -> str:
        return f"action {self.number}, {spell(self.tool, self.arguments)}"

    def scope(self, facts: Facts) -> Facts:
        said = {"result": self.reply.data, "text": self.reply.text} if self.reply else {"result": None, "text": None}
        return {**facts, **self.names, **said, "before": self.before, "args": self.arguments, "worker": self.worker}

    def outcome(self) -> Outcome:
        status = "unknown" if self.status == "sent" or self.status == "answered" else self.status
        return Outcome(status, self.message, self.reply, self.number)


@dataclass(frozen=True)
class News:
    """The late outcome of a once-only action."""

    action: Action
    doubted: bool

    def __str__(self) -> str:
        verdict = "did take effect" if self.action.status == "confirmed" else "did not take effect"
        return f"{self.action.worker}'s earlier {spell(self.action.tool, self.action.arguments)} {verdict}"


class Ledger:
    def __init__(self, log: Log) -> None:
        self.open: dict[int, Action] = {}
        self.news: list[News] = []
        self._log = log

    def obstacle(self, rule: Rule, worker: str, told: int) -> str | None:
        """Why sending this now might do the same thing twice."""
        if rule.repeat:
            return None
        for action in self.open.values():
            if action.rule.key == rule.key and (action.status == "unknown" or action.worker == worker):
                return f"the outcome of {action}, is unknown, so it cannot be sent again until that is settled"
        for news in self.news[told:]:
            action = news.action
            if (
                action.rule.key == rule.key
                and action.status == "confirmed"
                and (news.doubted or action.worker == worker)
            ):
                return f"{news}, and this was decided before that was known"
        return None

    def answer(self, action: Action, reply: Reply) -> None:
        spec, action.reply = action.rule.spec, reply
        if reply.failed or (spec.rejected and conditions.holds(spec.rejected, action.scope(action.before))):
            self._conclude(action, "rejected", reply.text)
        elif not (spec.verify or action.check):
            self._conclude(action, "confirmed")
        elif action.status == "sent":
            action.status = "answered"

    def doubt(self, action: Action, why: str) -> None:
        action.status, action.message = "unknown", why
        action.budget.count_unknown()
        self._log.add("outcome", action.worker, action=action.number, status="unknown", message=why)

    async def review(self, view: View) -> None:
        """Settle whatever this observation can."""
        for action in list(self.open.values()):
            if action.status != "sent" and view.time >= action.ends:
                self._judge(action, view)

    def settle(self, number: int, happened: bool) -> None:
        """A person's word on an unknown outcome."""
        action = self.open.get(number)
        if action is None or action.status != "unknown":
            raise UsageError(f"Action {number} has no unknown outcome to settle.")
        self._conclude(action, "confirmed" if happened else "rejected", "settled by a person", "person")

    def _judge(self, action: Action, view: View) -> None:
        spec, scope, waited = action.rule.spec, action.scope(view.facts), view.time - action.ends
        # A plan's check can fail an action that was answered, but only the pack can vouch for one that was not.
        tests = [test for test in (spec.verify, action.check if action.reply else None) if test]
        results = [conditions.holds(test, scope) for test in tests]
        if results and all(results):
            self._conclude(action, "confirmed")
        elif spec.rejected and conditions.holds(spec.rejected, scope):
            self._conclude(action, "rejected", self._rejection(spec.rejected, scope))
        elif action.reply and waited >= spec.within:
            why = next(filter(None, (conditions.why_not(test, scope) for test in tests)), "")
            if False in results:
                self._conclude(action, "rejected", f"its effect did not show: {why}")
            elif action.status != "unknown":
                self.doubt(action, f"its effect cannot be seen: {why}")
        elif not action.reply and spec.absent_after is not None and waited >= spec.absent_after and False in results:
            self._conclude(action, "rejected", "it never reached the game")
        if action.status == "unknown" and action.rule.repeat and not action.watched:
            self.open.pop(action.number, None)  # nobody waits for it, and it holds nothing up

    @staticmethod
    def _rejection(expression: str, scope: Facts) -> str:
        """A pack's expression may give the game's own words instead of True."""
        said = conditions.value(expression, scope)
        said = "; ".join(map(str, said)) if isinstance(said, list) else said
        return said if isinstance(said, str) else f"the game refused it: `{expression}`"

    def _conclude(self, action: Action, status: Verdict, message: str = "", by: Decider = "rule") -> None:
        doubted = action.status == "unknown"
        action.status, action.message = status, shorten(message, LONGEST_KEPT)
        del self.open[action.number]
        if not action.watched and not action.rule.repeat:
            self.news.append(News(action, doubted))
        details: dict[str, Any] = {"message": action.message} if message else {}
        if action.reply and not action.reply.failed:
            details["result"] = kept_result(action.reply)
        if doubted:
            details["settled_by"] = by
        self._log.add("outcome", action.worker, action=action.number, status=status, **details)


def kept_result(reply: Reply) -> Any:
    return reply.value if len(reply.text) <= LONGEST_KEPT else shorten(reply.text, LONGEST_KEPT)
