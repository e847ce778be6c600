"""What sets each turn-by-turn agent apart."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hireling
from hireling.errors import UsageError
from hireling.models import ToolCall
from hireling.planning.turns import Turn
from hireling.planning.turns.room import ROOMY
from hireling.planning.turns.rut import END_AFTER, Rut
from tests.support.runs import journalled
from tests.support.turns import RIGHT, WRONG, action, call, option, said, scripted

BENTO, ONIGIRI = call("buy_item", item="bento"), call("buy_item", item="onigiri")


def play(agent, model, **options):
    return hireling.play("gengo", agent=agent, model=model, scenario="reiwa", max_rate=1e6, **options)


def sent():
    return [ToolCall(event.data["tool"], event.data["arguments"]) for event in journalled("last", "action")]


def guesses(count):
    return [call("guess_era", kanji="平成", reading="あ" * (number + 1)) for number in range(count)]


def test_single_sees_six_turns_and_what_it_looked_up():
    model = scripted("single", [call("inspect_shop"), *guesses(8), RIGHT])
    play("single", model)
    prompt = model.requests[-1].messages[-1].text
    assert [f"reading='{'あ' * length}'" in prompt for length in range(1, 9)] == [False] * 2 + [True] * 6
    assert "A boxed lunch" in prompt


def test_memory_plays_the_best_option_that_is_not_known_to_be_wrong():
    options = [option(BENTO, 9, 8), option(WRONG, 7, 1), option(ONIGIRI, 4, 0)]
    play("memory", scripted("memory", [{"options": options}, {"options": options}, RIGHT]))
    assert sent() == [WRONG, ONIGIRI, RIGHT]


def test_memory_marks_a_miss_itself_and_keeps_it_through_a_resume():
    notes = [{"kind": "candidate", "text": text, "status": "likely"} for text in ("平成 (へいせい)", "平成 (ひらなり)")]
    first = scripted("memory", [{"notes": notes, "options": [option(WRONG)]}])
    assert play("memory", first, max_turns=1).status == "limit"
    model = scripted("memory", [{"notes": notes, "options": [option(WRONG)]}, RIGHT])
    result = hireling.resume("last", model=model, max_turns=5)
    assert (result.status, result.refused, sent()) == ("done", 1, [WRONG, RIGHT])
    for request in model.requests:
        assert "(wrong): 平成 (へいせい)" in said(request)
        assert "(likely): 平成 (ひらなり)" in said(request)
    assert "has been tried, and was wrong" in said(model.requests[-1])


def test_memory_is_bounded_and_can_forget():
    notes = [{"kind": "fact", "text": f"<{number}> {'x' * 5000}"} for number in range(1, 101)]
    lines = [{"notes": notes, "options": [option(WRONG)]}, {"forget": [100], "options": [option(RIGHT)]}]
    play("memory", scripted("memory", lines))
    before, after = (event.data["memory"]["facts"] for event in journalled("last", "thought"))
    assert (len(before), before[-1][:5], after) == (ROOMY.notes, "<100>", before[:-1])
    assert max(map(len, before)) <= 400


def test_tools_answers_every_call_in_its_window():
    model = scripted("tools", [*guesses(16), *[call("buy_item", item="onigiri"), *guesses(2)] * 6, RIGHT])
    assert play("tools", model).status == "done"
    for request in model.requests:
        window = request.messages[2:-1]
        assert [m.tool_call.id for m in window[::2]] == [m.tool_call_id for m in window[1::2]]
        assert len(window) <= 2 * ROOMY.turns


@pytest.mark.parametrize("asks_first", [True, False])
@pytest.mark.parametrize(
    ("verdict", "then", "bought", "told"),
    [
        ({"verdict": "approve"}, [], [BENTO], "Bought bento"),
        ({"verdict": "reject", "reason": "too dear"}, [], [], "rejects it: too dear"),
        ({"verdict": "revise", "revised": action(ONIGIRI)}, [ONIGIRI], [ONIGIRI], "item='onigiri') instead"),
    ],
)
def test_the_auditor_has_its_word_on_each_purchase_and_guess(asks_first, verdict, then, bought, told):
    asking = [call("audit", action=action(BENTO), reason="hungry")] if asks_first else []
    buying = [BENTO] if not asks_first or verdict["verdict"] == "approve" else []
    audits = [verdict, {"verdict": "approve"}]
    model = scripted("sdk", [*asking, *buying, *then, call("end_day"), RIGHT], audit=audits)
    assert play("sdk", model).status == "done"
    assert sent() == [*bought, call("end_day"), RIGHT]
    assert told in said(model.requests[-2])
    asked = [request for request in model.requests if request.purpose == "audit"]
    assert [request.tools for request in asked] == [(), ()]
    assert ("hungry" in said(asked[0])) == asks_first


def test_an_approval_covers_one_call_once():
    audits = [{"verdict": "approve"}, *[{"verdict": "reject"}] * 2, {"verdict": "approve"}]
    calls = [call("audit", action=action(ONIGIRI)), ONIGIRI, ONIGIRI, BENTO, RIGHT]
    assert play("sdk", scripted("sdk", calls, audit=audits)).refused == 2
    assert sent() == [ONIGIRI, RIGHT]


def test_the_sdk_makes_no_trace():
    import agents

    class Recorder:
        def __getattr__(self, name):
            return lambda *_: traced.append(name)

    traced = []
    agents.set_trace_processors([Recorder()])
    try:
        assert play("sdk", scripted("sdk", [RIGHT])).status == "done"
    finally:
        agents.set_trace_processors([])
    assert traced == []


def test_a_missing_sdk_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "agents", None)
    monkeypatch.delitem(sys.modules, "hireling.agents.sdk", raising=False)
    with pytest.raises(UsageError, match=r"hireling\[sdk\]"):
        play("sdk", scripted("sdk", []))


@given(st.lists(st.integers(0, 9), min_size=1, max_size=10))
def test_any_cycle_of_turns_is_found_to_be_a_stall(cycle):
    rut = Rut()
    for number in range(len(cycle) + END_AFTER):
        place = cycle[number % len(cycle)]
        rut.note(Turn(call("go", to=place), "confirmed", "Done."), f"at {place}")
    assert rut.cause()
    rut.note(Turn(call("go", to=10), "confirmed", "Done."), "at 10")
    assert not rut.cause()
