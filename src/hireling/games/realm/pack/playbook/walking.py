_LEG = 16  # tiles; beyond this the game's path search often fails
_STEP_SECONDS = 0.25


def walk_leg(bot: Bot, place: str) -> None:
    """Walk one leg of the way to a place, or to "corpse", round walls and through doors and moongates."""
    state = _look(bot)
    facet, area = _destination(state, place)
    if facet != state["position"]["facet"]:
        gate = state[state["position"]["facet"]]["gate"]
        area = [gate["x"], gate["y"], gate["x"], gate["y"]]
    _follow(bot, state, _path(state, area, True))


def walk_to(bot: Bot, place: str) -> None:
    """Walk all the way to a place, or to "corpse"."""
    for _ in range(30):
        state = _look(bot)
        facet, area = _destination(state, place)
        here = state["position"]
        if here["facet"] == facet and _within(area, here["x"], here["y"]):
            return
        walk_leg(bot, place)
    raise RuntimeError(f"30 legs did not lead to the {place}.")


def _destination(state: dict[str, Any], place: str) -> tuple[str, list[int]]:
    if place == "corpse" and state["corpses"]:
        corpse = state["corpses"][0]
        return corpse["facet"], [corpse["x"], corpse["y"], corpse["x"], corpse["y"]]
    if place not in state["places"]:
        raise RuntimeError(f"There is no {place} to walk to. The places are {', '.join(state['places'])}.")
    return state["places"][place]["facet"], state["places"][place]["area"]


def _within(area: list[int], x: int, y: int) -> bool:
    return area[0] <= x <= area[2] and area[1] <= y <= area[3]


def _path(state: dict[str, Any], area: list[int], inwards: bool) -> list[tuple[int, int]]:
    """A shortest way into an area, or out of it, without the tile that it starts from."""
    here = state["position"]
    rows = state[here["facet"]]["rows"]
    width = len(rows[0])
    unseen = [ground not in "#~" for ground in "".join(rows)]  # water all round keeps the search on the map
    start = here["y"] * width + here["x"]
    came_from, frontier = {start: start}, [start]
    unseen[start] = False
    steps = [1, -1, width, -width, width + 1, 1 - width, width - 1, -width - 1]
    while frontier:
        further: list[int] = []
        for tile in frontier:
            if _within(area, tile % width, tile // width) == inwards:
                path: list[tuple[int, int]] = []
                while tile != start:
                    path.append((tile % width, tile // width))
                    tile = came_from[tile]
                return path[::-1]
            for step in steps:
                if unseen[tile + step]:
                    unseen[tile + step] = False
                    came_from[tile + step] = tile
                    further.append(tile + step)
        frontier = further
    raise RuntimeError("The map shows no way there.")


def _follow(bot: Bot, state: dict[str, Any], path: list[tuple[int, int]]) -> None:
    """Walk a path's first leg. It ends before the next door, which the leg after it opens."""
    rows = state[state["position"]["facet"]]["rows"]
    leg: list[tuple[int, int]] = []
    for x, y in path[:_LEG]:
        if rows[y][x] == "+" and state["alive"]:
            if leg:
                break
            if state["at_closed_door"]:
                bot.open_door()
        leg.append((x, y))
    if len(path) > len(leg) > 1 and rows[leg[-1][1]][leg[-1][0]] == "O":
        leg.pop()  # a walk that ends on a moongate goes through it
    if leg:
        _walk(bot, leg)


def _walk(bot: Bot, leg: list[tuple[int, int]]) -> None:
    try:
        bot.move(leg[-1][0], leg[-1][1])
    except RuntimeError:
        if bot.state().get("at_closed_door"):
            return  # it shut just now, and the next leg opens it
        raise
    bot.wait((len(leg) - 1) * _STEP_SECONDS)
    while bot.state().get("activity") == "walking":
        bot.wait(2 * _STEP_SECONDS)
