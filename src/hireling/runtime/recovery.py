"""Keeps a world restorable, and after a crash brings back the world and the actions left in doubt."""

from hireling.errors import GameError
from hireling.runtime import conditions
from hireling.runtime.budget import Budget
from hireling.runtime.game import Game
from hireling.runtime.gate import Gate
from hireling.runtime.journal import Event
from hireling.runtime.ledger import Action, News
from hireling.runtime.link import Lost
from hireling.runtime.log import Log
from hireling.runtime.replies import Reply

SAVE_EVERY = 1000  # actions
RECALLED = 1000


class Recovery:
    """A world that dies with the run is saved now and then; the journal's later actions make up the rest."""

    def __init__(self, game: Game, gate: Gate, log: Log) -> None:
        self._game, self._gate, self._log = game, gate, log
        self._saved_at: int | None = None
        self.restorable = game.pack.connection.url is None and game.offers("save") and game.offers("load")

    async def save_if_due(self) -> None:
        game, traffic = self._game, self._game.traffic
        if not self.restorable or (self._saved_at is not None and traffic - self._saved_at < 2 * SAVE_EVERY):
            return
        if any(action.status == "sent" for action in self._gate.ledger.open.values()):
            return
        seq, moment = self._log.seq, game.time
        reply = await game.host("save")
        if game.traffic == traffic:  # else nobody can tell whether the snapshot holds the action that crossed it
            snapshot = reply.data.get("snapshot", reply.text) if isinstance(reply.data, dict) else reply.text
            self._log.keep("world", {"snapshot": snapshot, "seq": seq, "time": moment})
            self._saved_at = traffic

    async def restore(self, budget: Budget) -> None:
        journal, run_id = self._log.journal, self._log.run_id
        for by, count in journal.deciders(run_id).items():
            if count > budget.usage.decided_by[by]:  # the last intent reached the disk, and its count did not
                budget.count_turn(by)
        doubtful = journal.unsettled(run_id)
        replies = await self._rebuild_world(set(doubtful)) if self.restorable else {}
        self._recall(budget)
        for number, event in doubtful.items():
            if not (action := self._action(event, budget)):
                continue
            self._gate.ledger.open[number] = action
            if number in replies:
                self._gate.ledger.answer(action, replies[number])
            elif event.data.get("doubted"):
                action.status = "unknown"
            else:
                self._gate.ledger.doubt(action, "the run's process ended before the outcome was known")
            self._gate.occupy(action, event.data["at"])

    def _recall(self, budget: Budget) -> None:
        """Work and intervals go on, and a late verdict is told again unless the agent has acted on it."""
        latest: dict[str, Event] = {}
        for event in (actions := self._log.recent(["action"], RECALLED)):
            self._gate.recall(str(event.worker), event.data["tool"], event.data["arguments"], event.time)
            latest[event.data["tool"]] = event
        verdicts = {event.data["action"]: event.data for event in self._log.recent(["outcome"], RECALLED)}
        for event in {event.worker: event for event in actions}.values():
            if (verdict := verdicts.get(event.seq, {})).get("status") == "confirmed":
                self._keep_busy(event, Reply(data=verdict.get("result")), budget)
        for event in latest.values():
            verdict = verdicts.get(event.seq, {})
            if "settled_by" in verdict and not event.data["repeat"] and (action := self._action(event, budget)):
                action.status = verdict["status"]
                self._gate.ledger.news.append(News(action, doubted=True))

    def _keep_busy(self, event: Event, reply: Reply, budget: Budget) -> None:
        if action := self._action(event, budget):
            action.reply = reply
            self._gate.occupy(action, event.data["at"])

    def _action(self, event: Event, budget: Budget) -> Action | None:
        worker, tool, arguments = str(event.worker), event.data["tool"], event.data["arguments"]
        if not (rule := self._game.toolbox.rule(tool, arguments)):
            return None
        state = self._log.journal.state_at(self._log.run_id, event.seq)
        before = conditions.with_absences(state, self._game.pack.absent)
        return Action(event.seq, worker, tool, arguments, rule, before, budget, event.data["at"], watched=False)

    async def _rebuild_world(self, wanted: set[int]) -> dict[int, Reply]:
        """Load the snapshot and do again what was done since. In the restored world, each happens once."""
        game, replies = self._game, {}
        if not (saved := self._log.kept("world")):
            return {}
        await game.host("load", snapshot=saved["snapshot"])
        game.time = saved["time"]
        for event in self._log.journal.events(self._log.run_id, ["action", "halt"], after=saved["seq"]):
            await game.advance(event.data["at"])
            if event.kind == "halt":
                await game.host("on_stop", event.worker)
                continue
            worker, tool, arguments = str(event.worker), event.data["tool"], event.data["arguments"]
            rule = game.toolbox.rule(tool, arguments)
            try:
                pinned = game.pinned(worker, tool, rule.spec.pinned if rule else {})
                reply = await game.link(worker).call(tool, arguments | pinned)
            except Lost as error:
                raise GameError(f"The game stopped answering while its world was restored: {error}.") from None
            if event.seq in wanted:
                replies[event.seq] = reply
        return replies
