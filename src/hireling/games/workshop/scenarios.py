"""Sets a town up from a scenario and a seed. Nothing after this is random."""

from random import Random

from hireling.games.workshop.rules import Rules, Scenario
from hireling.games.workshop.terrain import Terrain, distance
from hireling.games.workshop.things import AVATAR, Actor, Town
from hireling.games.workshop.world import Refused, World

NEAREST = 3  # a scenario's building takes one of this many places nearest to the square


def new_world(rules: Rules, terrain: Terrain, seed: int, name: str | None, workers: int | None) -> World:
    """`workers` replaces the scenario's number of helpers; where it has none, it caps the summons."""
    scenario = rules.scenarios.get(name or next(iter(rules.scenarios)))
    if scenario is None:
        raise Refused(f"The workshop has no scenario {name!r}. Choose from: {', '.join(rules.scenarios)}.")
    if workers is not None and not 1 <= workers <= rules.max_helpers:
        raise Refused(f"The workshop takes 1 to {rules.max_helpers} workers, not {workers}.")
    helpers, cap = (workers or scenario.helpers, None) if scenario.helpers else (0, workers)
    x, y = square = rules.map.square
    world = World(rules, terrain, Town(avatar=Actor(name=AVATAR, x=x, y=y), max_helpers=cap or rules.max_helpers))
    random = Random(seed)
    _raise_buildings(world, scenario, random)
    for tile in random.sample(terrain.tiles(rules.map.woodland), scenario.trees):
        world.add_tree(tile, grown_at=0.0)
    open_ground = terrain.tiles(rules.map.walkable)
    for item, count in scenario.loose.items():
        for tile in random.sample(open_ground, count):
            world.spill(tile, item, 1)
    for tile in sorted(open_ground, key=lambda tile: distance(tile, square))[1 : helpers + 1]:
        world.add_helper(tile)
    return world


def _raise_buildings(world: World, scenario: Scenario, random: Random) -> None:
    wanted: list[tuple[str, str | None]] = [("mine", ore) for ore in scenario.mines]
    wanted += [(kind, None) for kind, count in scenario.buildings.items() for _ in range(count)]
    for kind, ore in wanted:
        tile = random.choice(world.free_ground(kind, ore, world.rules.map.square)[:NEAREST])
        world.open(world.new_structure(kind, tile))
    for item, count in scenario.stock.items():
        random.choice([s for s in world.town.structures if s.kind == "container"]).add(item, count)
