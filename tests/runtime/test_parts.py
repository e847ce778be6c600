"""The small parts under the gate: conditions, patches, the clock, templates and secrets."""

import asyncio
import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.runtime import conditions, patches
from hireling.runtime.clock import Clock
from hireling.runtime.secrets import Secrets, public_environment
from hireling.runtime.templates import fill

JSON = st.recursive(
    st.none() | st.integers() | st.text("ab", max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
)
FORMULAS = st.recursive(
    st.sampled_from(["a > 0", "b > 0", "c.d == 1"]),
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
)


@given(FORMULAS, st.lists(st.sampled_from([0, 1, None]), min_size=3, max_size=3), st.sampled_from([0, 1]))
def test_an_answer_never_depends_on_what_is_unknown(formula, values, guess):
    def facts(a, b, d):
        return {"a": a, "b": b, "c": {"d": d}}

    whole = conditions.holds(formula, facts(*(guess if value is None else value for value in values)))
    assert whole is not None
    assert conditions.holds(formula, facts(*values)) in (None, whole)


@pytest.mark.parametrize("expression", ["gold == 0", "not gold", "bag.gold < 1", "sum(bag.values()) == 0", "gone != 1"])
def test_unknown_is_neither_zero_nor_false(expression):
    assert conditions.holds(expression, {"gold": None, "bag": {"gold": None}}) is None


def test_a_pack_can_say_what_absence_means_but_not_for_a_table_that_was_not_read():
    absent = {"bag.*": 0}
    assert conditions.holds("bag.gold == 0", conditions.with_absences({"bag": {}}, absent))
    assert conditions.holds("bag.gold == 0", conditions.with_absences({"bag": None}, absent)) is None


@pytest.mark.parametrize(
    "expression",
    ["open('x')", "bag.clear()", "(lambda: 1)()", "__import__('os')", "{**row for row in rows}", "", "a" * 5000],
)
def test_a_condition_can_only_read(expression):
    with pytest.raises(ValueError, match=r"condition|expression"):
        conditions.parse(expression)


def test_a_condition_cannot_reach_pythons_own_attributes():
    assert conditions.value("bag.__class__", {"bag": {}}) is None


@given(JSON, JSON)
def test_a_patch_turns_one_state_into_the_other(old, new):
    assert patches.apply(copy.deepcopy(old), patches.diff(old, new)) == new


@given(st.lists(st.lists(st.integers(0, 3), max_size=4), max_size=5))
def test_at_full_speed_actors_wake_one_at_a_time_and_on_time(naps):
    async def main():
        clock, awake, woken = Clock(), [], []

        async def actor(sleeps):
            for count, seconds in enumerate(sleeps, 1):
                await clock.sleep(seconds)
                awake.append(1)
                await asyncio.sleep(0)
                assert (len(awake), clock.now()) == (1, sum(sleeps[:count]))
                woken.append(clock.now())
                awake.pop()

        await asyncio.gather(*(clock.spawn(actor(sleeps)) for sleeps in naps))
        return woken

    woken = asyncio.run(main())
    assert woken == sorted(woken)
    assert len(woken) == sum(map(len, naps))


def test_a_placeholder_alone_keeps_its_type_and_a_value_is_not_filled_again():
    template = {"n": "{count}", "text": "get {item}!", "seed": "{seed}"}
    assert fill(template, {"count": 3, "item": "{count}", "seed": None}) == {"n": 3, "text": "get {count}!"}


@given(st.text(min_size=6).filter(lambda text: text not in "[hidden]"))
def test_a_secret_is_hidden_wherever_it_stands(secret):
    secrets = Secrets()
    secrets.add([secret])
    assert secrets.encode({secret: [secret]}) == '{"[hidden]":["[hidden]"]}'


def test_a_setting_that_is_only_named_like_a_secret_is_left_alone(monkeypatch):
    monkeypatch.setenv("TOKEN_LIMIT", "100000")
    monkeypatch.setenv("AUTH_MODE", "default")
    assert Secrets().hide("default 100000") == "default 100000"


def test_a_game_is_not_given_the_keys_to_models(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-open-sesame")
    assert "OPENAI_API_KEY" not in public_environment()
    assert "PATH" in public_environment()
