"""Getting away from zombies, into a corridor of two tiles with both ends walled up. Two, to be able to turn round."""

DUSK, DAWN, MORNING = 170, 280, 330  # steps into a day of 300; zombies linger until morning


def _corridor(bot: Bot, tile: int, costs: dict, thirst: int) -> tuple:
    """The cheapest corridor that begins on this tile, as its cost and its direction; (None, 0) if there is none.

    `thirst` is the cost of having no water for a wall, to drink from.
    """
    found = []
    for along in MOVES:
        across, inner = WIDTH if abs(along) == 1 else 1, tile + along
        walls = _at(bot, tile - across) + _at(bot, tile + across)
        if walls[0] in GAP or walls[1] in GAP or _at(bot, inner) not in costs or inner in _fence(bot):
            continue
        if _at(bot, inner - across) in GAP or _at(bot, inner + across) in GAP:
            continue
        cost = costs[_at(bot, inner)]
        for end in (_at(bot, tile - along), _at(bot, inner + along)):
            cost += 10 if end in "ZS" else 1 if end in OPEN else 0
        if "~" not in walls:
            cost += thirst
        if _distance(tile, _plant(bot.memory) or tile) > 16:
            cost += 10  # the plant would stop growing
        found.append((cost, along))
    return min(found) if found else (None, 0)


def _walled_in(bot: Bot) -> bool:
    here = _here()
    gaps = _beside(bot, here, GAP)
    return not gaps or (len(gaps) == 1 and _at(bot, gaps[0]) in GROUND and _beside(bot, gaps[0], GAP) == [here])


def _dig_in(bot: Bot) -> None:
    """Make some headway towards being walled in."""
    costs, thirst = _costs(), 7 * (MOST - NOW["drink"])
    way = []
    if _count("stone") >= 2:
        way = _route(bot, OPEN + "#ct~", lambda tile: _corridor(bot, tile, costs, thirst)[0])
    if len(way) == 1:
        along = _corridor(bot, way[0], costs, thirst)[1]
        for tile, end in ((way[0] + along, way[0] + 2 * along), (way[0], way[0] - along)):
            if not _enter(bot, tile):
                return
            if _at(bot, end) in OPEN:
                _act(bot, "place_stone" if _at(bot, end) in GROUND else "do")
    elif way:
        _head_along(bot, way)
    elif not _close_in(bot, "#"):
        _roam(bot, GROUND)


def _loopholes(bot: Bot, tile: int) -> list:
    """The sides from which a skeleton or its arrow has a clear line to a tile. Water stops neither."""
    holes = []
    for side in MOVES:
        line = "".join([_at(bot, tile + side * reach) for reach in range(1, 5 if abs(side) == 1 else 4)])
        first = line.lstrip(GROUND + "~!")[:1]
        if first == "S" or ARROWS.get(first) == -side:
            holes.append(side)
    return holes


def _may_leave() -> bool:
    hour = (NOW["steps"] - DUSK) % 300 + DUSK
    healing = NOW["health"] < 7 and NOW["food"] > 3 and NOW["drink"] > 1
    tired = NOW["energy"] < (MOST if hour < DAWN else 5)
    starving = not (NOW["food"] and NOW["drink"])
    besieged = NOW["sees"].get("zombie", 9) <= 4 and hour < (DAWN if starving else MORNING)
    return not (healing or tired or besieged)


def shelter(bot: Bot) -> None:
    """Flee into rock or a lake, wall yourself in and sleep, until rested, healed and left alone. Takes a pickaxe."""
    _look(bot)
    if not _count("wood_pickaxe"):
        raise RuntimeError("Digging a shelter takes the wood_pickaxe.")
    while not _walled_in(bot):
        _dig_in(bot)
    leaks: list = []  # noted during sleep too, to be plugged on waking
    while True:
        here = _here()
        leaks += [side for side in _loopholes(bot, here) if side not in leaks]
        holes = [here + side for side in leaks if _at(bot, here + side) in GROUND + "~"]
        wells = _beside(bot, here, "~")
        if NOW["sleeping"]:
            _act(bot, "noop")
        elif holes and _count("stone"):
            _use(bot, holes[0], "place_stone")
        elif wells and NOW["drink"] < MOST:
            _use(bot, wells[0], "do")
        elif _may_leave():
            return
        else:
            _act(bot, "sleep")
