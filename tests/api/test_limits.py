"""Every run is bounded."""

import asyncio

import pytest

from hireling import UsageError
from hireling.errors import ModelError
from hireling.models import ScriptedModel
from tests.support.runs import gather, journalled, play

DAWDLE = {"wait": 1}


def plan_with(model, **options):
    return play(goals=gather(1), planner=model, no_playbook=True, **options)


def test_the_default_limits_are_stated_at_the_start():
    play(goals=gather(1), model=ScriptedModel([], cost=0.01))
    limits = journalled("last", "run")[0].data["limits"]
    assert (limits["calls"], limits["rate"], limits["cost"]) == (500, 120, 2)


def test_model_calls_are_limited():
    result = plan_with(ScriptedModel(lambda _: DAWDLE), max_calls=4)
    assert (result.status, result.model_calls) == ("limit", 4)


def test_spending_is_limited_by_default():
    result = plan_with(ScriptedModel(lambda _: DAWDLE, cost=0.5))
    assert (result.status, result.cost_usd) == ("limit", 2)


def test_calls_past_the_rate_wait():
    result = plan_with(ScriptedModel(lambda _: DAWDLE), max_rate=3, max_time=2)
    assert result.status == "limit"
    assert "--max-time" in result.reason
    assert 1 <= result.model_calls <= 3


def test_a_cost_limit_that_cannot_be_kept_is_refused():
    with pytest.raises(UsageError, match="price of scripted is unknown"):
        plan_with(ScriptedModel([]), max_cost=1)


def test_game_time_is_limited():
    result = play(goals=gather(1000), max_game_time=11)
    assert (result.status, result.game_seconds, result.actions) == ("limit", 12, 12)


def test_a_stall_ends_with_its_cause():
    result = plan_with(ScriptedModel(lambda _: {"wait": 50}))
    assert result.status == "failed"
    assert "no progress for 180 s" in result.reason
    assert "apples >= start.apples" in result.reason


def test_a_refused_key_fails_the_run_at_once_as_an_outage():
    result = plan_with(ScriptedModel([ModelError("The key was refused.")]))
    assert (result.status, result.outage, result.model_calls, result.turns) == ("failed", "model", 1, 0)


def test_bad_replies_count_as_calls_but_are_no_outage():
    result = plan_with(ScriptedModel(lambda _: "no JSON here"))
    assert (result.status, result.outage, result.model_calls, result.turns) == ("failed", None, 3, 0)


def test_the_wall_clock_ends_an_agent_that_hangs():
    assert play(goals=gather(1), agent=lambda job: asyncio.Event().wait(), max_time=0.2).status == "limit"
