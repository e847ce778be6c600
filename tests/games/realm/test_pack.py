"""The pack, played by its default agent. The game's own tally says what happened."""

import pytest

from hireling.games.realm.state import Corpse
from hireling.games.realm.terrain import Tile, floor
from tests.support.realm import Game, in_dojo

pytestmark = pytest.mark.anyio


async def test_the_campaign_goes_through_bank_shop_death_and_back():
    def hasten(world):
        world.haunts_due[:2] = [5.0, 40.0]

    game = await Game("train skill=ninjitsu level=54", scenario="campaign", arrange=hasten).play()
    tally = game.world.tally
    assert game.result.status == "done"
    story = ["withdrew", "bought", "equipped", "killed", "died", "resurrected", "looted"]
    assert sorted(story, key=tally.first_at.__getitem__) == story
    assert set(tally.casts_by_place) == {"dojo"}
    assert game.result.state["weapon"] == "sword"
    assert (game.result.model_calls, game.result.planned_by) == (0, ["rule"])


async def test_a_spell_that_has_stopped_teaching_is_changed():
    def stick(world):
        in_dojo(world)
        world.ceilings["mirror_image"] = 52.8

    game = await Game("train skill=ninjitsu level=53", scenario="plateau", arrange=stick).play()
    assert game.result.status == "done"
    (stall,) = game.of("plan", why="stall")
    assert game.of("action", arguments={"spell": "shadowjump"})[0].seq > stall.seq


async def test_a_long_trip_goes_in_short_legs_through_doors_and_the_moongate():
    game = await Game("go place=wilds", arrange=in_dojo).play()
    events = game.world.tally.events
    assert game.result.status == "done"
    assert (events["gated"], events["door_opened"], events["refused"], game.result.refused) == (1, 1, 0, 0)
    assert len(game.of("action", tool="move")) >= 7


async def test_each_leg_starts_from_where_the_character_really_is():
    def shove(game, event):
        if len(game.of("skill")) == 2 and event.kind == "skill":
            game.world.hero.tile = Tile("isle", 30, 3)

    game = await Game("go place=dojo", react=shove).play()
    assert (game.result.status, game.world.tally.events["gated"]) == ("done", 1)


@pytest.mark.parametrize(
    ("goals", "wanted"),
    [
        ("buy item=bandage count=50", {"backpack": {"gold": 0, "bandage": 55, "sword": 0}, "bank_gold": 950}),
        ("buy_up_to item=bandage count=7", {"backpack": {"gold": 190, "bandage": 7, "sword": 0}}),
        ("withdraw count=100", {"bank_gold": 900}),
        ("withdraw_up_to count=250", {"bank_gold": 950}),
        ("deposit count=30", {"bank_gold": 1030}),
        ("equip item=sword", {"weapon": "sword", "bank_gold": 1000}),
        (["go place=healer", "deposit_all", "buy item=bandage count=2"], {"place": "healer", "bank_gold": 1190}),
    ],
)
async def test_errands_move_exactly_what_was_ordered(goals, wanted):
    result = (await Game(goals).play()).result
    assert result.status == "done"
    assert {key: result.state[key] for key in wanted} == wanted


@pytest.mark.parametrize("skill", ["hiding", "meditation", "healing", "swords"])
async def test_the_other_skills_can_be_trained(skill):
    result = (await Game(f"train_by skill={skill} points=0.3", arrange=in_dojo).play()).result
    assert result.status == "done"
    assert result.state["skills"][skill] == pytest.approx(result.start["skills"][skill] + 0.3)


async def test_a_hunt_begins_with_a_weapon():
    game = await Game("hunt count=1", scenario="campaign").play()
    assert (game.result.status, game.world.tally.events["glanced"]) == ("done", 0)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("withdraw count=5000", "the bank holds only 1000 gold"),
        ("deposit count=201", "the backpack holds only 200 gold"),
        ("buy item=sword count=11", "would cost 1320 gold"),
        ("train skill=ninjitsu level=90", "beyond 87.5"),
        ("hunt count=1", "no monsters"),
    ],
)
async def test_what_cannot_be_done_fails_at_once_with_the_cause(goal, cause):
    result = (await Game(goal).play()).result
    assert (result.status, result.actions) == ("failed", 0)
    assert cause in result.reason


async def test_an_unarmed_character_flees_and_still_recovers_its_corpse():
    def haunt(world):
        in_dojo(world)
        world.haunts_due[0] = 0.0
        world.hero.hits = 20.0
        world.corpses.append(Corpse(floor("dojo")[-1], world.hero.backpack, 840))
        world.hero.backpack = world.hero.backpack - world.hero.backpack

    game = await Game("go place=bank", scenario="campaign", arrange=haunt).play()
    assert game.of("reflex", name="flee")
    assert (game.result.status, game.result.state["deaths"], game.world.tally.events["looted"]) == ("done", 0, 1)
