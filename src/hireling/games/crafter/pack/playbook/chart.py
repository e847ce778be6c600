"""The map that the player remembers, and the search for ways across it.

The map is `bot.memory["map"]`: rows of the view's own symbols, as last seen, with `?` for what never was.
A tile is an index into those rows laid end to end, and a side is the difference between neighbouring tiles.
"""

WIDTH, HEIGHT = 72, 70  # the world's 64x64, and what a view from its rim adds
MOVES = {-1: "move_left", 1: "move_right", -WIDTH: "move_up", WIDTH: "move_down"}
FACINGS = {"left": -1, "right": 1, "up": -WIDTH, "down": WIDTH}
ARROWS = {"<": -1, ">": 1, "^": -WIDTH, "v": WIDTH}
GROUND = ".:_"
OPEN = GROUND + "@CZS<>^v"  # ground, with or without something that moves on it


def _look(bot: Bot) -> dict:
    """The state, after copying its view onto the map."""
    state = bot.state()
    if "map" not in bot.memory:
        rim = ["X" * WIDTH] * 3
        bot.memory["map"] = rim + ["XXXX" + "?" * 64 + "XXXX"] * 64 + rim
    rows = bot.memory["map"]
    left, y = state["x"] + 32, state["y"] + 32
    for seen in state["view"]:
        rows[y] = rows[y][:left] + seen + rows[y][left + 9 :]
        y += 1
    return state


def _here(state: dict) -> int:
    return (state["y"] + HEIGHT // 2) * WIDTH + state["x"] + WIDTH // 2


def _ahead(state: dict) -> int:
    return _here(state) + FACINGS[state["facing"]]


def _count(state: dict, item: str) -> int:
    return state["inventory"].get(item, 0)


def _at(bot: Bot, tile: int) -> str:
    return bot.memory["map"][tile // WIDTH][tile % WIDTH]


def _around(bot: Bot, tile: int, across: int, down: int) -> str:
    """The symbols up to so many tiles across and down from a tile."""
    x, y = tile % WIDTH, tile // WIDTH
    return "".join([row[x - across : x + across + 1] for row in bot.memory["map"][y - down : y + down + 1]])


def _beside(bot: Bot, tile: int, symbols: str) -> list:
    """The neighbouring tiles that show one of the symbols."""
    return [tile + side for side in MOVES if _at(bot, tile + side) in symbols]


def _distance(one: int, other: int) -> int:
    return abs(one % WIDTH - other % WIDTH) + abs(one // WIDTH - other // WIDTH)


def _fence(bot: Bot) -> list:
    """The tiles that shield a growing plant, and so must not be dug."""
    plant = bot.memory.get("plant")
    if plant is None or _at(bot, plant) != "p":
        return []
    return [plant + side for side in MOVES if _at(bot, plant + side) not in OPEN]


def _costs(state: dict) -> dict:
    """About how many actions it takes to get onto each kind of tile. What is not listed bars the way."""
    costs = {symbol: 1 for symbol in OPEN}
    costs.update({"t": 3, "C": 3, "S": 4})
    for symbol, pickaxe in PICKAXES.items():
        if _count(state, pickaxe):
            costs[symbol] = 3
    if _count(state, "stone"):
        costs["~"] = 4  # fill it with a stone, and dig that out again
    if state["daylight"] < 0.8:
        costs["."] = 3  # zombies rise from grass
    return costs


def _dangers(state: dict) -> dict:
    """A surcharge for each tile that a zombie in view could strike next, or a skeleton could shoot at."""
    dangers: dict = {}
    if "zombie" not in state["sees"] and "skeleton" not in state["sees"]:
        return dangers
    for index, symbol in enumerate("".join(state["view"])):
        if symbol in "ZS":
            foe = _here(state) + (index // 9 - 3) * WIDTH + index % 9 - 4
            if symbol == "Z":
                tiles = {foe + step + blow for step in MOVES for blow in [0, *MOVES]}
            else:
                tiles = {foe + side * reach for side in MOVES for reach in range(1, 6)}
            for tile in tiles:
                dangers[tile] = dangers.get(tile, 0) + (6 if symbol == "Z" else 2)
    return dangers


def _route(bot: Bot, symbols: str, extra=None) -> list:
    """The cheapest way to a tile that shows one of the symbols, from the player's tile to that one; or [].

    `extra(tile)` may add to the cost of ending there, or rule it out with None.
    """
    state = _look(bot)
    grid = list("".join(bot.memory["map"]))
    for tile in _fence(bot):
        grid[tile] = "X"
    costs, start = _costs(state), _here(state)
    dangers = {} if symbols in ("Z", "S") else _dangers(state)
    came_from = {start: start}
    # Dijkstra's search, with a list of tiles for each cost because the sandbox has no heap.
    due = {0: [start]}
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
