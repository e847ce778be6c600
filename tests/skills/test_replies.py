"""Runs on model-written replies, which a strong model gave from the requests alone.

The files hold no marks of what was asked, so rewording a prompt or the guide does not spoil them.
"""

from pathlib import Path

import pytest

import hireling
from hireling.runtime.journal import Journal
from tests.skills.scripts import verdicts
from tests.support.runs import journalled

REPLIES = Path(__file__).parent / "replies"
VOYAGER = {"agent": "voyager", "no_playbook": "all"}
STORED = "sum(s.goods.get('wood', 0) for s in structures if s.kind == 'container') >= 40"


def replay(name, seed=1, **options):
    return hireling.play("workshop", model=f"replay:{REPLIES / name}.jsonl", seed=seed, **options)


def make(item, count):
    return f"make item={item} count={count}"


def actors(result):
    return {event.worker for event in journalled(result.run_id, "action")}


@pytest.mark.parametrize("scenario", ["bare", "no-trees"])
def test_the_model_plans_three_axes(scenario):
    result = replay(f"crew-{scenario}", goals=make("stone_axe", 3), scenario=scenario, no_playbook=True)
    assert (result.status, result.planned_by) == ("done", ["model"])


def test_a_crew_writes_its_own_skills():
    result = replay("crew-writes", goals=make("stone_axe", 3), scenario="no-trees", no_playbook="all", workers=2)
    assert (result.status, verdicts(result).count("kept")) == ("done", 2)


def test_a_second_order_of_the_kind_takes_half_the_calls():
    first = replay("voyager-spear", goals=make("copper_spear", 1), scenario="alone", **VOYAGER)
    second = replay("voyager-swords", 2, goals=make("iron_sword", 2), **VOYAGER)
    assert (first.status, second.status) == ("done", "done")
    assert len(actors(first) - {"avatar"}) == 3
    assert second.model_calls <= first.model_calls / 2


def test_the_curriculum_finds_new_items():
    result = replay("curriculum", **VOYAGER)
    with Journal.open() as journal:
        moments = [event.seq for event in journal.events(result.run_id, ["outcome"])]
        stocks = [journal.state_at(result.run_id, seq)["stock"] for seq in moments]
    found = {item for stock in stocks for item, count in stock.items() if count and not result.start["stock"][item]}
    assert len(found) == 12


def test_peers_farm_trees_and_store_the_wood():
    result = replay("peers", goals="farm_trees", until=STORED, agent="peers", scenario="no-trees", workers=3)
    assert (result.status, len(actors(result))) == ("done", 2)
