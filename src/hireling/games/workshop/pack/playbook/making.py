"""Skills that turn stock into items and buildings."""


def craft_item(bot: Bot, item: str, station: str | None = None) -> None:
    """Craft one item from materials in stock, at this station or else a free one. It ends up in hand."""
    state = bot.state()
    recipe = state["rules"]["recipes"][item]
    stations = [each for each in _built(state, recipe["station"]) if station in (None, each["id"])]
    if not stations:
        raise RuntimeError(f"There is no {recipe['station']}. Build one.")
    bench = _claim(bot, _actor(state, bot.name), stations)
    while bench is None:
        bot.wait(2)
        state = bot.state()
        bench = _claim(bot, _actor(state, bot.name), [_by_id(state["structures"], each["id"]) for each in stations])
    for leftover, count in _lacking(bench["goods"], recipe["needs"]).items():
        take_from(bot, bench["id"], leftover, count)
    for material, count in _lacking(recipe["needs"], bench["goods"]).items():
        haul(bot, material, count, bench["id"])
    _approach(bot, _make_room(bot, item), bench["id"])
    bot.craft(bench["id"], item)
    bot.take(bench["id"], item)


def take_from(bot: Bot, source: str, item: str, count: int) -> None:
    """Take goods out of the container, station or site with this id."""
    _make_room(bot, item)
    bot.walk_to(source)
    bot.take(source, item, count)


def construct(bot: Bot, kind: str, ore: str | None = None, site: str | None = None) -> str:
    """Put up one building from materials in stock, on this site or else a new one. A mine needs its `ore`."""
    site = site or bot.lay_out(kind, ore)["id"]
    state = bot.state()
    place = _by_id(state["sites"], site)
    lacking = _lacking(state["rules"]["buildings"][kind]["needs"], place["goods"])
    carried = _actor(state, bot.name)["item"]
    for material in sorted(lacking, key=lambda material: material != carried):
        haul(bot, material, lacking[material], site)
    _approach(bot, bot.state(), site)
    bot.build(site)
    return site


def summon_helpers(bot: Bot, count: int) -> list[str]:
    """Call up this many helpers, and return their names. Only the avatar can."""
    return [bot.summon()["id"] for _ in range(count)]
