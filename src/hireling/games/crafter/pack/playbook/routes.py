"""The search for ways across the remembered map."""


def _costs() -> dict:
    """About how many actions it takes to get onto each kind of tile. What is not listed bars the way."""
    costs = dict.fromkeys(OPEN, 1) | {"t": 3, "C": 3, "S": 4}
    for symbol, pickaxe in PICKAXES.items():
        if _count(pickaxe):
            costs[symbol] = 3
    if _count("stone"):
        costs["~"] = 4  # fill it with a stone, and dig that out again
    if NOW["daylight"] < 0.8:
        costs["."] = 3  # zombies rise from grass
    return costs


def _dangers() -> dict:
    """A surcharge for each tile that a zombie in view could strike next, or a skeleton could shoot at."""
    dangers: dict = {}
    for zombie in _in_view("Z"):
        for tile in {zombie + step + blow for step in MOVES for blow in [0, *MOVES]}:
            dangers[tile] = dangers.get(tile, 0) + 6
    for skeleton in _in_view("S"):
        for tile in [skeleton + side * reach for side in MOVES for reach in range(1, 6)]:
            dangers[tile] = dangers.get(tile, 0) + 2
    return dangers


def _route(bot: Bot, symbols: str, extra: Any = None) -> list:
    """The cheapest way to a tile that shows one of the symbols, from the player's tile to that one; or [].

    `extra(tile)` may add to the cost of ending there, or rule it out with None.
    """
    grid = list("".join(bot.memory["map"]))
    for tile in _fence(bot):
        grid[tile] = "X"
    costs, start = _costs(), _here()
    dangers = {} if symbols in ("Z", "S") else _dangers()
    came_from = {start: start}
    due = {0: [start]}  # Dijkstra's search, with a list of tiles for each cost in place of a heap
    best, best_cost, cost = None, 10_000, 0
    while due and cost < best_cost:
        for tile in due.pop(cost, []):
            if grid[tile] in symbols:
                more = extra(tile) if extra else 0
                if more is not None and cost + more < best_cost:
                    best, best_cost = tile, cost + more
            if grid[tile] in costs:
                for near in (tile - 1, tile + 1, tile - WIDTH, tile + WIDTH):
                    if near not in came_from:
                        came_from[near] = tile
                        due.setdefault(cost + costs.get(grid[near], 1) + dangers.get(near, 0), []).append(near)
        cost += 1
    if best is None:
        return []
    way = [best]
    while way[-1] != start:
        way.append(came_from[way[-1]])
    return way[::-1]
