"""Plans that a large model wrote from the planner's prompt alone, played again without the playbook's method."""

import pytest

from hireling.models import open_model
from tests.support.jev_server import JevServer
from tests.support.realm import PLANS, Game, escalating_after

pytestmark = pytest.mark.anyio


def replayed(name, **options):
    return Game(model=f"replay:{PLANS / name}.jsonl", **{"no_playbook": True, **options})


async def test_jev_walks_and_casts_on_one_plan_then_escalates_and_gets_another(monkeypatch):
    with JevServer(escalating_after(10, lambda: game)) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        jev = open_model("jev")
        jev.latency = 0.8
        game = replayed("jev", selector=jev, max_game_time=100)
        await game.play()
    first, second = game.of("plan")
    assert [(plan.data["by"], plan.data["why"]) for plan in (first, second)] == [
        ("model", "start"),
        ("model", "escalation"),
    ]
    before = [action.data["tool"] for action in game.of("action") if action.seq < second.seq]
    assert before.count("move") >= 5
    assert before.count("cast") == 10
    assert len(game.of("action", tool="cast")) > 10


async def test_a_model_supplies_the_character_and_brings_it_back_from_death():
    game = await replayed("campaign", scenario="campaign", max_game_time=560).play()
    assert {"withdrew", "bought", "equipped", "killed", "died", "resurrected", "looted"} <= set(game.world.tally.events)
    assert [plan.data["why"] for plan in game.of("plan", by="model")] == ["start", "escalation"]


async def test_a_model_changes_the_spell_on_a_plateau():
    game = await replayed("plateau", scenario="plateau").play()
    assert game.result.status == "done"
    assert [plan.data["why"] for plan in game.of("plan", by="model")] == ["start", "stall"]


async def test_without_any_skill_a_model_lays_out_the_legs_from_the_map():
    game = await replayed("tools_only", no_playbook="all", max_game_time=45).play()
    assert (len(game.of("plan")), game.of("skill")) == (1, [])
    assert set(game.world.tally.casts_by_place) == {"dojo"}
