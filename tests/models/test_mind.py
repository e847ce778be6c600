import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from hireling.errors import ModelError
from hireling.models import Image, InvalidReply, Message, Reply, Request, ScriptedModel, ToolCall, ToolSpec, Unavailable
from hireling.models.replies import Fault, read_json
from hireling.models.transcript import restore
from hireling.runtime.budget import LimitReached

pytestmark = pytest.mark.anyio
HELLO = [Message("user", "How many?")]
TOOLS = [ToolSpec("dig", "Dig a hole.", {"type": "object"})]


class Count(BaseModel):
    count: int


@pytest.mark.parametrize(
    "text",
    [
        '{"count": 3}',
        'For {this}:\n```json\n{"count": 3}\n```\nDone.',
        'Here it is: {"count": 3}. Anything else?',
        '<think>Is it {"count": 2}?</think>{"count": 3}',
        'Is it {"count": 2}?</think>\n{"count": 3}',
    ],
)
async def test_json_is_found_amid_remarks_and_thoughts(start, text):
    assert await start(ScriptedModel([text])).mind.ask("count", HELLO, Count) == Count(count=3)


@pytest.mark.parametrize(
    ("bad", "explanation"),
    [
        ("", "was empty"),
        ('<think>{"count": 2}</think>', "nothing after </think>"),
        ('<think>{"count": 2}', "nothing after </think>"),
        (Reply('{"count": 2}', cut_off=True), "cut off"),
        ("two", "not JSON"),
        ('{"count": NaN}', "not JSON"),
        (r'{"count": 2, "why": "\ud83d"}', "not JSON"),
        ('{"count": "many"}', "count: Input should be a valid integer"),
        ({"count": -1}, "Too few"),
    ],
)
async def test_an_unusable_reply_is_explained_and_asked_again(start, bad, explanation):
    model = ScriptedModel([bad, {"count": 3}])
    answer = await start(model).mind.ask("count", HELLO, Count, check=lambda it: "Too few." if it.count < 0 else None)
    assert answer.count == 3
    assert explanation in model.requests[1].messages[-1].text


async def test_asking_again_is_bounded(start):
    run = start(ScriptedModel(lambda request: ""))
    with pytest.raises(InvalidReply, match=r"in 3 tries.*empty"):
        await run.mind.ask("count", HELLO, Count)
    assert run.budget.usage.model_calls == 3


@pytest.mark.parametrize(("capable", "limit"), [(True, None), (False, 50)])
async def test_a_capable_model_that_was_cut_off_gets_room_to_think(start, capable, limit):
    model = ScriptedModel([Reply("<think>Well", cut_off=True), "Three."], capable=capable)
    assert await start(model).mind.write("count", HELLO, max_tokens=50) == "Three."
    assert [request.max_tokens for request in model.requests] == [50, limit]


async def test_a_narrowed_schema_is_sent_and_enforced(start):
    schema = {"type": "object", "properties": {"count": {"enum": [3]}}}
    model = ScriptedModel([{"count": 2}, {"count": 3}] * 2)
    mind = start(model).mind
    assert await mind.ask("count", HELLO, Count, schema=schema) == Count(count=3)
    assert await mind.ask("count", HELLO, schema) == {"count": 3}
    assert [request.schema for request in model.requests] == [schema] * 4


async def test_only_an_offered_tool_can_be_called(start):
    model = ScriptedModel(["I would dig.", ToolCall("stop_run"), ToolCall("dig", {"x": 1})])
    call = await start(model).mind.call("turn", HELLO, TOOLS)
    assert (call.name, call.arguments) == ("dig", {"x": 1})
    *_, wrong, objection = model.requests[2].messages
    assert objection.tool_call_id == wrong.tool_call.id != call.id
    assert "no tool 'stop_run'" in objection.text


async def test_a_choice_is_one_of_the_options_and_is_not_retried(start):
    run = start(ScriptedModel([{"choice": "rest"}, {"choice": "fly"}, Unavailable("Busy.")]))
    options = {"dig": "Dig a hole", "rest": "Do nothing"}
    assert await run.mind.choose("select", HELLO, options) == "rest"
    with pytest.raises(InvalidReply, match="fly"):
        await run.mind.choose("select", HELLO, options)
    with pytest.raises(Unavailable):
        await run.mind.choose("select", HELLO, options)
    assert run.budget.usage.model_calls == 3


async def test_retries_cannot_flood_past_the_limit_on_calls(start, pauses):
    model = ScriptedModel(lambda request: Unavailable("Busy."))
    with pytest.raises(LimitReached):
        await start(model, calls=2).mind.complete(Request("count", HELLO))
    assert len(model.requests) == 2


async def test_spending_stops_at_its_limit(start):
    model = ScriptedModel(lambda request: "no JSON", cost=0.6)
    with pytest.raises(LimitReached):
        await start(model, cost=1).mind.ask("count", HELLO, Count)
    assert len(model.requests) == 2


async def test_declared_latency_passes_on_the_game_clock_and_calls_overlap(start):
    run = start(ScriptedModel(lambda request: "Three.", latency=75))
    await asyncio.gather(*(run.clock.spawn(run.mind.write("count", HELLO)) for _ in range(3)))
    assert run.clock.now() == 75


async def test_a_cancelled_request_is_journalled(start):
    asked = asyncio.Event()

    async def hang(request):
        asked.set()
        await asyncio.Event().wait()

    run = start(ScriptedModel(hang))
    task = asyncio.create_task(run.mind.write("count", HELLO))
    await asked.wait()
    task.cancel()
    await asyncio.wait([task])
    assert [event.data["error"] for event in run.events()] == ["Cancelled."]


async def test_the_journal_keeps_a_repeated_message_once_and_restores_it(start):
    run = start(ScriptedModel(lambda request: Reply("Yes.", input_tokens=7, output_tokens=2)))
    guide = Message("system", "A long guide. " * 500)
    for turn in range(20):
        view = Message("user", f"Turn {turn}", (Image("image/png", "A" * 9000),))
        await run.mind.write("turn", [guide, view], worker="ada")
    events = run.events()
    assert len(json.dumps([event.data for event in events])) < 2 * len(guide.text)
    last = list(restore(events))[-1]
    assert [message["text"] for message in last.data["messages"]] == [guide.text, "Turn 19"]
    assert (last.worker, last.data["reply"], run.budget.usage.input_tokens) == ("ada", "Yes.", 140)


async def test_a_script_by_purpose_says_what_it_lacks():
    model = ScriptedModel({"plan": [Count(count=1)], "review": lambda request: request.messages[0].text})
    assert (await model.complete(Request("review", HELLO))).text == "How many?"
    assert (await model.complete(Request("plan", HELLO))).text == '{"count":1}'
    with pytest.raises(ModelError, match="no reply left for 'plan'"):
        await model.complete(Request("plan", HELLO))
    with pytest.raises(ModelError, match="Did you mean 'plan'"):
        await model.complete(Request("plans", HELLO))


TRICKY = st.lists(st.sampled_from(["{", "}", '"', "```json\n", "<think>", "</think>", "[", "1", ":", "あ"])).map(
    "".join
)


@given(st.dictionaries(TRICKY, TRICKY), st.sampled_from(["{}", "```json\n{}\n```", "<think>Hm.</think>{}"]))
def test_any_object_survives_its_wrapping(data, wrapping):
    assert read_json(Reply(wrapping.format(json.dumps(data)))) == data


@given(TRICKY)
def test_any_text_is_data_or_a_fault(text):
    try:
        assert json.dumps(read_json(Reply(text)))
    except Fault as fault:
        assert str(fault).startswith("The reply")
