"""The pack's method and skills, played through the runtime with no model."""

import asyncio
import os
import subprocess
import sys

import pytest

import hireling
from hireling.api import Options, Run
from hireling.games.workshop import server
from hireling.games.workshop.rules import Rules, load_rules
from hireling.runtime.link import Link, Lost

AXES = "make item=stone_axe count=3"


def play(*goals, **options):
    return hireling.play("workshop", goals=goals, model="none", **options)


def watched(*goals, **options):
    run, events = Run(Options.of(game="workshop", goals=goals, model="none", **options)), []
    run.listeners.append(events.append)
    return run, events


def gained(result, table="stock"):
    return {
        name: n - result.start[table][name] for name, n in result.state[table].items() if n > result.start[table][name]
    }


def mishaps(events):
    return [e.data for e in events if e.kind in ("response", "outcome") and e.data["status"] in ("failed", "rejected")]


def containers(world):
    return [each for each in world.town.structures if each.kind == "container"]


@pytest.fixture
def arrange(monkeypatch):
    """Takes a function that alters each new world."""
    new_world = server.new_world

    def use(change):
        def altered(*args):
            change(world := new_world(*args))
            return world

        monkeypatch.setattr(server, "new_world", altered)

    return use


@pytest.fixture
def change_rules(monkeypatch):
    def use(table, **entries):
        rules = load_rules().model_dump()
        rules[table] |= entries
        monkeypatch.setattr(server, "load_rules", lambda _: Rules.model_validate(rules))

    return use


def test_the_default_order_makes_exactly_three_axes():
    result = hireling.play("workshop", model="none")
    assert (result.status, gained(result), result.planned_by) == ("done", {"stone_axe": 3}, ["rule"])


@pytest.mark.parametrize(("scenario", "workers"), [("bare", 1), ("bare", 16), ("no-trees", 4), ("alone", 4)])
def test_the_crew_gets_whatever_the_town_lacks_without_getting_in_its_own_way(scenario, workers):
    run, events = watched(AXES, "make item=copper_spear", scenario=scenario, workers=workers, seed=3)
    result = asyncio.run(run.play())
    assert (result.status, gained(result), mishaps(events)) == ("done", {"stone_axe": 3, "copper_spear": 1}, [])


def test_a_changed_recipe_needs_no_other_change(change_rules):
    change_rules("recipes", stone_axe={"station": "furnace", "needs": {"coal": 12, "torch": 1}})
    result = play("make item=stone_axe")
    assert (result.status, gained(result)) == ("done", {"stone_axe": 1})


def test_goals_hold_together_though_one_uses_up_what_another_asks_for():
    result = play("make item=plank", "reach item=wood count=7", "build building=workbench", "summon count=2")
    assert result.status == "done"
    assert gained(result) == {"plank": 1, "wood": 5}
    assert (gained(result, "buildings"), len(result.state["helpers"])) == ({"workbench": 1}, 6)


def test_totals_count_what_is_already_there():
    result = play("build_up_to building=mine count=5", "summon_up_to count=5")
    assert (result.status, result.state["buildings"]["mine"], len(result.state["helpers"])) == ("done", 5, 5)


def test_one_helper_is_enough_to_ensure_one():
    assert len(play("ensure_helper", scenario="alone").state["helpers"]) == 1


def test_a_small_errand_builds_nothing():
    result = play("make item=wood count=2", scenario="bare")
    assert (gained(result), gained(result, "buildings")) == ({"wood": 2}, {})


def test_a_big_job_builds_more_benches_and_a_crew_pays():
    result = play("make item=stone_plate count=20", workers=8)
    assert gained(result) == {"stone_plate": 20}
    assert gained(result, "buildings")["workbench"] >= 2
    assert result.game_seconds < 20 * 23 / 2  # what the two benches of the camp would need


def test_stock_that_is_spread_out_is_brought_into_one_container(arrange):
    arrange(lambda world: [box.add("coal", 4) for box in containers(world)])
    result = play("find_container item=coal count=11")
    assert (result.status, gained(result)) == ("done", {})


def test_a_farm_outlives_its_first_seeds_and_its_wood_is_stored():
    result = play("farm_trees", scenario="no-trees", workers=2, max_game_time=330)
    assert result.status == "limit"
    assert sum(each["goods"].get("wood", 0) for each in result.state["structures"]) > 6 * 3


def test_full_containers_and_full_hands_are_mended(arrange):
    def clutter(world):
        for box in containers(world):
            box.goods = {"coal": 100}
        world.town.helpers[0].hold("iron_ore", 10)

    arrange(clutter)
    result = play("make item=plank count=2", workers=1)
    assert (result.status, gained(result), gained(result, "buildings")) == ("done", {"plank": 2}, {"container": 1})


def test_leftovers_on_benches_are_used_or_cleared(arrange):
    def litter(world):
        first, second = (each for each in world.town.structures if each.kind == "workbench")
        first.goods, second.goods = {"stone_axe": 1}, {"coal": 1}

    arrange(litter)
    run, events = watched("make item=stone_axe count=2")
    assert gained(asyncio.run(run.play()))["stone_axe"] == 2
    assert [e.data["tool"] for e in events if e.kind == "action"].count("craft") == 1


@pytest.mark.parametrize("moment", [2, 7, 13])
def test_a_resumed_run_makes_no_more_than_was_ordered(moment):
    stopped = play(AXES, max_game_time=moment)
    result = hireling.resume(stopped.run_id, max_game_time=500)
    assert (stopped.status, result.status, gained(result)["stone_axe"]) == ("limit", "done", 3)


def test_one_helper_can_carry_out_an_order_beside_the_others():
    async def scene():
        run, events = watched("make item=stone_plate count=8")

        def interrupt(event):
            if event.kind == "command" and not any(e.kind == "command" for e in events[:-1]):
                run.controls.order("Aki, make a torch")

        run.listeners.append(interrupt)
        return await run.play(), events

    result, events = asyncio.run(scene())
    crafts = [
        (e.worker, e.data["arguments"]["item"]) for e in events if e.kind == "action" and e.data["tool"] == "craft"
    ]
    assert [e.data["status"] for e in events if e.kind == "finished"] == ["done", "done"]
    assert [worker for worker, item in crafts if item == "torch"] == ["Aki"]
    assert gained(result)["stone_plate"] == 8


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("build building=mine count=20", "ground for 15 mine"),
        ("summon count=30", "32 helpers at most"),
        ("find_container item=wood count=50", "no container holds 50 wood"),
    ],
)
def test_an_impossible_goal_fails_at_once_with_its_cause(goal, cause):
    result = play(goal)
    assert (result.status, result.actions) == ("failed", 0)
    assert cause in result.reason


def test_more_than_the_town_can_store_is_refused():
    goals = [f"make item={item} count=1000" for item in load_rules().recipes]
    assert "goods at most" in play(*goals, max_turns=1).reason


def test_wood_cannot_be_had_without_trees_or_seeds(arrange):
    arrange(lambda world: world.town.piles.clear())
    assert "no seed" in play(AXES, scenario="no-trees").reason


def test_rules_that_go_in_a_circle_are_named(change_rules):
    change_rules("recipes", torch={"station": "workbench", "needs": {"torch": 1}})
    assert "torch leads back to itself" in play("make item=torch").reason
    change_rules("buildings", workbench={"needs": {"plank": 1}, "seconds": 1, "ground": "_"})
    assert "waits for another: build 1 workbench" in play("make item=plank", scenario="bare").reason


@pytest.mark.parametrize("arrives", [True, False])
def test_a_lost_message_is_settled_for_every_kind_of_action(monkeypatch, arrange, arrives):
    tools = ["summon", "lay_out", "take", "put", "plant", "fell", "mine", "build", "craft"]
    waiting, call = list(tools), Link.call

    async def lossy(link, tool, *args):
        if tool not in waiting:
            return await call(link, tool, *args)
        waiting.remove(tool)
        if arrives:
            await call(link, tool, *args)
        raise Lost("no reply")

    monkeypatch.setattr(Link, "call", lossy)
    run, events = watched("make item=torch", "build building=container", "summon", scenario="no-trees", workers=2)
    result = asyncio.run(run.play())
    assert (result.status, gained(result)["torch"], gained(result, "buildings")) == ("done", 1, {"container": 1})
    settled = [e.data["status"] for e in events if e.kind == "outcome" and "settled_by" in e.data]
    assert settled == ["confirmed" if arrives else "rejected"] * len(tools)


def test_one_seed_gives_the_same_run_in_two_processes():
    script = (
        "import asyncio; from hireling.api import Options, Run\n"
        "run = Run(Options.of(game='workshop', model='none', scenario='bare', seed=5))\n"
        "run.listeners.append(lambda e: e.kind in ('plan', 'action', 'change') and print(e.time, e.worker, e.data))\n"
        "print(asyncio.run(run.play()).status)"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": salt}, text=True)
        for salt in "12"
    )
    assert first == second
    assert first.endswith("done\n")
