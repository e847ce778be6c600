"""Which buildings an order calls for: those that it cannot do without, and those that save more time than they cost.

A building goes by its kind, and a mine by its ore.
"""

_WORTH = 20  # seconds that one more building must take off the job
_SHARE = 0.6  # of the job's time that one kind of building may need: none is busy from the first moment to the last


def _buildings_wanted(town: _Town, bill: _Bill, order: _Order) -> dict:
    """How many of each there should be in all."""
    rules, workers = town.rules, len(town.workers)
    trees = bill.trees_short()
    harvest = rules["seconds"]["grow"] + rules["seconds"]["fell"] + 2 * _ROAMING
    horizon = _SHARE * bill.seconds() / workers
    wanted = {}
    if trees or order.farming:
        seeds = town.have(rules["seed"]) + town.piled.get(rules["seed"], 0)
        most = min(workers, _whole(seeds + town.standing * rules["tree_drops"][rules["seed"]], 8))
        rounds = lambda gardens: _whole(trees, 8 * gardens) * harvest
        wanted["garden"] = _enough(town, "garden", most, horizon, rounds)
        horizon = max(horizon, rounds(wanted["garden"]))
    for item in bill.crafts:
        kind = rules["recipes"][item]["station"]
        seconds = bill.craft_seconds(kind)
        wanted[kind] = _enough(town, kind, workers, horizon, lambda stations: seconds / stations)
    for ore in town.state["map"]["deposits"].values():
        if bill.to_win(ore):
            wanted[ore] = _enough(town, ore, workers, horizon, lambda mines: _refilling(town, bill, ore, mines))
    overflow = max(order.gain(town), sum(town.coming.values()) if order.needs_storage(town, bill) else 0) - town.room()
    if overflow > 0:
        wanted["container"] = town.state["buildings"]["container"] + _whole(overflow, rules["container_size"])
    return wanted


def _enough(town: _Town, name: str, most: int, horizon: float, seconds_with: Any) -> int:
    """At least one, and more while they hold the job up and one more would make a difference."""
    count = max(1, len(_of(town.state["structures"], name)))
    while count < most and seconds_with(count) > max(horizon, seconds_with(count + 1) + _WORTH):
        count += 1
    return count


def _refilling(town: _Town, bill: _Bill, ore: str, count: int) -> float:
    """How long this many mines take to yield the ore. A new one starts full."""
    mines = town.mines(ore)
    ready = sum([town.left[mine["id"]] for mine in mines]) + (count - len(mines)) * town.rules["mine_size"]
    return max(0, bill.to_win(ore) - ready) * town.rules["seconds"]["refill"] / count


def _of(buildings: list[dict], name: str) -> list[dict]:
    return [each for each in buildings if name == each["kind"] or (each["kind"] == "mine" and name == each["only"])]


def _kind_and_ore(town: _Town, name: str) -> tuple:
    return (name, None) if name in town.rules["buildings"] else ("mine", name)


def _sites_for(town: _Town, wanted: dict) -> tuple:
    """The sites to finish, and how many of each building have no site yet."""
    sites, unplaced = [], {}
    for name in sorted(wanted, key=lambda name: name == "mine"):  # mines of a given ore count as mines too
        short = wanted[name] - len(_of(town.state["structures"], name)) - len(_of(sites, name))
        if name == "mine":
            short -= sum([count for other, count in unplaced.items() if other not in town.rules["buildings"]])
        others = [site for site in _of(town.state["sites"], name) if site not in sites]
        chosen = sorted(others, key=lambda site: site["id"] not in town.taken)[: max(0, short)]
        sites += chosen
        if short > len(chosen):
            unplaced[name] = short - len(chosen)
    return sites, unplaced
