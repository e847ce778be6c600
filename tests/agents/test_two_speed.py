"""The strategy loop and a person's controls, on the realm, with scripted planners."""

import asyncio

import pytest

from hireling.models import ScriptedModel
from tests.support.realm import CAST, Game, in_dojo, training

pytestmark = pytest.mark.anyio
KEEP = {"keep": True}
WALK = {
    "id": "walk",
    "done": "place == 'dojo'",
    "candidates": [{"skill": "walk_leg", "arguments": {"place": "dojo"}, "repeat": True}],
}


def planned(plans, seconds, *, latency=0.0, arrange=in_dojo, **options):
    planner = ScriptedModel(plans, latency=latency)
    return Game(model=planner, no_playbook=True, max_game_time=seconds, arrange=arrange, **options), planner


def times(events):
    return [event.time for event in events]


async def test_the_planner_sees_the_goal_the_state_the_guide_the_tools_and_the_last_results():
    lost = {"steps": [{"id": "far", "candidates": [{"tool": "move", "arguments": {"x": 88, "y": 11}}]}]}
    game, planner = planned([lost, training()], 10)
    await game.play()
    prompt = "\n".join(message.text for message in planner.requests[1].messages)
    for part in ("Raise ninjitsu to 60", '"ninjitsu":52.7', "Fists do them no harm", '"area":[89,11,100,21]'):
        assert part in prompt
    assert '"enum":["mirror_image","shadowjump"]' in prompt
    assert "Nobody can stand on 88, 11" in prompt


async def test_dispatched_is_not_success():
    hopeless = {"steps": [{"id": "jump", "candidates": [{"tool": "cast", "arguments": {"spell": "shadowjump"}}]}]}
    game, _ = planned([hopeless, training()], 10)
    await game.play()
    refused, cast, *_ = game.of("outcome")
    assert refused.data["result"]["status"] == "dispatched"
    assert (refused.data["status"], refused.data["message"]) == ("rejected", "cast: You must be hidden for shadowjump.")
    assert cast.data["status"] == "confirmed"  # although the refusal is still in the game's journal
    assert [plan.data["why"] for plan in game.of("plan")] == ["start", "failure"]


@pytest.mark.parametrize(
    ("plan", "fault"),
    [
        (training({"tool": "teleport"}), "teleport is not an allowed tool"),
        (training({"tool": "cast", "arguments": {"spell": "fireball"}}), "'fireball' is not one of"),
        (training(CAST | {"when": "manna > 10"}), "Did you mean 'mana'"),
        (training({"tool": "buy", "arguments": {"item": "sword", "count": 1}, "repeat": True}), "cannot have repeat"),
        (training({"tool": "withdraw", "arguments": {"count": 1}, "repeat": True}), "cannot have repeat"),
        (training(lasts=601), "600"),
    ],
)
async def test_a_faulty_plan_goes_back_to_the_planner_and_none_of_it_is_done(plan, fault):
    game, planner = planned([plan, training()], 3)
    await game.play()
    assert fault in planner.requests[1].messages[-1].text
    assert len(game.of("plan")) == 1
    assert {action.data["tool"] for action in game.of("action")} == {"cast"}


async def test_stages_follow_each_other_and_a_failed_one_drops_the_rest():
    astray = {"id": "astray", "candidates": [{"skill": "walk_to", "arguments": {"place": "moon"}}]}
    stages = training()["steps"]
    game, _ = planned([{"steps": [astray, *stages]}, {"steps": [WALK, *stages]}], 50, latency=5, arrange=None)
    await game.play()
    assert [command.data["step"] for command in game.of("command")] == ["astray", "walk", "train"]


async def test_a_review_renews_a_plan_that_works_without_a_model_call():
    game, planner = planned([training(lasts=600)], 370)
    await game.play()
    assert [(plan.time, plan.data["by"]) for plan in game.of("plan")] == [(0, "model"), (180, "rule"), (360, "rule")]
    assert len(planner.requests) == 1


async def test_the_worker_goes_on_while_the_planner_reviews():
    game, planner = planned([training(), KEEP], 335, latency=75, always_review=True)
    await game.play()
    assert (times(game.of("plan")), len(planner.requests)) == ([75, 330], 2)
    assert len([moment for moment in times(game.of("action", tool="cast")) if 255 < moment < 330]) >= 5


async def test_an_expired_plan_is_not_acted_on_but_reflexes_are():
    def wound(game, event):
        if 70 < event.time < 72:
            game.world.hero.hits = 40.0

    game, _ = planned([training(lasts=20), KEEP], 100, latency=40, always_review=True, react=wound)
    await game.play()
    assert times(game.of("plan")) == [40, 92]
    actions = [action.data["tool"] for action in game.of("action") if 60 <= action.time < 92]
    assert set(actions) == {"bandage"}
    assert game.of("action", tool="cast")[-1].time >= 92


async def test_a_stall_is_put_to_the_planner():
    def stick(world):
        in_dojo(world)
        world.ceilings["mirror_image"] = 50.0

    game, planner = planned([training(), {"failure": "nothing teaches"}], 600, arrange=stick)
    result = (await game.play()).result
    assert (result.status, result.reason, result.game_seconds) == ("failed", "nothing teaches", 120)
    assert "because of: stall" in planner.requests[1].messages[-1].text


async def test_a_person_takes_control_acts_and_hands_it_back():
    paused = asyncio.Event()

    def pause_on_the_road(game, event):
        if event.kind == "outcome" and not paused.is_set():
            paused.set()
            game.run.controls.pause()

    game = Game("go place=dojo", react=pause_on_the_road)
    playing = asyncio.create_task(game.play())
    await paused.wait()
    while not game.world.tally.requests["halt"]:
        await asyncio.sleep(0.01)
    await game.run.stage.clock.sleep(30)
    hero = game.world.hero
    assert (await game.run.controls.act("move", {"x": hero.tile.x, "y": hero.tile.y + 1})).ok
    assert hero.tile.x < 15  # the walk in hand was halted
    game.run.controls.proceed()
    await playing
    pause, proceed = game.of("control")
    assert [action.data["by"] for action in game.of("action") if pause.seq < action.seq < proceed.seq] == ["person"]
    assert game.result.status == "done"


async def test_a_new_goal_ends_the_old_plan_even_while_it_is_reviewed():
    bank = {"steps": [{"id": "bank", "candidates": [{"skill": "walk_to", "arguments": {"place": "bank"}}]}]}

    def interrupt(game, event):
        if event.kind == "outcome" and event.time > 85 and len(game.of("order")) == 1:
            game.run.controls.order(goals=("go place=bank",))

    game, _ = planned([training(lasts=60), training(), bank], 300, latency=40, always_review=True, react=interrupt)
    await game.play()
    order = game.of("order")[1]
    assert [call.data.get("error") for call in game.of("model")] == [None, "Cancelled.", None]
    assert {action.data["tool"] for action in game.of("action") if action.seq > order.seq} == {"move", "open_door"}
    assert (game.result.status, game.result.state["place"]) == ("done", "bank")
