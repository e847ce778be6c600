"""Drinking, hunting, fighting and sleeping."""

PREY = {"cow": "C", "zombie": "Z", "skeleton": "S"}


def drink(bot: Bot) -> None:
    """Find water and drink until full."""
    _look(bot)
    sips = _tally("collect_drink")
    while _tally("collect_drink") == sips or NOW["drink"] < MOST:
        if not _close_in(bot, "~"):
            raise RuntimeError("No water is within reach.")


def hunt(bot: Bot, creature: str) -> None:
    """Find a cow, zombie or skeleton and kill it. A cow is eaten on the spot."""
    _check_name(creature, PREY)
    _look(bot)
    deed = "eat_cow" if creature == "cow" else "defeat_" + creature
    kills = _tally(deed)
    while _tally(deed) == kills:
        if NOW["ahead"] == creature:
            _act(bot, "do")
        elif not _close_in(bot, PREY[creature]):
            _roam(bot, "_" if creature == "skeleton" else ".")


def fight(bot: Bot) -> None:
    """Strike at zombies and skeletons for as long as one stands next to the player."""
    _look(bot)
    while foes := _beside(bot, _here(), "ZS"):
        _use(bot, _ahead() if _ahead() in foes else foes[0], "do")


def sleep(bot: Bot) -> None:
    """Sleep on the spot until rested or hurt, waiting to be tired first. A zombie takes 7 health from a sleeper."""
    _look(bot)
    while not NOW["sleeping"]:
        _act(bot, "sleep")
    while NOW["sleeping"]:
        _act(bot, "noop")
