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
        if not _in_reach(me, box):
            bot.walk_to(box["id"])  # then look again: others fill containers too
        elif _room(state, box, me["item"]) < me["count"]:
            bot.put(box["id"], _room(state, box, me["item"]))
        else:
            bot.put(box["id"], me["count"])
            return


def fetch(bot: Bot, item: str, count: int, spare: str | None = None) -> None:
    """Take an item out of containers until `count` (at most a stack) are carried. `spare` is one to leave alone."""
    while True:
        state = _make_room(bot, item)
        me = _actor(state, bot.name)
        short = count - me["count"]
        if short <= 0:
            return
        boxes = [box for box in _built(state, "container") if item in box["goods"] and box["id"] != spare]
        if not boxes:
            raise RuntimeError(f"The containers are {short} {item} short.")
        box = _nearest(me, boxes)
        if not _in_reach(me, box):
            bot.walk_to(box["id"])
        elif box["goods"][item] < short:
            bot.take(box["id"], item, box["goods"][item])
        else:
            bot.take(box["id"], item, short)
            return


def haul(bot: Bot, item: str, count: int, target: str) -> None:
    """Bring this many of an item, from hands or containers, to the container, station or site with this id."""
    stack = bot.state()["rules"]["stack"]
    while count > 0:
        load = min(count, stack)
        fetch(bot, item, load, spare=target)
        _approach(bot, bot.state(), target)
        bot.put(target, load)
        count -= load


def _make_room(bot: Bot, item: str) -> dict:
    """Store a load of any other item. Returns the state afterwards."""
    state = bot.state()
    if _actor(state, bot.name)["item"] in (None, item):
        return state
    store(bot)
    return bot.state()


def _approach(bot: Bot, state: dict, building: str) -> None:
    if not _in_reach(_actor(state, bot.name), _by_id(state["structures"] + state["sites"], building)):
        bot.walk_to(building)
