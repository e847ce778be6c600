"""Drinking, hunting, fighting and sleeping."""

PREY = {"cow": "C", "zombie": "Z", "skeleton": "S"}
HEALTH = {"cow": 3, "zombie": 5, "skeleton": 3}
DAMAGE = {"wood_sword": 2, "stone_sword": 3, "iron_sword": 5}


def drink(bot: Bot) -> None:
    """Find water and drink until full."""
    while True:
        if _look(bot)["ahead"] == "water":
            bot.act(action="do")
            if _look(bot)["drink"] == MOST:
                return
        elif not _close_in(bot, "~"):
            raise RuntimeError("No water is within reach.")


def hunt(bot: Bot, creature: str) -> None:
    """Find a cow, zombie or skeleton and kill it. A cow is eaten on the spot."""
    _check_name(creature, PREY)
    health = HEALTH[creature]
    while health > 0:
        state = _look(bot)
        if state["ahead"] == creature:
            bot.act(action="do")
            health -= max([DAMAGE.get(item, 1) for item in [*state["inventory"], "fist"]])
            if _look(bot)["food"] > state["food"]:
                return
        elif not _close_in(bot, PREY[creature]):
            _roam(bot, "_" if creature == "skeleton" else ".")


def fight(bot: Bot) -> None:
    """Strike at zombies and skeletons for as long as one stands next to the player."""
    while True:
        state = _look(bot)
        foes = _beside(bot, _here(state), "ZS")
        if not foes:
            return
        _use(bot, _ahead(state) if _ahead(state) in foes else foes[0], "do")


def sleep(bot: Bot) -> None:
    """Sleep on the spot until rested or hurt, waiting to be tired first. A zombie takes 7 health from a sleeper."""
    while not _look(bot)["sleeping"]:
        bot.act(action="sleep")
    while _look(bot)["sleeping"]:
        bot.act(action="noop")
