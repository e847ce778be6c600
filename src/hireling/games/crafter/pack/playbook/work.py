"""Gathering, building and crafting."""


def _lacking(things: list) -> list:
    return [f"{count} {item}" for item, count in _materials(things).items() if _count(item) < count]


def _require(things: list) -> None:
    if _lacking(things):
        raise RuntimeError(f"It takes {' and '.join(_lacking(things))} for: {', '.join(things)}.")


def collect(bot: Bot, item: str, count: int = 1) -> None:
    """Find and gather this many more of wood, stone, coal, iron, diamond or sapling. The inventory keeps 9 at most."""
    _check_name(item, SOURCES)
    _look(bot)
    pickaxe, deed = PICKAXES.get(SOURCES[item]), "collect_" + item
    if pickaxe and not _count(pickaxe):
        raise RuntimeError(f"Mining {item} takes the {pickaxe}.")
    total = _tally(deed) + count
    while _tally(deed) < total:
        if item == "sapling" and _face(bot, lambda stand, tile: _at(bot, tile) == "."):
            _act(bot, "do")
        elif not _close_in(bot, SOURCES[item]):
            raise RuntimeError(f"No {item} is left within reach.")


def _put(bot: Bot, thing: str, suits: Any) -> bool:
    """Place a thing on a tile for which `suits(stand, tile)` holds. False if there is no room."""
    _require([thing])
    room, fence = "." if thing == "plant" else GROUND + "@", _fence(bot)
    if thing in STATIONS and _count("wood_pickaxe"):
        room += "#c"  # in a tunnel, room has to be dug
    if not _face(bot, lambda stand, tile: _at(bot, tile) in room and suits(stand, tile) and tile not in fence):
        return False
    if NOW["ahead"] in ("stone", "coal"):
        _act(bot, "do")
    _require([thing])  # the way here may have used up a stone
    _act(bot, "place_" + thing)
    return True


def place(bot: Bot, thing: str) -> None:
    """Put down a stone, table, furnace or plant close by, from materials in the inventory."""
    _check_name(thing, PLACED)
    _look(bot)
    if not _put(bot, thing, lambda stand, tile: True):
        raise RuntimeError(f"There is no room for a {thing}.")


def craft(bot: Bot, tool: str) -> None:
    """Make one pickaxe or sword from materials in the inventory. Sets up a table or a furnace if none is close."""

    def missing(stand: int) -> list:
        nearby = _around(bot, stand, 1, 1)
        return [station for station in _stations(tool) if STATIONS[station] not in nearby]

    def bother(stand: int) -> int | None:
        absent = missing(stand)
        return None if _lacking([tool, *absent]) else 8 * len(absent)

    def set_up(absent: list) -> bool:
        """The new one must go where the other can be reached too."""
        return _put(bot, absent[0], lambda stand, tile: missing(stand) == absent)

    _check_name(tool, TOOLS)
    _look(bot)
    _require([tool])
    while missing(_here()):
        way = _route(bot, OPEN + "#t", bother)
        if not way:
            _require([tool, *missing(_here())])
        if _follow(bot, way) and missing(_here()) and not set_up(missing(_here())):
            explore(bot, 5)
    _act(bot, "make_" + tool)
