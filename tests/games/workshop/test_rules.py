"""The game itself, without MCP."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.games.workshop.actions import Turn
from hireling.games.workshop.rules import RULES_FILE, load_rules
from hireling.games.workshop.scenarios import new_world
from hireling.games.workshop.terrain import Terrain, around
from hireling.games.workshop.world import Refused, World

RULES = load_rules()
TERRAIN = Terrain(RULES.map)


def town(scenario="camp", seed=0, workers=None):
    return new_world(RULES, TERRAIN, seed, scenario, workers)


def do(world, verb, *args, actor="Aki"):
    started = getattr(Turn(world, actor), verb)(*args)
    world.advance(world.town.time + started.seconds)
    return started.id


def at(world, target, verb, *args, actor="Aki"):
    do(world, "walk_to", target, actor=actor)
    return do(world, verb, target, *args, actor=actor)


def give(world, item, count, actor="Aki"):
    world.actor(actor).hold(item, count)


def test_scenarios_start_as_described():
    camp, bare, treeless, alone = (town(name).state() for name in ("camp", "bare", "no-trees", "alone"))
    assert all(camp.buildings.values())
    assert (len(camp.trees), len(camp.helpers)) == (40, 4)
    assert +Counter(camp.stock) == {"wood": 2, "stone": 2, "plank": 10}
    assert not any(bare.buildings.values()) and not any(bare.stock.values()) and bare.trees and bare.piles
    assert not treeless.trees and +Counter(treeless.stock) == {"stone": 2}
    assert any("tree_seed" in pile.goods for pile in treeless.piles)
    assert not alone.helpers and alone.buildings == camp.buildings


def test_workers_set_the_crew_or_cap_the_summons():
    assert len({helper.name for helper in town(workers=32).town.helpers}) == 32
    world = town("alone", workers=1)
    assert do(world, "summon", actor="avatar") == "Aki"
    with pytest.raises(Refused, match="no more than 1"):
        do(world, "summon", actor="avatar")
    with pytest.raises(Refused, match="Only the avatar"):
        do(world, "summon")


def test_everything_on_the_map_can_be_reached():
    grounds = "".join(blueprint.ground for blueprint in RULES.buildings.values())
    for tile in TERRAIN.tiles(grounds + RULES.map.woodland):
        assert TERRAIN.path(RULES.map.square, tile, beside=True)[-1] in around(tile)


def test_a_walk_goes_round_water():
    world = town()
    do(world, "walk", (10, 9))
    start = world.town.time
    do(world, "walk", (6, 9))
    assert world.actor("Aki").tile == (6, 9)
    assert world.town.time - start == 10 * 0.25
    with pytest.raises(Refused, match="Nobody can stand"):
        do(world, "walk", (8, 9))


def test_felled_wood_is_stock_only_once_picked_up():
    world = town("bare")
    tree = world.town.trees[0]
    at(world, tree.id, "fell")
    pile = next(pile for pile in world.town.piles if pile.tile == tree.tile)
    assert tree not in world.town.trees and world.state().stock["wood"] == 0
    do(world, "take", pile.id, "wood", 3)
    assert world.state().stock["wood"] == 3
    with pytest.raises(Refused, match="only one kind"):
        do(world, "take", pile.id, "tree_seed", 1)


def test_two_helpers_cannot_fell_one_tree():
    world = town()
    for name in ("Aki", "Bruno"):
        do(world, "walk_to", "tree-1", actor=name)
    Turn(world, "Aki").fell("tree-1")
    with pytest.raises(Refused, match="Aki is working at tree-1"):
        Turn(world, "Bruno").fell("tree-1")
    with pytest.raises(Refused, match="Aki is busy"):
        Turn(world, "Aki")


def test_a_bench_takes_one_craft_at_a_time():
    world = town()
    give(world, "wood", 4)
    with pytest.raises(Refused, match="one craft"):
        at(world, "workbench-1", "put", None)
    do(world, "put", "workbench-1", 2)
    do(world, "craft", "workbench-1", "plank")
    with pytest.raises(Refused, match="one craft"):
        do(world, "put", "workbench-1", 2)
    do(world, "drop", None)
    do(world, "take", "workbench-1", "plank", 1)
    assert world.state().stock["plank"] == 11


def test_containers_are_finite_and_can_be_single_type():
    world = town("bare")
    site = do(world, "lay_out", "container", None, (20, 9))
    give(world, "wood", 4)
    with pytest.raises(Refused, match="needs 3 wood"):
        at(world, site, "build")
    do(world, "put", site, 3)
    do(world, "build", site)
    do(world, "label", site, "stone")
    with pytest.raises(Refused, match="stone only"):
        do(world, "put", site, 1)
    do(world, "label", site, None)
    world.town.structures[0].add("stone", 100)
    with pytest.raises(Refused, match="room for 0"):
        do(world, "put", site, 1)


def test_a_mine_runs_low_and_refills():
    world = town()
    mine = world.town.structures[0]
    mine.goods = {}
    with pytest.raises(Refused, match="stone left"):
        at(world, mine.id, "mine", 10)
    world.advance(1000)
    assert mine.goods == {"stone": 30}
    do(world, "mine", mine.id, 10)
    assert (world.town.time, world.actor("Aki").count) == (1040, 10)


def test_a_planted_tree_needs_time_and_a_field():
    world = town("no-trees")
    give(world, "tree_seed", 9)
    trees = [at(world, "garden-1", "plant") for _ in range(8)]
    with pytest.raises(Refused, match="Every field"):
        do(world, "plant", "garden-1")
    with pytest.raises(Refused, match="still growing"):
        at(world, trees[0], "fell")
    world.advance(world.town.time + 60)
    do(world, "fell", trees[0])
    assert len(world.town.trees) == 7


def test_rules_that_name_an_unknown_item_are_refused(tmp_path):
    file = tmp_path / "rules.toml"
    file.write_text(RULES_FILE.read_text().replace("needs = { wood = 2 }", "needs = { oak = 2 }"))
    with pytest.raises(ValueError, match="plank needs oak"):
        load_rules(file)


@given(st.floats(0, 1e6), st.lists(st.sampled_from([0.1, 0.7, 1 / 3]), max_size=20))
def test_an_actor_is_free_when_the_clients_clock_says_so(clock, drifts):
    world = town()
    for number, drift in enumerate(drifts):
        clock += drift
        world.advance(clock)
        clock = round(clock + Turn(world, "Aki").walk_to(f"tree-{number + 1}").seconds, 6)
        world.advance(clock)
        assert world.actor("Aki").task is None


def wander(world, random, turns):
    """Makes random moves, sensible and not, and yields whenever time should pass."""
    for _ in range(turns):
        actor, things = random.choice(world.actors), world.town
        thing = random.choice(things.structures + things.sites * 3 + things.piles + things.trees[:2])
        item = random.choice(list(getattr(thing, "goods", ())) or RULES.items)
        moves = [
            ("walk_to", thing.id),
            *[("craft", thing.id, product) for product in RULES.recipes],
            *[(verb, thing.id) for verb in ("build", "plant", "fell")],
            ("put", thing.id, random.randint(1, 3)),
            ("take", thing.id, item, random.randint(1, 3)),
            ("mine", thing.id, random.randint(1, 10)),
            random.choice([("drop", None), ("lay_out", "container", None, actor.tile), *[("summon",)] * 8]),
        ]
        for verb, *args in moves:
            try:
                seconds = getattr(Turn(world, actor.name), verb)(*args).seconds
            except Refused:
                continue
            yield seconds * random.choice([0.3, 1, 1, 1])


def raw_goods(world):
    """Every good in the town, with products, buildings and trees counted as what went into them or will come out."""
    total, things = Counter(), world.town
    costs = RULES.recipes | RULES.buildings

    def add(name, count):
        if name not in costs:
            total[name] += count
        for part, each in costs[name].needs.items() if name in costs else ():
            add(part, each * count)

    for store in things.structures + things.sites + things.piles:
        for item, count in store.goods.items():
            assert count > 0
            add(item, count)
    for structure in things.structures:
        add(structure.kind, 1)
    for tree in things.trees:
        total.update(RULES.tree_drops)
        # A planted tree came of one seed, so what it will drop is the only new matter.
        if tree.grown_at:
            total.subtract(RULES.tree_drops)
            total[RULES.seed] += 1
    for actor in world.actors:
        assert 0 <= actor.count <= RULES.stack
        add(actor.item, actor.count)
        if actor.task and actor.task.verb == "mine":
            add(actor.task.item, actor.task.count)
    return +total


@given(st.integers(0, 99), st.randoms(use_true_random=True))
def test_goods_are_never_created_or_lost(seed, random):
    # Growth and refilling are the two sources of new goods, so they are slowed until they add nothing.
    slow = RULES.model_copy(update={"seconds": RULES.seconds.model_copy(update={"refill": 1e9, "grow": 1e9})})
    world = new_world(slow, TERRAIN, seed, "camp", 2)
    before = raw_goods(world)
    for seconds in wander(world, random, 100):
        world.advance(world.town.time + seconds)
        assert raw_goods(world) == before


@given(st.integers(0, 2**32))
def test_neither_the_steps_of_time_nor_saving_change_the_outcome(seed):
    whole, chopped = town(seed=seed), town(seed=seed)
    for seconds, _ in zip(wander(whole, Random(seed), 25), wander(chopped, Random(seed), 25), strict=True):
        now = whole.town.time
        whole.advance(now + seconds)
        for share in (0.1, 0.5, 0.9, 1):
            chopped.advance(now + seconds * share)
            chopped.state()
        assert World.restore(RULES, TERRAIN, chopped.save()).save() == whole.save()
