"""Growing a plant. It ripens after 300 steps with the player near, and dies as soon as a creature stands next to it."""

GAP = OPEN + "?"


def _plant(memory: dict):
    """The tile of the sown plant, unless it is known to be gone."""
    tile = memory.get("plant")
    return tile if tile and memory["map"][tile // WIDTH][tile % WIDTH] in "pP" else None


def sow(bot: Bot) -> None:
    """Plant a sapling, and fence it in with the stones in the inventory: it takes up to 4."""
    _look(bot)
    if not _plant(bot.memory):
        bot.memory["sown"] = False
        way = _route(bot, ".", lambda tile: 5 * len(_beside(bot, tile, GAP)))
        _follow(bot, way[:-1])
        gaps = len(_beside(bot, way[-1], GAP)) + 1 if way else 4
        if not _put(bot, "plant", lambda stand, tile: len(_beside(bot, tile, GAP)) <= gaps):
            place(bot, "plant")
        bot.memory["plant"] = _ahead(_look(bot))
    plant = bot.memory["plant"]
    while _count(_look(bot), "stone") and _plant(bot.memory) and _beside(bot, plant, GAP):
        if not _put(bot, "stone", lambda stand, tile: tile - plant in MOVES):
            break
    bot.memory["sown"] = True


def harvest(bot: Bot) -> None:
    """Stay near the sown plant until it is ripe, then eat its fruit."""
    while _look(bot)["ahead"] != "ripe_plant":
        plant = _plant(bot.memory)
        if "ripe_plant" in _look(bot)["sees"] or (plant and _at(bot, plant) == "P"):
            _close_in(bot, "P")
        elif not plant:
            raise RuntimeError("No plant is growing.")
        elif _distance(_here(_look(bot)), plant) > 3:
            _head_along(
                bot, _route(bot, OPEN + "#t", lambda tile, plant=plant: 0 if _distance(tile, plant) < 4 else None)
            )
        elif not _dodge(bot):
            bot.act(action="noop")
    bot.act(action="do")
