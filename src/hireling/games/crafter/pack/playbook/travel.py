"""Getting about: walking, digging and bridging a way, turning to things, and exploring."""

ROCK = "#cid_!S"


def _use(bot: Bot, tile: int, action: str) -> None:
    """One action towards using a neighbouring tile that cannot be walked onto: turn to it, or act on it."""
    _act(bot, action if _ahead() == tile else MOVES[tile - _here()])


def _under_fire(bot: Bot, tile: int) -> list:
    """The directions of the arrows that reach this tile with the next step."""
    if "arrow" not in NOW["sees"]:
        return []
    return [flight for arrow, flight in ARROWS.items() if _at(bot, tile - flight) == arrow]


def _dodge(bot: Bot) -> bool:
    """Step out of the line of an arrow that is about to hit. False if there is none, or no room."""
    here = _here()
    for flight in _under_fire(bot, here):
        for tile in _beside(bot, here, GROUND):
            if tile != here + flight and not _under_fire(bot, tile):
                _act(bot, MOVES[tile - here])
                return True
    return False


def _enter(bot: Bot, tile: int) -> bool:
    """Get onto a neighbouring tile, clearing it first. False if that cannot be done."""
    for _ in range(8):
        symbol = _at(bot, tile)
        if _here() == tile:
            return True
        if symbol in GROUND and not _under_fire(bot, tile):
            _act(bot, MOVES[tile - _here()])
        elif symbol not in _costs() or _dodge(bot):
            return False
        elif symbol in GROUND or symbol in ARROWS:
            _act(bot, "noop")
        else:
            _use(bot, tile, "place_stone" if symbol == "~" else "do")
    return False


def _follow(bot: Bot, way: list, until: str = "") -> bool:
    """Walk a way from `_route`. False if cut short: by an obstacle, by danger, or by one of the symbols `until`."""
    for tile in way[1:]:
        if tile != way[1] and (_dangers().get(tile, 0) > 2 or _in_view(until)):
            return False
        if not _enter(bot, tile):
            return False
    return True


def _head_along(bot: Bot, way: list) -> None:
    """Walk half of a way. It pays to think again: creatures move, and something nearer may come into view."""
    if len(way) < 2:
        _act(bot, "noop")
    _follow(bot, way[: len(way) // 2 + 1])


def _face(bot: Bot, suits: Any) -> bool:
    """Come to face a tile for which `suits(stand, tile)` holds. False if none is known.

    Turning to open ground would step onto it, so the player walks up to it in a straight line.
    """
    fence, passable = _fence(bot), "".join(_costs())

    def run_up(start: int) -> list:
        stands = [stand for stand in _beside(bot, start, passable) if stand not in fence]
        return [stand for stand in stands if suits(stand, 2 * stand - start)][:1]

    for _ in range(6):
        if suits(_here(), _ahead()):
            return True
        way = _route(bot, OPEN, lambda start: 0 if run_up(start) else None)
        if not way:
            break
        _follow(bot, way + run_up(way[-1]))
    return False


def _scout(bot: Bot, symbol: str) -> bool:
    """Walk to where much is unseen and the symbol is likely, or until it shows. False if all has been seen."""
    signs = set(ROCK if symbol in ROCK else ":" if symbol == "~" else ".t")

    def dullness(tile: int) -> int:
        nearby = _around(bot, tile, 1, 1)
        unlikely = 0 if signs & set(nearby) else 12 if symbol == "~" and "." in nearby else 25
        return unlikely + (63 - _around(bot, tile, 4, 3).count("?")) // 2

    way = _route(bot, "?", dullness)
    _follow(bot, way, "" if _in_view(symbol) else symbol)  # one that is in view already must be out of reach
    return bool(way)


def _close_in(bot: Bot, symbol: str) -> bool:
    """Make some headway towards using the nearest such tile, exploring for one if need be.

    False if there is none within reach, and nothing left to explore.
    """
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
    here = _here()
    way = _route(bot, ground, lambda tile: None if _distance(here, tile) < 12 else (tile + NOW["steps"]) % 17)
    if way:
        _follow(bot, way)
    else:
        _act(bot, "noop")


def explore(bot: Bot, steps: int = 50) -> None:
    """Walk into unseen country for about this many steps, adding it to the map."""
    _look(bot)
    until = NOW["steps"] + steps
    while NOW["steps"] < until:
        if not _scout(bot, "?"):
            _roam(bot, GROUND)
