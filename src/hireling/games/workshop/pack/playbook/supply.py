"""The method for every goal. It is asked again after each report, and gives each idle worker one short step."""


def supply(goals: list[dict], state: dict, crew: dict) -> dict:
    """Work towards all the goals at once, with whatever gathering, planting, building and crafting they take."""
    order, town = _Order(goals, state), _Town(state, crew)
    wanted = dict(crew["note"] or {})
    bill = _Bill(town, order.levels, _sites_for(town, wanted | order.buildings)[0])
    for name, count in _buildings_wanted(town, bill, order).items():
        _at_least(wanted, name, count)
    sites, unplaced = _sites_for(town, wanted | order.buildings)
    steps = []
    for name in town.workers:
        me = town.actors[name]
        if name in town.notes or me["task"]:
            continue
        bill = _Bill(town, order.levels, sites)
        step = None
        if unplaced and "lay" not in [note["job"] for note in town.notes.values()]:
            calls = []
            for each, count in unplaced.items():
                kind, ore = _kind_and_ore(town, each)
                calls += [{"tool": "lay_out", "arguments": {"kind": kind, "ore": ore, "x": 20, "y": 9}}] * count
            step = _step(f"Lay out {_listed(unplaced)}", {"job": "lay"}, *calls)
        step = step or _build_job(town, bill, me) or _plant_job(town, bill, order, me)
        if me["item"]:
            step = step or _store_job(town, me)
        else:
            step = step or _craft_job(town, bill, me) or _gather_job(town, bill, me)
        if step:
            _add(town.coming, _load(me), -1)
            town.book(me, step["note"])
            steps.append(step | {"id": f"{name}@{state['time']:.2f}", "worker": name})
    return {"reason": bill.summary(), "steps": steps, "wait": 10, "note": wanted}
