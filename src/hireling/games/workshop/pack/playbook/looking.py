"""Finding things in the state."""

import json

_FIELDS = 8  # the tiles around a garden


def find_container(bot: Bot, item: str, count: int = 1) -> str | None:
    """The id of the nearest container that holds at least this many of an item, or None."""
    state = bot.state()
    holding = [box for box in _built(state, "container") if box["goods"].get(item, 0) >= count]
    return _nearest(_actor(state, bot.name), holding)["id"] if holding else None


def count_ground(text: str) -> dict:
    """All that planning needs of the map: how many tiles have each symbol, and which ore lies under which."""
    chart = json.loads(text)
    tiles = "".join(chart["rows"])
    return {"tiles": {symbol: tiles.count(symbol) for symbol in chart["legend"]}, "deposits": chart["deposits"]}


def _actors(state: dict) -> dict:
    return {actor["name"]: actor for actor in [state["avatar"], *state["helpers"]]}


def _actor(state: dict, name: str) -> dict:
    return _actors(state)[name]


def _built(state: dict, kind: str) -> list[dict]:
    return [building for building in state["structures"] if building["kind"] == kind]


def _by_id(things: list[dict], wanted: str) -> dict:
    for thing in things:
        if thing["id"] == wanted:
            return thing
    raise RuntimeError(f"There is no {wanted} now.")


def _distance(a: dict, b: dict) -> int:
    return abs(a["x"] - b["x"]) + abs(a["y"] - b["y"])


def _in_reach(a: dict, b: dict) -> bool:
    return abs(a["x"] - b["x"]) <= 1 and abs(a["y"] - b["y"]) <= 1


def _nearest(actor: dict, things: list[dict]) -> dict:
    return min(things, key=lambda thing: (not _in_reach(actor, thing), _distance(actor, thing)))


def _claim(bot: Bot, actor: dict, things: list[dict]) -> dict | None:
    """Reserve the nearest of these that no other worker has."""
    for thing in sorted(things, key=lambda thing: _distance(actor, thing)):
        if bot.reserve(thing["id"]):
            return thing
    return None


def _room(state: dict, container: dict, item: str | None) -> int:
    """How many more of an item it takes."""
    if container["only"] not in (None, item):
        return 0
    return state["rules"]["container_size"] - sum(container["goods"].values())


def _lacking(needs: dict, goods: dict) -> dict:
    """What is left of `needs` once `goods` are taken off."""
    return {item: count - goods.get(item, 0) for item, count in needs.items() if count > goods.get(item, 0)}


def _grown(state: dict) -> list[dict]:
    return [tree for tree in state["trees"] if tree["grown_at"] <= state["time"]]


def _free_fields(state: dict, garden: dict) -> int:
    return _FIELDS - len([tree for tree in state["trees"] if _in_reach(garden, tree)])
