"""Walking, doors and moongates."""

from hireling.games.realm.rules import RULES
from hireling.games.realm.state import Refused, State
from hireling.games.realm.terrain import DOOR, GATE, Tile, beyond_gate, find_path


def move(state: State, x: int, y: int) -> None:
    hero, rules = state.hero, RULES.walking
    goal = Tile(hero.tile.facet, x, y)
    if not goal.walkable:
        raise Refused(f"Nobody can stand on {x}, {y}.")
    distance = int(hero.tile.distance(goal))
    lost = distance > rules.reliable and state.rng.random() < rules.far_failure
    path = None if lost else find_path(hero.tile, goal, rules.detour * max(distance, rules.reliable))
    if path is None:
        raise Refused(f"You find no path to {x}, {y}.")
    hero.stand_still()
    hero.path = path


def halt(state: State) -> None:
    state.hero.stand_still()


def open_door(state: State) -> None:
    door = closed_door(state)
    if door is None:
        raise Refused("There is no closed door beside you.")
    state.open_doors.append((door, state.now + RULES.walking.door_open))
    state.note("door_opened", "You open the door.")


def closed_door(state: State) -> Tile | None:
    """The closed door beside the character, if there is one."""
    return next((tile for tile in state.hero.tile.neighbours() if _is_shut(state, tile)), None)


def _is_shut(state: State, tile: Tile) -> bool:
    return tile.ground == DOOR and all(door != tile for door, _ in state.open_doors)


def tick(state: State) -> None:
    hero = state.hero
    if state.open_doors:
        state.open_doors = [(door, shuts) for door, shuts in state.open_doors if shuts > state.now]
    if not hero.path:
        return
    if hero.alive and _is_shut(state, hero.path[0]):
        hero.path = []
        state.note("blocked", "A closed door is in your way.")
        return
    hero.tile, hero.hidden, hero.dialog = hero.path.pop(0), False, "none"
    if hero.path:
        return
    if hero.tile.ground == GATE:
        hero.tile = beyond_gate(hero.tile.facet)
        state.note("gated", f"The moongate takes you to the {hero.tile.facet}.")
    else:
        state.note("arrived", f"You arrive at {hero.tile.x}, {hero.tile.y}.")
    if not hero.alive and hero.tile.place == "healer":
        hero.dialog = "resurrect"
        state.note("dialog", "The healer offers to bring you back to life.")
