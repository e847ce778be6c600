import json
import os
import subprocess
import sys

import pytest
from crafter.constants import achievements, collect, make, place
from hypothesis import given
from hypothesis import strategies as st

import hireling
from hireling.models import ScriptedModel
from hireling.planning.orders import read_order
from hireling.planning.plan import Plan
from hireling.runtime.packs import find_pack
from tests.support.runs import journalled

PACK = find_pack("crafter")


@pytest.fixture(scope="module")
def book():
    """The playbook as plain Python, for the parts that need no game."""
    names = {"Bot": object, "Any": object}
    for source in PACK.playbook.values():
        exec(source, names)
    return names


def crew(**changes):
    return {"why": "start", "running": [], "memory": {}, "note": None, **changes}


def test_the_recipes_are_the_games_own(book):
    assert book["TOOLS"] == {tool: recipe["uses"] for tool, recipe in make.items()}
    assert book["PLACED"] == {thing: recipe["uses"] for thing, recipe in place.items()}
    assert all(book["_stations"](tool) == recipe["nearby"] for tool, recipe in make.items())
    for item in ("stone", "coal", "iron", "diamond"):
        assert [book["PICKAXES"][book["SOURCES"][item]]] == list(collect[item]["require"])
    assert sorted(deed for row in book["AGENDA"] for deed in row) == sorted(achievements)


@given(
    carried=st.dictionaries(st.sampled_from(["wood", "stone", "coal", "iron", "sapling", *make]), st.integers(1, 9)),
    unlocked=st.sets(st.sampled_from(achievements), max_size=21),
)
def test_no_step_comes_before_what_it_needs(book, carried, unlocked):
    state = {"steps": 0, "inventory": carried, "tally": dict.fromkeys(unlocked, 1)}
    steps = Plan.model_validate(book["unlock_everything"]([], state, crew())).steps
    have = dict.fromkeys(["wood", "stone", "coal", "iron", "diamond", "sapling", *make], 0) | carried
    for step in steps:
        skill, arguments = step.candidates[0].skill, step.candidates[0].arguments
        uses = {"sapling": 1} if skill == "sow" else {}
        if skill == "collect":
            item = arguments["item"]
            assert all(have[tool] for tool in collect.get(item, {"require": []})["require"])
            have[item] = int(step.done.split()[-1]) if step.done.startswith("inventory") else have[item] + 1
        elif skill == "craft":
            uses = make[arguments["tool"]]["uses"]
            have[arguments["tool"]] += 1
        elif skill == "place":
            uses = place[arguments["thing"]]["uses"]
        have |= {item: have[item] - count for item, count in uses.items()}
        assert min(have.values()) >= 0
    assert steps


def test_what_stalls_is_put_off(book):
    state = {"steps": 900, "inventory": {"iron_pickaxe": 1}, "tally": dict.fromkeys(achievements, 1)}
    del state["tally"]["collect_diamond"], state["tally"]["wake_up"]
    first = book["unlock_everything"]([], state, crew())
    assert [step["title"] for step in first["steps"]] == ["Collect diamond", "Wake up"]
    assert book["unlock_everything"]([], state, crew(why="review", running=first["steps"][:1]))["keep"]
    second = book["unlock_everything"]([], state, crew(why="stall", running=first["steps"][:1], note=first["note"]))
    assert [step["title"] for step in second["steps"]] == ["Wake up", "Collect diamond"]


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("order", "goals"),
    [
        ("Unlock every achievement", ["unlock_all"]),
        ("make an iron pickaxe", ["make tool=iron_pickaxe count=1"]),
        ("Collect 5 wood and place a table", ["collect item=wood count=5", "place thing=table count=1"]),
        ("collect wood until you have 6", ["carry item=wood count=6"]),
        ("plant a sapling", ["place thing=plant count=1"]),
        ("kill a cow", ["eat food=cow count=1"]),
        ("survive for 500 steps", ["survive count=500"]),
        ("実績を全部解除して", ["unlock_all"]),
        ("木の剣を作って", ["make tool=wood_sword count=1"]),
        ("ゾンビを2体倒して", ["defeat foe=zombie count=2"]),
        ("水を飲んで", ["drink"]),
        ("make a pickaxe", []),
        ("make a diamond sword", []),
    ],
)
async def test_orders(order, goals):
    reading = await read_order(order, goals=PACK.goals, vocabulary=PACK.vocabulary, mind=None, names=[])
    assert [str(goal) for goal in reading.goals] == goals
    assert bool(reading.question) == (not goals)


def test_an_order_is_carried_out_and_a_filmed_run_in_another_process_is_the_same(tmp_path):
    result = hireling.play("crafter", "make an iron pickaxe", seed=2, model="none")
    assert (result.status, result.state["inventory"]["iron_pickaxe"]) == ("done", 1)
    assert result.decided_by["rule"] == result.actions == result.state["steps"]

    command = ["play", "crafter", "make an iron pickaxe", "--seed=2", "--model=none", "--json", "--gif=run.gif"]
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    other = subprocess.run([sys.executable, "-m", "hireling", *command], cwd=tmp_path, env=environment, stdout=-1)
    runs = [result.run_id, json.loads(other.stdout)["run_id"]]
    ours, theirs = ([(event.time, event.data) for event in journalled(run, "action", "change")] for run in runs)
    assert ours == theirs
    assert (tmp_path / "run.gif").read_bytes().startswith(b"GIF89a")


def test_voyager_explores_with_the_playbooks_skills_and_its_own():
    written = '''```python
def arm(bot: Bot) -> None:
    """Make a wooden sword."""
    craft(bot, "wood_sword")

arm(bot)
```'''
    tasks = [
        {"task": {"text": "Collect 3 wood", "done": "inventory.wood >= 3", "call": "collect(bot, 'wood', 3)"}},
        {"task": {"text": "Make a sword", "done": "inventory.wood_sword >= 1"}},
        {"finished": "that will do"},
    ]
    model = ScriptedModel({"task": tasks, "write": [written], "review": [{"reason": "fine", "passed": True}]})
    result = hireling.play("crafter", agent="voyager", seed=2, model=model)
    assert result.status == "claimed"
    assert {"collect_wood", "place_table", "make_wood_sword"} <= set(result.state["achievements"])
    assert ("arm", "kept") in [(event.data["name"], event.data["verdict"]) for event in journalled("last", "code")]
