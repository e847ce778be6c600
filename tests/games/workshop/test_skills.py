"""The skills as a model's plan uses them: with no method to choose their places."""

import hireling
from hireling.planning.worker import Worker
from hireling.runtime.shift import Ending


def use(*calls, **options):
    """Aki does these one after another. Returns how each went, and the last state."""
    attempts = []

    async def agent(job):
        for name, arguments in calls:
            attempts.append(await Worker(job, "Aki").use_skill(name, arguments))
        return Ending("claimed", "all were tried")

    return attempts, hireling.play("workshop", goals="farm_trees", agent=agent, model="none", **options).state


def test_skills_chain_without_a_thought_for_what_is_in_hand():
    attempts, state = use(
        ("dig", {"ore": "stone", "count": 4}),
        ("fell_trees", {"item": "wood", "count": 5}),
        ("construct", {"kind": "mine", "ore": "coal"}),
        ("craft_item", {"item": "stone_axe"}),
        ("craft_item", {"item": "stone_axe"}),
        ("pick_up", {"item": "tree_seed", "count": 9}),
        ("plant_seeds", {}),
        ("find_container", {"item": "plank", "count": 10}),
        ("find_container", {"item": "plank", "count": 11}),
    )
    shelf = next(each["id"] for each in state["structures"] if "plank" in each["goods"])
    assert [attempt.error for attempt in attempts] == [None] * 9
    assert [attempt.value for attempt in attempts] == [4, 5, "mine-5", None, None, 4, 4, shelf, None]
    assert {item: n for item, n in state["stock"].items() if n} == {"stone": 2, "plank": 10, "stone_axe": 2}


def test_a_skill_names_what_is_missing():
    attempts, _ = use(
        ("dig", {"ore": "coal", "count": 1}),
        ("craft_item", {"item": "plank"}),
        ("fetch", {"item": "wood", "count": 2}),
        ("plant_seeds", {}),
        ("pick_up", {"item": "stone", "count": 1}),
        ("store", {}),
        scenario="bare",
    )
    causes = [attempt.error and attempt.error.split(".")[0] for attempt in attempts]
    assert causes == [
        "There is no coal mine",
        "There is no workbench",
        "The containers are 2 wood short",
        "No tree_seed is in hand",
        None,
        "No container has room for stone",
    ]
