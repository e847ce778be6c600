"""Which buildings an order calls for: those that it cannot do without, and those that save more time than they cost.

A building's name is its kind, or for a mine its ore.
"""

_WORTH = 20  # seconds that one more building must take off the job
_SHARE = 0.6  # of the job's time that one kind of building may need: none is busy from first to last


def _buildings_wanted(town: _Town, bill: _Bill, order: _Order) -> dict:
    """How many of each there should be in all."""
    rules, wanted = town.rules, {}
    horizon = _SHARE * bill.seconds() / len(town.workers)
    trees = bill.trees_short()
    if trees or order.farming:
        seed = rules["seed"]
        seeds = town.have(seed) + town.piled.get(seed, 0) + town.standing * rules["tree_drops"][seed]
        harvest = rules["seconds"]["grow"] + rules["seconds"]["fell"] + 2 * _ROAMING
        times = [_whole(trees, _FIELDS * n) * harvest for n in _counts(town, "garden", _whole(seeds, _FIELDS))]
        wanted["garden"] = _enough(times, horizon)
        horizon = max(horizon, times[wanted["garden"] - 1])
    for kind in [rules["recipes"][item]["station"] for item in bill.crafts]:
        seconds = bill.craft_seconds(kind)
        most = _tiles(town, kind) // 3  # stations share their ground with containers
        wanted[kind] = _enough([seconds / n for n in _counts(town, kind, most)], horizon)
    for ore in town.state["ground"]["deposits"].values():
        if bill.to_win(ore):
            wanted[ore] = _enough(
                [_refilling(town, bill, ore, n) for n in _counts(town, ore, bill.to_win(ore))], horizon
            )
    overflow = _room_wanted(town, bill, order) - town.room()
    if overflow > 0:
        more = _whole(overflow, rules["container_size"])
        wanted["container"] = min(town.state["buildings"]["container"] + more, _limit(town, "container"))
    return wanted


def _counts(town: _Town, name: str, most: int) -> range:
    """The numbers of a building that are worth a thought."""
    return range(1, max(1, min(most, len(town.workers), _limit(town, name))) + 1)


def _enough(times: list[float], horizon: float) -> int:
    """Given the time that 1, 2, ... buildings take: add one while they hold the job up and it makes a difference."""
    count = 1
    while count < len(times) and times[count - 1] > max(horizon, times[count] + _WORTH):
        count += 1
    return count


def _refilling(town: _Town, bill: _Bill, ore: str, count: int) -> float:
    """How long this many mines take to yield the ore. A new one starts full."""
    left = [town.ore_left[mine["id"]] for mine in _named(town.state["structures"], ore)][:count]
    ready = sum(left) + (count - len(left)) * town.rules["mine_size"]
    return max(0, bill.to_win(ore) - ready) * town.rules["seconds"]["refill"] / count


def _room_wanted(town: _Town, bill: _Bill, order: _Order) -> int:
    """Room for what is on its way, and some more for a big order. A small errand can stay in hand."""
    gain = sum(_lacking(order.levels, town.state["stock"]).values())
    hands_full = len([actor for actor in town.idle() if actor["item"]]) == len(town.workers)
    if gain > town.rules["stack"] or bill.crafts or order.finds or (hands_full and (bill.raw or bill.sites)):
        return max(min(gain, town.rules["container_size"] // 2), sum(town.coming.values()))
    return 0


def _sites_for(town: _Town, wanted: dict) -> tuple:
    """The sites to finish, and how many of each building have no site yet."""
    sites, unplaced = [], {}
    for name in sorted(wanted, key=lambda name: name == "mine"):  # last, as a mine of any ore counts
        short = wanted[name] - len(_named(town.state["structures"] + sites, name))
        short -= sum([count for other, count in unplaced.items() if _kind(town, other) == name])
        others = [site for site in _named(town.state["sites"], name) if site not in sites]
        chosen = sorted(others, key=lambda site: site["id"] not in town.taken)[: max(0, short)]
        sites += chosen
        if short > len(chosen):
            unplaced[name] = short - len(chosen)
    return sites, unplaced


def _named(buildings: list[dict], name: str) -> list[dict]:
    return [each for each in buildings if name == each["kind"] or (each["kind"] == "mine" and name == each["only"])]


def _kind(town: _Town, name: str) -> str:
    return name if name in town.rules["buildings"] else "mine"


def _tiles(town: _Town, name: str) -> int:
    ground, kind = town.state["ground"], _kind(town, name)
    symbols = [each for each in town.rules["buildings"][kind]["ground"] if name in (kind, ground["deposits"].get(each))]
    return sum([ground["tiles"][symbol] for symbol in symbols])


def _limit(town: _Town, name: str) -> int:
    """How many there can be in all, with the ground that other kinds have left."""
    blueprints, kind = town.rules["buildings"], _kind(town, name)
    rivals = [each for each in blueprints if each != kind and blueprints[each]["ground"] == blueprints[kind]["ground"]]
    placed = town.state["structures"] + town.state["sites"]
    return _tiles(town, name) - len([each for each in placed if each["kind"] in rivals])
