import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.orders import DATA, lines, read, verdict
from hireling.errors import UsageError
from hireling.planning.orders import is_stop, read_order
from hireling.runtime.pack import PackFile

pytestmark = pytest.mark.anyio


async def goals_of(game, order):
    reading = await read(game, order)
    return "; ".join(" ".join([goal.name, *map(str, goal.arguments.values())]) for goal in reading.goals)


@pytest.mark.parametrize("name", ["basic", "first", "second", "third", "fourth", "fifth", "traps", "rare_words"])
async def test_the_rules_read_the_stored_orders(name):
    allowed = {"right", "asked back"} if name in ("third", "fourth", "fifth", "rare_words") else {"right"}
    results = {
        line["order"]: verdict(line, await read(line["game"], line["order"])) for line in lines(DATA / f"{name}.jsonl")
    }
    assert {order: result for order, result in results.items() if result not in allowed} == {}


@pytest.mark.parametrize(
    ("game", "order", "goals"),
    [
        ("workshop", "I need two more workers", "summon 2"),
        ("workshop", "summon helpers until we have 8", "summon_up_to 8"),
        ("workshop", "make sure we have a helper", "ensure_helper"),
        ("workshop", "we need 3 furnaces in total", "build_up_to furnace 3"),
        ("workshop", "find me a chest that has at least 5 planks in it", "find_container plank 5"),
        ("workshop", "木材が5個入っているコンテナを探して", "find_container wood 5"),
        ("workshop", "keep farming trees until I say stop", "farm_trees"),
        ("workshop", "Keep growing and felling trees", "farm_trees"),
        ("workshop", "I want you to mine 10 stone", "make stone 10"),
        ("workshop", "grammies, make 3 torches", "make torch 3"),
        ("workshop", "smelt 4 copper", "make copper_ingot 4"),
        ("workshop", "mine 4 copper", "make copper_ore 4"),
        ("workshop", "mine some iron and smelt 3 ingots of iron", "make iron_ingot 3"),
        ("workshop", "make sure we have 30 wood and 20 stone", "reach wood 30; reach stone 20"),
        ("workshop", "I'm going to need about 15 planks", "make plank 15"),
        ("workshop", "たいまつは後でいいから、板を4枚作って", "make plank 4"),
        ("workshop", "6 wood for 2 axes", "make wood 6"),
        ("workshop", "make 3 axes of stone, winter is coming", "make stone_axe 3"),
        ("workshop", "don't stop mining before we have 28 stone", "reach stone 28"),
        ("realm", "move 100 gold from my bag to the bank", "deposit 100"),
        ("realm", "move 100 gold from the bank into my bag", "withdraw 100"),
        ("realm", "I want to be sneaky, get my hiding raised to 40 then stop", "train hiding 40"),
        ("realm", "忍術を55まで上げたいんだけど", "train ninjitsu 55"),
        ("realm", "im broke lol withdraw 90g 💰", "withdraw 90"),
        ("realm", "go to the bank and withdraw 100 gold", "withdraw 100"),
        ("realm", "go to the shop to buy 10 bandages", "buy bandage 10"),
        ("realm", "hit the bank for 300 gold", "withdraw 300"),
        ("realm", "buy 10 bandages then head to the dojo", "buy bandage 10; go dojo"),
        ("realm", "put 50 gold in the bank", "deposit 50"),
        ("realm", "bank everything", "deposit_all"),
        ("realm", "buy a sword and equip it", "buy sword 1; equip sword"),
        ("realm", "raise swords to 65", "train swords 65"),
        ("realm", "I need 2 swords", "buy sword 2"),
        ("realm", "raise hiding and meditation to 55", "train hiding 55; train meditation 55"),
        ("realm", "モンスターを3体倒して", "hunt 3"),
    ],
)
async def test_kinds_of_order(game, order, goals):
    assert await goals_of(game, order) == goals


@pytest.mark.parametrize(
    ("order", "asks", "open_ended"),
    [
        ("build a castle", 'I did not understand "build a castle". This game knows: make (wood,', True),
        ("お城を建てて", "このゲームでできること: 作る (木材、", True),
        ("make 5 planks but don't cut any trees", "I cannot keep to the condition", True),
        ("make a couple of ingots", "copper ingot, iron ingot?", False),
        ("make planks", "What number", False),
        ("have 20 planks ready", 'Say "more" or "in total"', False),
        ("craft -2 planks", "from 1 to 1000", False),
        ("don't craft any stone axes", "what not to do", False),
        ("make 3 axes. never mind", "takes the order back", False),
        ("how many planks do we have?", "a question", False),
        ("hello there", "nothing to do", False),
        ("asdfgh", "This game knows", False),
    ],
)
async def test_asking_back(order, asks, open_ended):
    reading = await read("workshop", order)
    assert (reading.goals, reading.open_ended) == ([], open_ended)
    assert asks in reading.question


@pytest.mark.parametrize(
    ("order", "addressee"),
    [
        ("Aki, make 3 torches", "Aki"),
        ("tell bruno to make 3 torches", "Bruno"),
        ("Akiさん、たいまつを3本作って", "Aki"),
        ("make 3 torches for Aki", None),
        ("Aki and Bruno, make 3 torches", None),
    ],
)
async def test_a_worker_can_be_addressed(order, addressee):
    reading = await read("workshop", order, names=["Aki", "Bruno"])
    assert ([str(goal) for goal in reading.goals], reading.addressee) == (["make item=torch count=3"], addressee)


@pytest.mark.parametrize(("order", "cause"), [("", "empty"), (" \n　", "empty"), ("a" * 2001, "2,000 at most")])
async def test_an_empty_or_endless_order_is_refused(order, cause):
    with pytest.raises(UsageError, match=cause):
        await read("workshop", order)


@pytest.mark.parametrize(
    "line", ["stop", "STOP!!", "everyone stop now please", "that's enough", "止めて", "ストップ！"]
)
def test_stops(line):
    assert is_stop(line)


@pytest.mark.parametrize("line", ["", "don't stop", "stop at 30", "stop making axes", "it stopped", "止めないで"])
def test_not_stops(line):
    assert not is_stop(line)


async def test_a_pack_with_the_fewest_words_is_understood():
    goals = {"sell": {"parameters": {"fruit": "fruit", "count": "number"}}, "ring_bell": {}}
    settings = {"name": "stall", "connection": {"url": "-"}, "vocabulary": {"fruit": ["cherry", "green_apple"]}}
    pack = PackFile.model_validate(settings | {"goals": goals})
    order = "sell twelve cherries and 2 apples, then ring the bell"
    reading = await read_order(order, goals=pack.goals, vocabulary=pack.vocabulary, mind=None)
    assert list(map(str, reading.goals)) == [
        "sell fruit=cherry count=12",
        "sell fruit=green_apple count=2",
        "ring_bell",
    ]


THINGS = {"planks": "plank", "torches": "torch", "stone axes": "stone_axe", "logs": "wood", "iron bars": "iron_ingot"}
SHOPPING = st.dictionaries(st.sampled_from(list(THINGS)), st.integers(1, 1000), min_size=1)


@given(SHOPPING, st.sampled_from([", ", " and ", ", then "]), st.sampled_from(["{0} {1}", "{1} x{0}"]))
async def test_each_count_stays_with_its_thing(wanted, joint, form):
    order = "make " + joint.join(form.format(count, word) for word, count in wanted.items())
    assert await goals_of("workshop", order) == "; ".join(f"make {THINGS[word]} {n}" for word, n in wanted.items())


@given(SHOPPING, st.sampled_from(["don't make", "never craft", "sell", "throw away", "I made", "why did you make"]))
async def test_what_is_not_asked_for_is_not_made(wanted, opening):
    assert not await goals_of("workshop", f"{opening} " + " and ".join(f"{n} {word}" for word, n in wanted.items()))


PIECES = re.split(" ", "make 3 - , and not to for wood mine each it until ? no ' 木 を て の と から 百 1e9 \n xqzt")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12))
async def test_any_text_gives_goals_or_a_question(pieces):
    reading = await read("workshop", " ".join([*pieces, "."]))
    assert bool(reading.goals) != bool(reading.question)
