"""What all four turn-by-turn agents do alike."""

import itertools

import pytest

import hireling
from hireling.errors import ModelError
from hireling.models import Reply
from hireling.planning.turns.rut import END_AFTER
from tests.support import runs
from tests.support.turns import AGENTS, GIVE_UP, RIGHT, WRONG, call, said, scripted, turn_requests

pytestmark = pytest.mark.parametrize("agent", AGENTS)


def play(agent, model, **options):
    return hireling.play("gengo", agent=agent, model=model, scenario="reiwa", max_rate=1e6, **options)


def test_a_game_is_won_without_a_spare_request_and_without_its_run_id(agent, caplog):
    model = scripted(agent, [call("inspect_shop"), call("buy_item", item="senbei"), WRONG, RIGHT], cost=0.01)
    result = play(agent, model, seed=987654)
    assert (result.status, result.turns, result.decided_by["model"]) == ("done", 4, 3)
    assert result.model_calls == len(model.requests) == (7 if agent == "sdk" else 4)
    assert result.cost_usd == pytest.approx(0.01 * result.model_calls)
    shown = repr(model.requests)
    assert "A boxed lunch" in said(turn_requests(model)[-1])
    assert not any(secret in shown for secret in ("run_id", result.state["run_id"], "987654", "new_game"))
    assert not caplog.records


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (call("new_game"), "There is no tool 'new_game'"),
        (call("stop"), "There is no tool 'stop'"),
        (call("buy_item", item="castle"), "'castle' is not one of"),
        (call("end_day", run_id="another"), "has no argument 'run_id'"),
        (Reply("<think>hm</think>"), "nothing after </think>"),
    ],
)
def test_an_invalid_call_is_explained_and_not_sent(agent, bad, why):
    model = scripted(agent, [bad, RIGHT])
    result = play(agent, model)
    assert (result.status, result.actions) == ("done", 1)
    assert why in said(turn_requests(model)[1])


def test_a_model_that_never_makes_sense_ends_the_run(agent):
    result = play(agent, scripted(agent, lambda request: "la la"))
    assert (result.status, result.model_calls, result.actions, result.outage) == ("failed", 3, 0, None)
    assert "no usable reply" in result.reason
    assert len(runs.journalled("last", "invalid")) == 3


def test_a_providers_error_ends_the_run_and_is_not_remembered(agent):
    failed = play(agent, scripted(agent, [WRONG, ModelError("The key was refused.")]))
    assert (failed.status, failed.outage, failed.reason) == ("failed", "model", "The key was refused.")
    model = scripted(agent, [RIGHT])
    assert hireling.resume("last", model=model).status == "done"
    assert "Wrong." in said(model.requests[0])
    assert "key was refused" not in said(model.requests[0])


@pytest.mark.parametrize("stuck", [[call("use_item", item="bento")], [call("inspect_shop"), call("end_day", x=1)]])
def test_a_stall_is_warned_of_and_then_ended_with_its_cause(agent, stuck):
    calls = itertools.cycle(stuck)
    model = scripted(agent, lambda request: next(calls))
    result = play(agent, model)
    assert result.status == "failed"
    assert result.reason.startswith(f"stalled: {END_AFTER} turns in a row")
    assert "brought nothing new" in said(model.requests[-1])


def test_a_small_model_loses_the_tool_that_it_is_stuck_on_until_it_moves(agent):
    eat = call("use_item", item="bento")
    model = scripted(agent, [eat, eat, call("end_day"), RIGHT], capable=False)
    assert play(agent, model).status == "done"
    offered = ["'use_item'" in repr((request.schema, request.tools)) for request in turn_requests(model)]
    assert offered == [True, True, False, True]


@pytest.mark.parametrize(("limit", "actions"), [({"max_turns": 2}, 2), ({"max_calls": 3}, 3)])
def test_limits_hold(agent, limit, actions):
    result = play(agent, scripted(agent, lambda request: call("end_day")), **limit)
    assert (result.status, result.actions, result.model_calls) == ("limit", actions, actions)


def test_starving_and_giving_up_are_failures(agent):
    assert play(agent, scripted(agent, lambda request: call("end_day"))).reason == "the game is over"
    result = play(agent, scripted(agent, [GIVE_UP]))
    assert (result.status, result.reason) == ("failed", "the model gave up: enough")


def test_success_can_be_claimed_only_where_the_state_cannot_prove_it(agent):
    claim = call("claim_done", reason="admired")
    assert runs.play("admire the view", agent=agent, model=scripted(agent, [claim])).status == "claimed"
    assert play(agent, scripted(agent, lambda request: claim)).status == "failed"


def test_arguments_reach_the_game_as_written(agent):
    words = "--go-north  -1 {worker} ${HOME} 北"
    runs.play("greet the bees", agent=agent, model=scripted(agent, [call("say", text=words), GIVE_UP]))
    assert runs.orchard.world().said == [["ann", words]]


def test_a_game_with_a_clock_is_played_too(agent):
    model = scripted(agent, [call("pick"), call("wait", seconds=30), call("pick")])
    result = runs.play(goals=runs.gather(2), agent=agent, model=model)
    assert (result.status, result.game_seconds) == ("done", 34)
    assert "1 of 2" in said(model.requests[-1])


def test_busy_work_that_brings_the_goal_no_nearer_is_a_stall(agent):
    result = runs.play(goals=runs.gather(2), agent=agent, model=scripted(agent, lambda _: call("wait", seconds=60)))
    assert result.reason == "stalled: 180 game seconds brought no progress on: gather 2 apple"


def test_the_prompt_stops_growing(agent):
    model = scripted(agent, lambda request: call("pick"))
    assert runs.play(goals=runs.gather(100), agent=agent, model=model, max_rate=1e6).status == "done"
    sizes = [len(said(request)) for request in model.requests]
    assert max(sizes[50:]) < 1.1 * max(sizes[:50])


@pytest.mark.anyio
async def test_a_reply_that_comes_after_a_pause_is_not_played(agent):
    def decide(request):
        if len(model.requests) == 1:
            run.controls.pause()
            return call("end_day")
        return RIGHT

    model = scripted(agent, decide)
    async with runs.running("gengo", agent=agent, model=model, scenario="reiwa", stay=True) as run:
        run.controls.order(goals=("escape",))
        await runs.until(lambda: runs.of_kind(run.events, "control"))
        await run.controls.act("buy_item", {"item": "onigiri"})
        run.controls.proceed()
        await runs.until(lambda: runs.of_kind(run.events, "finished"))
    assert [event.data["tool"] for event in runs.of_kind(run.events, "action")] == ["buy_item", "guess_era"]
    assert "Bought onigiri" in said(turn_requests(model)[-1])
