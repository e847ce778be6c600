"""Only observed state proves a goal, and the result says who decided what."""

import pytest

from hireling.models import ScriptedModel
from hireling.runtime.shift import Ending
from tests.support.orchard import game as orchard
from tests.support.runs import act, gather, play


def test_an_order_in_words_is_carried_out_exactly():
    result = play("pick five apples and buy a ladder")
    assert result.status == "done"
    assert (result.start["apples"], result.state["apples"], result.state["ladders"]) == (0, 5, 1)
    assert (result.read_by, result.planned_by) == ("rule", ["rule"])
    assert result.decided_by == {"rule": 6, "model": 0, "person": 0}


@pytest.mark.parametrize("word", ["claimed", "done"])
def test_an_agents_word_is_no_proof(word):
    async def boast(job):
        return Ending(word, "I have them all")

    unproven = play(goals=gather(1), agent=boast)
    assert unproven.status == "failed"
    assert "is false" in unproven.reason
    assert play(agent=boast).status == "claimed"


def test_a_condition_that_a_model_wrote_gives_claimed():
    step = {"id": "a", "done": "apples >= 2", "candidates": [{"tool": "pick", "repeat": True}]}
    model = ScriptedModel({"plan": [{"steps": [step]}, {"finished": "there are apples"}]})
    result = play("juggle for the king", model="none", planner=model)
    assert (result.status, result.planned_by) == ("claimed", ["model"])
    assert result.decided_by["model"] == result.actions == 2


def test_a_persons_condition_gives_done():
    async def pick(job):
        while True:
            await act(job, "pick")

    assert play(until="apples >= 3", agent=pick).status == "done"
    assert orchard.world().apples == 3


def test_a_persons_condition_decides_alone():
    assert play(goals=gather(20), until="apples >= 3").state["apples"] == 3
    assert play(goals=gather(2), until="apples >= 3").status == "failed"


def test_a_value_that_cannot_be_read_completes_no_goal():
    async def pick_blind(job):
        orchard.world().blind = True
        await act(job, "pick", count=9)
        return Ending("claimed", "picked")

    result = play(until="not apples < 5", agent=pick_blind)
    assert result.status == "failed"
    assert "apples could not be read" in result.reason


def test_what_is_not_understood_is_asked_back_and_nothing_is_done():
    result = play("juggle for the king")
    assert (result.status, result.actions) == ("unclear", 0)
    assert "gather" in result.reason
