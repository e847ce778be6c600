import itertools
import json

from hypothesis import given
from hypothesis import strategies as st

from hireling.planning.briefing import abridged, differences
from tests.skills.scripts import asked, model, stock
from tests.support.runs import gather, play

DATA = st.recursive(
    st.integers(0, 3), lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner)
)


def plan(skill, name="a", done=None, **arguments):
    return {"steps": [{"id": name, "done": done, "candidates": [{"skill": skill, "arguments": arguments}]}]}


def test_the_manager_can_send_for_facts_and_cannot_claim_what_is_false():
    stock('def count_coins(bot: Bot):\n    """Count the coins."""\n    return {"purse": bot.state()["coins"]}')
    copied = plan("fill_basket", "b", "apples >= start.apples + goal.count", count=2) | {"failure": "none"}
    mind = model(plan=[plan("count_coins"), {"finished": "surely"}, copied])
    assert play(goals=gather(2), model=mind, no_playbook=True).status == "done"
    assert 'Returned {"purse":100}' in asked(mind, "plan")[1]
    assert "It is not finished" in asked(mind, "plan")[2]


def test_the_managers_record_is_in_order_and_bounded(monkeypatch):
    monkeypatch.setattr("hireling.planning.planner.REPORTS_SHOWN", 2)
    numbers = itertools.count(1)
    mind = model(plan=lambda _: plan("fill_basket", f"s{next(numbers)}", count=1))
    play(goals=gather(5), model=mind, no_playbook=True)
    earlier = [line.split()[3] for line in asked(mind, "plan")[-1].splitlines() if line.startswith("Earlier:")]
    assert earlier == ["s3", "s4"]


def test_a_long_state_loses_items_before_it_loses_keys():
    shown = json.loads(abridged({"trees": list(range(1000)), "coins": 3}, 60))
    assert shown == {"trees": [*range(8), "... 992 more"], "coins": 3}


@given(DATA, DATA)
def test_the_critic_is_shown_a_difference_whenever_there_is_one(before, after):
    old, new = differences(before, after)
    assert (old == new) == (before == after)
