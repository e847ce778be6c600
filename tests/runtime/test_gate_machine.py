"""The gate under any sequence of stops, new goals, late and lost replies and crashes, in a world that lives on."""

import asyncio
import os
import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from hireling.api import choices
from hireling.api.staging import enter_world, open_stage
from hireling.options import Options
from hireling.runtime.decisions import Decision
from hireling.runtime.link import Lost
from hireling.runtime.shift import Ending, Shift
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack

LIVES_ON = [("create_server", "same_server"), ('save = "save"', ""), ('"reset"', '{ tool = "look", keep = "coins" }')]
TOOLS, WORKERS = st.sampled_from(["donate", "buy", "pick"]), st.sampled_from(["ann", "bob"])
FATES = st.sampled_from(["lost", "answered", "dropped", "late", "crash", "crash before"])


@dataclass
class Doubt:
    """A once-only action whose reply never came, with what truly became of it."""

    number: int
    tool: str
    happened: bool
    heard_at: int | None = None


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        os.environ["HIRELING_HOME"] = self.folder.name
        self.options = Options(game=changed_pack(Path(self.folder.name), *LIVES_ON), model="none", agent="crew")
        orchard.create_server(hosted=True)
        orchard.world().coins = 10_000
        self.runner = asyncio.Runner()
        self.run_id, self.decided, self.doubts, self.moment = None, [], [], 0
        self.runner.run(self.open())

    async def open(self):
        self.stack = AsyncExitStack()
        opening = open_stage(self.options, choices.choose_pack(self.options), self.run_id, None, None)
        self.stage = await self.stack.enter_async_context(opening)
        await enter_world(self.stage, resuming=bool(self.run_id))
        self.stage.log.flush()
        self.run_id, self.shift, self.told = self.stage.log.run_id, Shift(self.stage.clock, self.stage.budget), 0
        self.decided = []

    def teardown(self):
        self.runner.run(self.stack.aclose())
        self.runner.close()
        self.folder.cleanup()

    def events(self, kind):
        self.stage.log.flush()
        return list(self.stage.log.journal.events(self.run_id, [kind]))

    def verdicts(self):
        return {event.data["action"]: event.data["status"] for event in self.events("outcome")}

    @rule(
        tool=st.sampled_from(["buy", "buy", "donate", "pick"]),
        worker=st.sampled_from(["ann", "bob"]),
        hear=st.booleans(),
    )
    def decide(self, tool, worker, hear):
        self.runner.run(self.stage.observer.observe())
        self.moment += 1
        if hear:
            self.told = len(self.stage.gate.ledger.news)
            told_of = {news.action.number for news in self.stage.gate.ledger.news}
            for doubt in self.doubts:
                if doubt.number in told_of and doubt.heard_at is None:
                    doubt.heard_at = self.moment
        basis = self.stage.gate.basis(self.shift, worker, self.told)
        self.decided.append((self.moment, Decision(worker, tool, {}, "model", basis)))

    @rule(tool=TOOLS, worker=WORKERS, hear=st.booleans(), fate=FATES)
    def decide_and_send(self, tool, worker, hear, fate):
        self.decide(tool, worker, hear)
        self.send(*self.decided[-1], fate)

    @precondition(lambda self: self.decided)
    @rule(data=st.data(), fate=FATES)
    def send_an_old_decision(self, data, fate):
        self.send(*self.decided[data.draw(st.integers(0, len(self.decided) - 1))], fate)

    def send(self, moment, decision, fate):
        sent = len(self.events("action"))
        outcome = self.runner.run(self.deliver(decision, fate))
        if len(actions := self.events("action")) == sent:
            assert outcome.status == "refused"
            return
        assert not decision.basis.shift.ending
        for doubt in self.doubts:
            if doubt.tool == decision.tool:
                assert self.verdicts()[doubt.number] != "unknown"
                assert not doubt.happened or (doubt.heard_at is not None and doubt.heard_at <= moment)
        if decision.tool != "pick" and (outcome is None or outcome.status == "unknown"):
            self.doubts.append(Doubt(actions[-1].seq, decision.tool, fate in ("lost", "late", "crash")))

    async def deliver(self, decision, fate):
        link, clock = self.stage.game.link(decision.worker), self.stage.clock
        call, crashed, late = link.call, asyncio.Event(), []

        async def arrive_late(*request):
            await clock.sleep(4)
            await call(*request)

        async def faulty(tool, *rest):
            if tool != decision.tool or fate == "answered":
                return await call(tool, *rest)
            if fate in ("lost", "crash"):
                await call(tool, *rest)
            if fate == "late":
                late.append(clock.spawn(arrive_late(tool, *rest)))
            if fate.startswith("crash"):
                crashed.set()
                await asyncio.Event().wait()
            raise Lost(fate)

        link.call = faulty
        acting, crashing = clock.spawn(self.stage.gate.act(decision)), asyncio.create_task(crashed.wait())
        await asyncio.wait([acting, crashing], return_when=asyncio.FIRST_COMPLETED)
        await asyncio.gather(*late)
        link.call = call
        crashing.cancel()
        if acting.done():
            return acting.result()
        acting.cancel()
        await self.stage.gate.drain(0)
        await self.restart()
        return None

    async def restart(self):
        await self.stack.aclose()  # which drops whatever had not reached the disk
        await self.open()

    @rule()
    def crash(self):
        self.runner.run(self.restart())

    @rule()
    def stop_and_give_a_new_goal(self):
        self.shift.end(Ending("stopped", "a new order came"))
        self.shift = Shift(self.stage.clock, self.stage.budget)

    @rule(seconds=st.sampled_from([1, 4, 20]), blind=st.booleans())
    def let_time_pass(self, seconds, blind):
        orchard.world().blind = blind
        self.runner.run(self.stage.clock.sleep(seconds))
        self.runner.run(self.stage.observer.observe())

    @rule()
    def a_person_settles(self):
        async def settle():
            for doubt in self.doubts:
                if doubt.number in self.stage.gate.ledger.open:
                    self.stage.gate.ledger.settle(doubt.number, doubt.happened)

        self.runner.run(settle())

    @invariant()
    def the_game_got_only_what_is_journalled_and_no_verdict_is_false(self):
        verdicts, actions = self.verdicts(), self.events("action")
        for tool in ("buy", "donate"):
            said = [verdicts.get(event.seq, "unknown") for event in actions if event.data["tool"] == tool]
            assert said.count("confirmed") <= len(orchard.received(tool)) <= len(said) - said.count("rejected")


TestGate = Machine.TestCase
TestGate.settings = settings(max_examples=25, stateful_step_count=30)
