_READINGS = ["position", "hits", "backpack", "bank_gold", "skills"]


def shop_for(bot: Bot, item: str, total: int) -> None:
    """In the shop, buy until the backpack holds `total` of an item, waiting for the shelves to fill if need be."""
    state = _look(bot)
    while state["backpack"][item] < total:
        if state["dialog"] != "shop":
            bot.open_shop()
        elif state["shelves"][item]:
            bot.buy(item, min(total - state["backpack"][item], state["shelves"][item]))
        else:
            bot.wait(5)
        state = _look(bot)


def fight(bot: Bot) -> None:
    """Fight the monsters in sight until none is left, for a minute at most."""
    for second in range(60):
        state = _look(bot)
        if not (state["alive"] and state["monsters"]):
            return
        if state["activity"] != "fighting" or second == 0:  # at first it may be fighting the dummy
            bot.attack(state["monsters"][0]["id"])
        bot.wait(1)


def flee(bot: Bot) -> None:
    """Leave this place, since monsters do not follow, and wait outside until they have gone."""
    for _ in range(30):
        state = _look(bot)
        if not (state["alive"] and state["monsters"]):
            return
        if state["place"]:
            _follow(bot, state, _path(state, state["places"][state["place"]]["area"], False))
        else:
            bot.wait(1)


def _readable(state: dict[str, Any]) -> bool:
    return all(state.get(name) is not None for name in _READINGS)


def _look(bot: Bot) -> dict[str, Any]:
    """The state, with no reading missing."""
    for _ in range(20):
        state = bot.state()
        if _readable(state):
            return state
        bot.wait(1)
    raise RuntimeError("The state has had missing readings for 20 s.")
