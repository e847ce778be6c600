"""Gathering, building and crafting."""


def _lacking(state: dict, things: list) -> list:
    return [f"{count} {item}" for item, count in _materials(things).items() if _count(state, item) < count]


def _require(bot: Bot, things: list) -> None:
    lacking = _lacking(_look(bot), things)
    if lacking:
        raise RuntimeError(f"It takes {' and '.join(lacking)} for: {', '.join(things)}.")


def collect(bot: Bot, item: str, total: int) -> None:
    """Gather wood, stone, coal, iron, diamond or sapling until the inventory holds this total (at most 9)."""
    _check_name(item, SOURCES)
    pickaxe = PICKAXES.get(SOURCES[item])
    if pickaxe and not _count(_look(bot), pickaxe):
        raise RuntimeError(f"Mining {item} takes the {pickaxe}.")
    while _count(_look(bot), item) < min(total, MOST):
        if item == "sapling" and _face(bot, lambda stand, tile: _at(bot, tile) == "."):
            bot.act(action="do")
        elif not _close_in(bot, SOURCES[item]):
            raise RuntimeError(f"No {item} is left within reach.")


def _put(bot: Bot, thing: str, suits) -> bool:
    """Place a thing on a tile for which `suits(stand, tile)` holds. False if there is no room."""
    _require(bot, [thing])
    room = "." if thing == "plant" else GROUND + "@"
    if thing in STATIONS and _count(_look(bot), "wood_pickaxe"):
        room += "#c"  # in a tunnel, room has to be dug
    if not _face(bot, lambda stand, tile: _at(bot, tile) in room and suits(stand, tile) and tile not in _fence(bot)):
        return False
    if _look(bot)["ahead"] in ("stone", "coal"):
        bot.act(action="do")
    _require(bot, [thing])  # the way here may have used up a stone
    bot.act(action="place_" + thing)
    return True


def place(bot: Bot, thing: str) -> None:
    """Put down a stone, table, furnace or plant close by, from materials in the inventory."""
    _check_name(thing, PLACED)
    if not _put(bot, thing, lambda stand, tile: True):
        raise RuntimeError(f"There is no room for a {thing}.")


def craft(bot: Bot, tool: str) -> None:
    """Make one pickaxe or sword from materials in the inventory. Sets up a table or a furnace if none is close."""

    def missing(stand: int) -> list:
        nearby = _around(bot, stand, 1, 1)
        return [station for station in _stations(tool) if STATIONS[station] not in nearby]

    def bother(stand: int):
        absent = missing(stand)
        return None if _lacking(state, [tool, *absent]) else 8 * len(absent)

    _check_name(tool, TOOLS)
    _require(bot, [tool])
    state = _look(bot)
    while missing(_here(state)):
        way = _route(bot, OPEN + "#t", bother)
        if not way:
            raise RuntimeError(f"It takes {' and '.join(_lacking(state, [tool, *missing(_here(state))]))} for {tool}.")
        absent = missing(way[-1])
        if _follow(bot, way) and absent:
            # The new one must go where the other can be reached too.
            if not _put(bot, absent[0], lambda stand, tile, absent=absent: missing(stand) == absent):
                explore(bot, 5)
        state = _look(bot)
    bot.act(action="make_" + tool)
