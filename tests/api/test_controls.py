"""After a stop, a pause or a new order, no older decision reaches the game."""

import asyncio

import pytest

from hireling import UsageError
from hireling.models import ScriptedModel
from hireling.runtime.journal import Journal
from hireling.runtime.shift import Ending
from tests.support.orchard import game as orchard
from tests.support.runs import act, changed_pack, decision, gather, of_kind, play, running, until

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    "control",
    [lambda run: run.stop(), lambda run: run.controls.pause(), lambda run: run.controls.order(goals=["equip"])],
    ids=["stop", "pause", "order"],
)
async def test_a_late_decision_is_refused(control):
    thinking, outcomes = asyncio.Event(), []

    async def stubborn(job):
        decided = decision(job, "pick")
        try:
            if not thinking.is_set():
                thinking.set()
                await asyncio.Event().wait()
        except asyncio.CancelledError:
            outcomes.append(await job.gate.act(decided))
        return Ending("failed", "late")

    async with running(goals=gather(5), agent=stubborn) as run:
        await thinking.wait()
        control(run)
        await until(lambda: outcomes)
    assert outcomes[0].guard == "stopped"
    assert orchard.received() == []


def test_a_stop_from_another_process_is_heeded_before_the_very_next_action():
    async def agent(job):
        await act(job, "pick")
        with Journal.open() as journal:
            journal.request(job.log.run_id, "stop")
        await act(job, "pick")

    assert play(goals=gather(5), agent=agent).status == "stopped"
    assert len(orchard.received()) == 1


async def test_a_person_takes_control_plays_and_hands_it_back():
    async with running(goals=gather(40), speed=200) as run:
        with pytest.raises(UsageError, match="Pause the run first"):
            await run.controls.act("buy", {})
        await until(orchard.received)
        run.controls.pause()
        picked = run.stage.budget.usage.actions
        assert (await run.controls.act("buy", {})).ok
        assert (await run.controls.act("burn_orchard", {})).guard == "denied"
        await run.stage.clock.sleep(20)
        assert len(orchard.received("pick")) == picked
        run.controls.proceed()
        result = await run.task
    assert result.status == "done"
    assert result.decided_by == {"rule": 40, "model": 0, "person": 1}


async def test_a_new_order_takes_the_place_of_the_old():
    async with running(goals=gather(1000), speed=200) as run:
        await until(orchard.received)
        run.controls.order("buy a ladder")
        picked = run.stage.budget.usage.actions
        result = await run.task
    assert (result.status, result.goals, len(orchard.received("pick"))) == ("done", ["equip"], picked)


async def test_the_old_order_goes_on_if_the_new_one_is_not_understood():
    async with running(goals=gather(20), speed=200) as run:
        await until(orchard.received)
        run.controls.order("juggle for the king")
        result = await run.task
    assert [event.data["status"] for event in of_kind(run.events, "finished")] == ["unclear", "done"]
    assert result.state["apples"] == 20


async def test_a_run_that_stays_gives_each_order_its_own_budget():
    async with running(stay=True, max_turns=3) as run:
        for number, count in enumerate([3, 9, 3], 1):
            run.controls.order(goals=[gather(count)])
            await until(lambda: len(of_kind(run.events, "finished")) == number)  # noqa: B023
    assert [event.data["status"] for event in of_kind(run.events, "finished")] == ["done", "limit", "done"]
    assert run.task.result().actions == 9


async def test_stop_does_not_wait_for_a_slow_model():
    model = ScriptedModel(lambda request: asyncio.Event().wait())
    async with running(goals=gather(1), planner=model, no_playbook=True) as run:
        await until(lambda: model.requests)
    assert run.task.result().status == "stopped"


def test_the_game_is_told_to_halt_when_the_run_ends(tmp_path):
    pack = changed_pack(tmp_path, ('load = "load"', 'on_stop = { tool = "say", arguments = { text = "halt" } }'))
    play(pack=pack, goals=gather(9), max_turns=2)
    assert orchard.world().said == [["ann", "halt"], ["bob", "halt"]]
