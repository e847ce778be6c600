"""Each of the gate's checks refuses, says why, and lets nothing through to the game."""

from dataclasses import replace

import pytest

from hireling.runtime.shift import Ending, Shift
from tests.support.orchard import game as orchard
from tests.support.runs import act, decision, drive, gather, journalled, play


def assert_refused(outcome, guard, words):
    assert (outcome.status, outcome.guard) == ("refused", guard)
    assert words in outcome.message
    assert journalled("last", "refusal")[-1].data["message"] == outcome.message


def test_an_allowed_action_is_sent_with_its_pinned_arguments():
    assert drive(lambda job: act(job, "pick", "bob", count=3)).ok
    assert orchard.received() == [["pick", "bob", 0]]
    assert orchard.world().apples == 3


@pytest.mark.parametrize(
    ("tool", "arguments", "guard", "words"),
    [
        ("burn_orchard", {}, "denied", "not an allowed tool"),
        ("reset", {}, "denied", "not an allowed tool"),
        ("pik", {}, "denied", "Did you mean 'pick'?"),
        ("pick", {"count": "many"}, "invalid", "pick.count"),
        ("pick", {"amount": 2}, "invalid", "no argument 'amount'"),
        ("pick", {"who": "bob"}, "invalid", "no argument 'who'"),
    ],
)
def test_only_allowed_tools_with_fitting_arguments_pass(tool, arguments, guard, words):
    assert_refused(drive(lambda job: act(job, tool, **arguments)), guard, words)
    assert orchard.received() == []


@pytest.mark.parametrize("options", [{"deny": "p*"}, {"allow": "buy"}, {"allow": "pick", "deny": "pick"}])
def test_options_narrow_what_the_pack_allows(options):
    assert_refused(drive(lambda job: act(job, "pick"), **options), "denied", "pick")


def test_a_decision_dies_with_its_shift():
    async def script(job):
        shift = Shift(job.clock, job.budget)
        basis = replace(job.basis("ann"), shift=shift)
        shift.end(Ending("stopped", "a new order came"))
        return await act(job, "pick", basis=basis)

    assert_refused(drive(script), "stopped", "a new order came")


def test_a_worker_who_was_called_away_is_not_commanded():
    async def script(job):
        job.shift.without = {"ann"}
        return await act(job, "pick")

    assert_refused(drive(script), "stopped", "other work")


@pytest.mark.parametrize(
    ("change", "delay", "words"),
    [({}, 121, "121 s old"), ({"expires": 5}, 5, "expired"), ({"generation": 0}, 0, "connection")],
)
def test_a_stale_decision_is_refused(change, delay, words):
    async def script(job):
        basis = replace(job.basis("ann"), **change)
        await job.clock.sleep(delay)
        return await act(job, "pick", basis=basis)

    assert_refused(drive(script), "stale", words)
    assert orchard.received() == []


def test_a_precondition_is_read_from_the_state_at_the_time_of_sending():
    async def script(job):
        decided = decision(job, "buy")
        orchard.world().coins = 0
        await job.clock.sleep(1)
        return await job.gate.act(decided)

    assert_refused(drive(script), "precondition", "`coins > 0` is false")


def test_an_unknown_precondition_permits_nothing():
    async def script(job):
        orchard.world().coins = None
        await job.clock.sleep(1)
        return await act(job, "buy")

    assert_refused(drive(script), "precondition", "coins could not be read")


def test_a_plan_can_tighten_a_rule_but_not_loosen_it():
    async def script(job):
        tight = await job.gate.act(replace(decision(job, "buy"), when="coins > 500"))
        await act(job, "buy")
        return tight, await job.gate.act(replace(decision(job, "buy"), when="True", interval=0))

    tight, loose = drive(script)
    assert tight.guard == "precondition"
    assert_refused(loose, "interval", "again in 3 s")
    assert len(orchard.received()) == 1


def test_the_turn_limit_ends_the_run():
    result = play(goals=gather(50), max_turns=5)
    assert (result.status, result.actions, len(orchard.received())) == ("limit", 5, 5)
    assert "--max-turns" in result.reason


def test_the_games_refusal_comes_back_in_its_words():
    async def script(job):
        orchard.world().coins = 5
        return await act(job, "buy")

    outcome = drive(script)
    assert outcome.status == "rejected"
    assert "too few coins" in outcome.message


def test_arguments_reach_the_game_as_written():
    text = 'go-north; "--x" {worker} ${HOME} 石\n'
    drive(lambda job: act(job, "say", text=text))
    assert orchard.world().said == [["ann", text]]
