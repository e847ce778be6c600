"""The method for every goal. It is asked again after each report, and gives each idle worker one short step."""

_WORK_FOR_A_HELPER = 20  # seconds of work that are worth one more summons, where there is no helper
_LOOK_AGAIN = 5  # seconds, when what it waits for has no set time


def supply(goals: list[dict], state: dict, crew: dict) -> dict:
    """Work towards all the goals at once, with whatever gathering, planting, building and crafting it takes."""
    town = _Town(state, crew)
    order = _Order(goals, town)
    wanted = _decide_buildings(town, order, crew["note"] or {})
    sites, unplaced = _sites_for(town, wanted)
    bill = _Bill(town, order.levels, sites)
    cause = _why_impossible(town, bill, order, wanted, crew["lead"])
    if cause:
        return {"failure": cause}
    steps = []
    plan = {"reason": f"Still to {bill.summary()}" if bill.summary() else "", "steps": steps, "note": wanted}

    def give(actor: dict, step: dict | None) -> bool:
        if step:
            town.assign(actor, step)
            steps.append(step | {"id": f"{actor['name']}@{state['time']:.2f}", "worker": actor["name"]})
        return step is not None

    give(state["avatar"], _summon_job(town, bill, order, unplaced))
    for me in [actor for actor in town.idle() if not actor["task"]]:
        if give(me, _lay_out_job(town, unplaced) or _next_job(town, bill, order, me)):
            bill = _Bill(town, order.levels, sites)
    plan["wait"] = _wait(town, bill)
    if not town.notes:
        for me in [actor for actor in town.idle() if not actor["task"]]:
            if give(me, _drop_job(bill, me)):
                break
    if town.notes or plan["wait"]:
        return plan
    if bill.summary():
        return {"failure": _why_stuck(town, bill)}
    for find in order.finds[:1]:
        if not give(town.idle()[0], _merge_job(town, find["item"], find["count"])):
            held = _listed({find["item"]: state["stock"][find["item"]]})
            return {"failure": f"no container holds {_listed({find['item']: find['count']})}: the town has {held}"}
    return plan | {"wait": _LOOK_AGAIN}


def _decide_buildings(town: _Town, order: _Order, decided: dict) -> dict:
    """A building once decided on is finished, although the work that justified it shrinks meanwhile."""
    wanted = decided | order.buildings
    bill = _Bill(town, order.levels, _sites_for(town, wanted)[0])
    for name, count in _buildings_wanted(town, bill, order).items():
        if name == "container" or name not in order.buildings:
            _at_least(wanted, name, max(count, decided.get(name, 0)))
    return wanted


def _summon_job(town: _Town, bill: _Bill, order: _Order, unplaced: dict) -> dict | None:
    state = town.state
    count = order.helpers - len(state["helpers"])
    if not (order.helpers or state["helpers"]):
        count = min(state["max_helpers"], _whole(bill.seconds(), _WORK_FOR_A_HELPER) + sum(unplaced.values()))
    if count <= 0 or state["avatar"]["name"] in town.notes:
        return None
    return _step(f"Summon {count} more", {"job": "summon"}, _skill("summon_helpers", count=count))


def _wait(town: _Town, bill: _Bill) -> float | None:
    """How soon there may be work for those left idle, though no worker reports."""
    state, idle = town.state, town.idle()
    if not idle:
        return None
    times = [actor["task"]["end"] - state["time"] for actor in idle if actor["task"]]
    if [item for item in bill.raw if item in town.rules["tree_drops"]]:
        times += [tree["grown_at"] - state["time"] for tree in state["trees"] if tree["grown_at"] > state["time"]]
    refilling = [ore for ore in bill.raw if _named(state["structures"], ore)]
    others = [name for name, actor in town.actors.items() if name not in town.workers and actor["task"]]
    if refilling or others or (town.taken and not town.notes):
        times.append(_LOOK_AGAIN)
    return max(min(times), 0.01) if times else None


def _why_impossible(town: _Town, bill: _Bill, order: _Order, wanted: dict, lead: str) -> str | None:
    """What can be told before any work is wasted."""
    state, rules = town.state, town.rules
    if order.helpers > state["max_helpers"]:
        return f"the town takes {state['max_helpers']} helpers at most, not {order.helpers}"
    if order.helpers > len(state["helpers"]) and lead != state["avatar"]["name"]:
        return f"only the avatar can summon, and this order is for {lead}"
    for name, count in wanted.items():
        if count > _limit(town, name) and (name in order.buildings or not _named(state["structures"], name)):
            return f"the town has ground for {_listed({name: _limit(town, name)})} in all, not {count}"
    capacity = _limit(town, "container") * rules["container_size"] + len(town.workers) * rules["stack"]
    if not order.farming and sum(order.levels.values()) > capacity:
        return f"the town can store {capacity} goods at most, with a container on every free plot"
    if bill.circular:
        return f"the recipe for {bill.circular[0]} leads back to itself, and there is not enough to start from"
    seed = rules["seed"]
    if bill.trees_short() and not (state["trees"] or state["stock"][seed] or seed in _total(state["piles"])):
        return "no tree is left, and no seed to grow one from"
    return None


def _why_stuck(town: _Town, bill: _Bill) -> str:
    if [actor for actor in town.idle() if actor["item"]]:
        return "every container is full, and no plot is left for another"
    return f"each thing that is left to do waits for another: {bill.summary()}"
