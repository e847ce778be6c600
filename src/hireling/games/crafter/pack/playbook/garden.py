"""Growing a plant. It ripens after 300 steps with the player near, and dies as soon as a creature stands next to it."""


def _plant(memory: dict) -> int | None:
    """The tile of the sown plant, unless it is known to be gone."""
    tile = memory.get("plant")
    return tile if tile and memory["map"][tile // WIDTH][tile % WIDTH] in "pP" else None


def _fence(bot: Bot) -> list:
    """The tiles that shield a growing plant, and so must not be dug."""
    plant = bot.memory.get("plant")
    if plant is None or _at(bot, plant) != "p":
        return []
    return [plant + side for side in MOVES if _at(bot, plant + side) not in OPEN]


def sow(bot: Bot) -> None:
    """Plant a sapling, and fence it in with the stones in the inventory: it takes up to 4."""
    _look(bot)
    if not _plant(bot.memory):
        way = _route(bot, ".", lambda tile: 5 * len(_beside(bot, tile, GAP)))
        _follow(bot, way[:-1])
        gaps = len(_beside(bot, way[-1], GAP)) + 1 if way else 4
        if not _put(bot, "plant", lambda stand, tile: len(_beside(bot, tile, GAP)) <= gaps):
            place(bot, "plant")
        bot.memory["plant"] = _ahead()
    plant = bot.memory["plant"]
    while _count("stone") and _plant(bot.memory) and _beside(bot, plant, GAP):
        if not _put(bot, "stone", lambda stand, tile: tile - plant in MOVES):
            break
    bot.memory["sown_at"] = NOW["steps"]


def _wait_near(bot: Bot, plant: int) -> None:
    if _distance(_here(), plant) > 3:
        _head_along(bot, _route(bot, OPEN + "#t", lambda tile: 0 if _distance(tile, plant) <= 3 else None))
    elif not _dodge(bot):
        _act(bot, "noop")


def harvest(bot: Bot) -> None:
    """Stay near the sown plant until it is ripe, then eat its fruit."""
    _look(bot)
    while NOW["ahead"] != "ripe_plant":
        plant = _plant(bot.memory)
        if "P" in "".join(bot.memory["map"]):
            if not _close_in(bot, "P"):
                raise RuntimeError("The ripe plant is out of reach.")
        elif plant:
            _wait_near(bot, plant)
        else:
            raise RuntimeError("No plant is growing.")
    _act(bot, "do")
