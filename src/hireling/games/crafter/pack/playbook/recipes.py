"""What things are made of."""

MOST = 9  # of an item in the inventory, and of health, food, drink and energy
SOURCES = {"sapling": ".", "wood": "t", "coal": "c", "iron": "i", "stone": "#", "diamond": "d"}
PICKAXES = {"#": "wood_pickaxe", "c": "wood_pickaxe", "i": "stone_pickaxe", "d": "iron_pickaxe"}
STATIONS = {"table": "T", "furnace": "F"}
PLACED = {"stone": {"stone": 1}, "table": {"wood": 2}, "furnace": {"stone": 4}, "plant": {"sapling": 1}}
TOOLS = {
    "wood_pickaxe": {"wood": 1},
    "wood_sword": {"wood": 1},
    "stone_pickaxe": {"wood": 1, "stone": 1},
    "stone_sword": {"wood": 1, "stone": 1},
    "iron_pickaxe": {"wood": 1, "coal": 1, "iron": 1},
    "iron_sword": {"wood": 1, "coal": 1, "iron": 1},
}


def _check_name(name: str, known: dict) -> None:
    if name not in known:
        raise ValueError(f"{name!r} is not one of: {', '.join(known)}.")


def _stations(tool: str) -> list:
    return ["table", "furnace"] if "iron" in TOOLS[tool] else ["table"]


def _materials(things: list) -> dict:
    """What placing or making all these things uses up."""
    totals: dict = {}
    for thing in things:
        for item, count in (PLACED.get(thing) or TOOLS[thing]).items():
            totals[item] = totals.get(item, 0) + count
    return totals
