"""A purchase whose outcome is unknown is never made twice, however often the model asks."""

import subprocess
import sys

import pytest

import hireling
from hireling.runtime.link import Link, Lost
from tests.support.runs import journalled
from tests.support.turns import AGENTS, RIGHT, WRONG, call, said, scripted, turn_requests

BUY = call("buy_item", item="onigiri")
DYING = """
import os, hireling
from hireling.runtime.link import Link
from tests.support.turns import call, scripted

send = Link.call

async def die(link, tool, *rest):
    if tool != "buy_item" or {arrives}:
        reply = await send(link, tool, *rest)
    return os._exit(9) if tool == "buy_item" else reply

Link.call = die
hireling.play("gengo", agent="tools", model=scripted("tools", [call("buy_item", item="onigiri")]), scenario="reiwa")
"""


@pytest.fixture
def held(monkeypatch):
    """The first call of a tool in `held.tools` gets no reply, and reaches the game only on `held.arrive`."""
    send = Link.call

    class Held:
        tools, arrive, request = {"buy_item"}, False, None

    async def hold(link, tool, *rest):
        if tool in Held.tools:
            Held.tools, Held.request = set(), (tool, *rest)
            raise Lost("no reply")
        if Held.arrive:
            Held.arrive = False
            await send(link, *Held.request)
        return await send(link, tool, *rest)

    monkeypatch.setattr(Link, "call", hold)
    return Held


def late(held, calls):
    """A script in which None lets the held request arrive while a day ends."""
    lines = iter(calls)

    def decide(request):
        line = next(lines)
        held.arrive = line is None
        return line or call("end_day")

    return decide


@pytest.mark.parametrize("agent", AGENTS)
def test_after_a_lost_reply_it_is_refused_until_the_state_settles_it(agent, held):
    model = scripted(agent, late(held, [BUY, *[BUY] * 15, call("end_day"), *[BUY] * 15, None, BUY, RIGHT]))
    result = hireling.play("gengo", agent=agent, model=model, scenario="reiwa", max_rate=1e6)
    assert (result.status, result.refused, result.unknown) == ("done", 30, 1)
    assert {event.data["guard"] for event in journalled("last", "refusal")} == {"unknown"}
    assert "did take effect" in said(turn_requests(model)[-2])
    assert "still unknown" not in turn_requests(model)[-2].messages[-1].text
    assert result.state["purchases"] == {"onigiri": 2}  # the second on purpose


def test_a_model_that_asks_for_nothing_else_ends_in_a_stall_that_names_the_mend(held):
    result = hireling.play("gengo", agent="tools", model=scripted("tools", lambda request: BUY))
    assert (result.status, result.actions) == ("failed", 1)
    assert "`hireling settle`" in result.reason


def test_memory_marks_a_guess_that_is_settled_late(held):
    held.tools = {"guess_era"}
    model = scripted("memory", late(held, [WRONG, None, WRONG, RIGHT]))
    result = hireling.play("gengo", agent="memory", model=model, scenario="reiwa")
    assert (result.status, result.refused, result.state["guesses"]) == ("done", 1, 2)


@pytest.mark.parametrize(("arrives", "refused", "owned"), [(False, 10, {}), (True, 0, {"onigiri": 2})])
def test_after_a_kill_it_is_refused_unless_the_state_settles_it(arrives, refused, owned):
    assert subprocess.run([sys.executable, "-c", DYING.format(arrives=arrives)]).returncode == 9
    model = scripted("tools", [*[BUY] * (refused or 1), call("end_day"), RIGHT])
    result = hireling.resume("last", model=model)
    assert (result.status, result.refused, result.state["purchases"]) == ("done", refused, owned)
    assert ("did take effect" if arrives else "still unknown") in said(model.requests[0])
