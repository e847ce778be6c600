"""Getting about: walking, digging and bridging a way, turning to things, and exploring."""

ROCK = "#cid_!S"


def _use(bot: Bot, tile: int, action: str) -> None:
    """One action towards using a neighbouring tile that cannot be walked onto: turn to it, or act on it."""
    state = _look(bot)
    bot.act(action=action if _ahead(state) == tile else MOVES[tile - _here(state)])


def _under_fire(bot: Bot, tile: int) -> list:
    """The directions of the arrows that reach this tile with the next step."""
    return [flight for arrow, flight in ARROWS.items() if _at(bot, tile - flight) == arrow]


def _dodge(bot: Bot) -> bool:
    """Step out of the line of an arrow that is about to hit. False if there is none, or no room."""
    state = _look(bot)
    here = _here(state)
    for flight in _under_fire(bot, here):
        for tile in _beside(bot, here, GROUND):
            if tile != here + flight and not _under_fire(bot, tile):
                bot.act(action=MOVES[tile - here])
                return True
    return False


def _enter(bot: Bot, tile: int) -> bool:
    """Get onto a neighbouring tile, clearing it first. False if that cannot be done."""
    for _ in range(8):
        state = _look(bot)
        here, symbol = _here(state), _at(bot, tile)
        if here == tile:
            return True
        if symbol in GROUND and not _under_fire(bot, tile):
            bot.act(action=MOVES[tile - here])
        elif symbol not in _costs(state) or _dodge(bot):
            return False
        elif symbol in GROUND or symbol in ARROWS:
            bot.act(action="noop")
        else:
            _use(bot, tile, "place_stone" if symbol == "~" else "do")
    return False


def _follow(bot: Bot, way: list, until: str = "") -> bool:
    """Walk a way from `_route`. False if cut short: by an obstacle, by danger, or by one of the symbols `until`."""
    for tile in way[1:]:
        if tile != way[1]:
            state = _look(bot)
            view = "".join(state["view"])
            if _dangers(state).get(tile, 0) > 2 or any([symbol in view for symbol in until]):
                return False
        if not _enter(bot, tile):
            return False
    return True


def _head_along(bot: Bot, way: list) -> None:
    """Walk half of a way. It pays to think again: creatures move, and something nearer may come into view."""
    if len(way) < 2:
        bot.act(action="noop")
    _follow(bot, way[: len(way) // 2 + 1])


def _face(bot: Bot, suits) -> bool:
    """Come to face a tile for which `suits(stand, tile)` holds. False if none is known.

    Turning to open ground would step onto it, so the player walks up to it in a straight line.
    """

    def run_up(start: int) -> list:
        stands = [stand for stand in _beside(bot, start, passable) if stand not in fence]
        return [stand for stand in stands if suits(stand, 2 * stand - start)][:1]

    for _ in range(6):
        state = _look(bot)
        if suits(_here(state), _ahead(state)):
            return True
        passable, fence = "".join(_costs(state)), _fence(bot)
        way = _route(bot, OPEN, lambda start: 0 if run_up(start) else None)
        if not way:
            break
        _follow(bot, way + run_up(way[-1]))
    return False


def _scout(bot: Bot, symbol: str) -> bool:
    """Walk to where much is unseen and the symbol is likely, or until it shows. False if all has been seen."""
    signs = ROCK if symbol in ROCK else ":" if symbol == "~" else ".t"

    def dullness(tile: int) -> int:
        nearby = _around(bot, tile, 1, 1)
        unlikely = 0 if any([sign in nearby for sign in signs]) else 12 if symbol == "~" and "." in nearby else 25
        return unlikely + (63 - _around(bot, tile, 4, 3).count("?")) // 2

    way = _route(bot, "?", dullness)
    # One that is in view already must be out of reach.
    _follow(bot, way, "" if symbol in "".join(_look(bot)["view"]) else symbol)
    return bool(way)


def _close_in(bot: Bot, symbol: str) -> bool:
    """Make some headway towards using the nearest such tile, exploring for one if need be.

    False if there is none within reach, and nothing left to explore.
    """
    _look(bot)
    way = _route(bot, symbol) if symbol in "".join(bot.memory["map"]) else []
    if not way:
        return _scout(bot, symbol)
    if len(way) > 2:
        _head_along(bot, way)
    elif not _dodge(bot):
        _use(bot, way[1], "do")
    return True


def _roam(bot: Bot, ground: str) -> None:
    """Walk to known ground of this kind that is well out of view, where new creatures may have appeared."""
    state = _look(bot)
    here = _here(state)
    way = _route(bot, ground, lambda tile: None if _distance(here, tile) < 12 else (tile + state["steps"]) % 17)
    if way:
        _follow(bot, way)
    else:
        bot.act(action="noop")


def explore(bot: Bot, steps: int = 50) -> None:
    """Walk into unseen country for about this many steps, adding it to the map."""
    until = _look(bot)["steps"] + steps
    while _look(bot)["steps"] < until:
        if not _scout(bot, "?"):
            _roam(bot, GROUND)
