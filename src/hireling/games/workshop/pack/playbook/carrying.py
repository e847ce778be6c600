"""Skills that move goods between hands, containers, stations and sites."""


def store(bot: Bot) -> None:
    """Put whatever is carried into the nearest containers that have room."""
    while True:
        state = bot.state()
        me = _actor(state, bot.name)
        if not me["item"]:
            return
        boxes = [box for box in _built(state, "container") if _room(state, box, me["item"])]
        if not boxes:
            raise RuntimeError(f"No container has room for {me['item']}. Build one, or drop the load.")
        box = _nearest(me, boxes)
        if _in_reach(me, box):
            bot.put(box["id"], min(me["count"], _room(state, box, me["item"])))
        else:
            bot.walk_to(box["id"])  # then look again: others fill containers too


def fetch(bot: Bot, item: str, count: int, spare: str | None = None) -> None:
    """Take an item out of containers, but for the one to `spare`, until `count` (at most a stack) are carried."""
    while True:
        state = _make_room(bot, item)
        me = _actor(state, bot.name)
        if me["count"] >= count:
            return
        boxes = [box for box in _built(state, "container") if item in box["goods"] and box["id"] != spare]
        if not boxes:
            raise RuntimeError(f"The containers are {count - me['count']} {item} short.")
        box = _nearest(me, boxes)
        if _in_reach(me, box):
            bot.take(box["id"], item, min(count - me["count"], box["goods"][item]))
        else:
            bot.walk_to(box["id"])


def haul(bot: Bot, item: str, count: int, target: str) -> None:
    """Bring this many of an item, from hands or containers, to the container, station or site with this id."""
    state = bot.state()
    place = _by_id(state["structures"] + state["sites"], target)
    while count > 0:
        load = min(count, state["rules"]["stack"])
        fetch(bot, item, load, spare=target)
        _approach(bot, place)
        bot.put(target, load)
        count -= load


def _make_room(bot: Bot, item: str) -> dict:
    """Store a load of any other item. Returns the state afterwards."""
    state = bot.state()
    if _actor(state, bot.name)["item"] in (None, item):
        return state
    store(bot)
    return bot.state()


def _approach(bot: Bot, thing: dict) -> None:
    if not _in_reach(_actor(bot.state(), bot.name), thing):
        bot.walk_to(thing["id"])
