"""What the player sees, and the map that it remembers.

The map is `bot.memory["map"]`: rows of the view's own symbols, as last seen, with `?` for what never was.
A tile is an index into those rows laid end to end, and a side is the difference between neighbouring tiles.
"""

WIDTH, HEIGHT = 72, 70  # the world's 64x64, and what a view from its rim adds
MOVES = {-1: "move_left", 1: "move_right", -WIDTH: "move_up", WIDTH: "move_down"}
FACINGS = {"left": -1, "right": 1, "up": -WIDTH, "down": WIDTH}
ARROWS = {"<": -1, ">": 1, "^": -WIDTH, "v": WIDTH}
GROUND = ".:_"
OPEN = GROUND + "@CZS<>^v"  # ground, with or without something that moves on it
GAP = OPEN + "?"  # what cannot be trusted to keep creatures out

NOW: dict = {}  # the state at the last look; every skill begins with one


def _look(bot: Bot) -> None:
    """Bring NOW and the map up to date."""
    NOW.update(bot.state())
    if "map" not in bot.memory:
        rim = ["X" * WIDTH] * 3
        bot.memory["map"] = rim + ["XXXX" + "?" * 64 + "XXXX"] * 64 + rim
    rows, left = bot.memory["map"], NOW["x"] + 32
    for y, seen in enumerate(NOW["view"], NOW["y"] + 32):
        rows[y] = rows[y][:left] + seen + rows[y][left + 9 :]


def _act(bot: Bot, action: str) -> None:
    bot.act(action=action)
    _look(bot)


def _here() -> int:
    return (NOW["y"] + HEIGHT // 2) * WIDTH + NOW["x"] + WIDTH // 2


def _ahead() -> int:
    return _here() + FACINGS[NOW["facing"]]


def _count(item: str) -> int:
    return NOW["inventory"].get(item, 0)


def _tally(deed: str) -> int:
    return NOW["tally"].get(deed, 0)


def _in_view(symbols: str) -> list:
    """The tiles in view that show one of the symbols."""
    view, corner = "".join(NOW["view"]), _here() - 3 * WIDTH - 4
    if not any(symbol in view for symbol in symbols):
        return []
    return [corner + index // 9 * WIDTH + index % 9 for index, symbol in enumerate(view) if symbol in symbols]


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
