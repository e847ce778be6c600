import pytest

from benchmarks.orders import mind_of, read
from hireling.models import Prompts, ScriptedModel, open_model
from hireling.planning.orders import prefix

pytestmark = pytest.mark.anyio


async def consult(order, *answers, capable=False):
    model = ScriptedModel([{"meaning": answer} for answer in answers], capable=capable)
    async with mind_of(model) as mind:
        reading = await read("workshop", order, mind)
    assert len(model.requests) == len(answers)
    assert reading.by == ("model" if answers else "rule")
    return [str(goal) for goal in reading.goals], model.requests


async def test_an_order_that_the_rules_cover_needs_no_model():
    assert await consult("Craft 3 stone axes") == (["make item=stone_axe count=3"], [])


async def test_an_unknown_verb_is_read_as_a_known_one():
    goals, (first, second) = await consult("whittle 4 planks", "carve", "carve")
    assert goals == ["make item=plank count=4"]
    assert {"carve", "sell"} <= set(second.schema["properties"]["meaning"]["enum"])
    assert first.messages[:-1] == second.messages[:-1] == prefix(Prompts())


@pytest.mark.parametrize(
    "answers",
    [["sell"], ["whittle"], ["collect"], ["carve", "destroy"], ["smelt", "smelt"], ["make 9 axes", "make 9 axes"]],
    ids=["not the game's", "unknown", "too broad", "not confirmed", "does not fit the thing", "no verb"],
)
async def test_an_answer_is_checked(answers):
    assert (await consult("whittle 4 planks", *answers))[0] == []


@pytest.mark.parametrize(("answer", "goals"), [("small talk", ["make item=torch count=3"]), ("task", [])])
async def test_only_small_talk_is_passed_over(answer, goals):
    assert (await consult("zombies incoming! 3 torches", answer))[0] == goals


@pytest.mark.parametrize(
    "order",
    ["make 3 diamond swords", "make 3 torches and dance", "whittle 4 flutes", "whittle -4 planks", "sell 4 planks"],
)
async def test_the_model_is_not_asked_to_guess(order):
    assert await consult(order, capable=True) == ([], [])


@pytest.mark.parametrize("order", ["make 3 torches, slowpokes", "のろまども、たいまつを3本作って"])
async def test_a_capable_model_is_trusted_with_more(order):
    assert await consult(order) == ([], [])
    assert (await consult(order, "small talk", capable=True))[0] == ["make item=torch count=3"]


@pytest.mark.model
@pytest.mark.timeout(300)
async def test_the_embedded_model_reads_rare_words():
    traps = ["confiscate 3 axes", "plunder 5 coal", "incinerate 10 wood", "peddle 5 planks", "snap 3 planks"]
    orders = {
        "generate 4 torches": ["make item=torch count=4"],
        "sculpt 3 stone plates": ["make item=stone_plate count=3"],
        "zombies incoming!! 3 spears NOW": ["make item=copper_spear count=3"],
    } | {trap: [] for trap in traps}
    async with mind_of(open_model("embedded")) as mind:
        readings = {order: await read("workshop", order, mind) for order in orders}
    assert {reading.by for reading in readings.values()} == {"model"}
    assert {order: list(map(str, reading.goals)) for order, reading in readings.items()} == orders
