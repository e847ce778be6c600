"""Skills that win raw materials. Each leaves them in hand, where they count as stock, and returns how many are held."""


def pick_up(bot: Bot, item: str, count: int) -> int:
    """Collect an item from piles on the ground, until `count` (at most a stack) are carried or none is left."""
    while True:
        state = _make_room(bot, item)
        me = _actor(state, bot.name)
        if me["count"] >= count:
            return me["count"]
        piles = [pile for pile in state["piles"] if item in pile["goods"]]
        if not piles:
            return _some(me, f"No {item} lies on the ground.")
        pile = _claim(bot, me, piles) or _nearest(me, piles)
        if _in_reach(me, pile):
            bot.take(pile["id"], item, min(count - me["count"], pile["goods"][item]))
            bot.release(pile["id"])
        else:
            bot.walk_to(pile["id"])


def fell_trees(bot: Bot, item: str, count: int) -> int:
    """Fell trees and take their wood or seeds, until `count` (at most a stack) are carried or no tree is left."""
    while True:
        state = _make_room(bot, item)
        me = _actor(state, bot.name)
        if me["count"] >= count:
            return me["count"]
        in_use = [actor["task"]["target"] for actor in _actors(state).values() if actor["task"]]
        tree = _claim(bot, me, [tree for tree in _grown(state) if tree["id"] not in in_use])
        if tree is None:
            return _some(me, "No grown tree is free. Plant seeds in a garden, and wait for them to grow.")
        bot.walk_to(tree["id"])
        bot.fell(tree["id"])
        for pile in bot.state()["piles"]:
            if _distance(pile, tree) == 0 and item in pile["goods"]:
                bot.take(pile["id"], item, min(count - me["count"], pile["goods"][item]))


def dig(bot: Bot, ore: str, count: int, mine: str | None = None) -> int:
    """Mine stone, coal or an ore until `count` (at most a stack) are carried, at this mine or else the fullest."""
    state = _make_room(bot, ore)
    mines = [each for each in _built(state, "mine") if each["only"] == ore and mine in (None, each["id"])]
    if not mines:
        raise RuntimeError(f"There is no {ore} mine. Build one.")
    mine = max(mines, key=lambda each: each["goods"].get(ore, 0))["id"]
    bot.walk_to(mine)
    while True:
        state = bot.state()
        held = _actor(state, bot.name)["count"]
        if held >= count:
            return held
        left = _by_id(state["structures"], mine)["goods"].get(ore, 0)
        if left:
            bot.mine(mine, min(count - held, left))
        else:
            bot.wait(state["rules"]["seconds"]["refill"])


def plant_seeds(bot: Bot, garden: str | None = None) -> int:
    """Plant the seeds that are carried, in this garden or else the nearest with free fields. Returns how many."""
    state = bot.state()
    me = _actor(state, bot.name)
    if me["item"] != state["rules"]["seed"]:
        raise RuntimeError(f"No {state['rules']['seed']} is in hand. Pick some up first.")
    gardens = [each for each in _built(state, "garden") if garden in (None, each["id"]) and _free_fields(state, each)]
    chosen = _claim(bot, me, gardens)
    if chosen is None:
        raise RuntimeError("No garden with a free field is to be had. Build one, or fell its trees.")
    bot.walk_to(chosen["id"])
    count = min(me["count"], _free_fields(state, chosen))
    for _ in range(count):
        bot.plant(chosen["id"])
    return count


def _some(actor: dict, cause: str) -> int:
    """Part of a load is a result; none is a failure."""
    if not actor["count"]:
        raise RuntimeError(cause)
    return actor["count"]
