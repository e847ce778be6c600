"""Plans for the pack's goals."""

# The order for unlocking everything. Tools in one row share a table. The plant goes in early, as it is slow to ripen.
AGENDA = [
    ["make_wood_pickaxe", "make_wood_sword", "collect_wood", "place_table"],
    ["make_stone_pickaxe", "make_stone_sword", "collect_stone"],
    ["place_plant", "collect_sapling"],
    ["make_iron_pickaxe", "make_iron_sword", "collect_coal", "collect_iron", "place_furnace"],
    ["collect_diamond"],
    ["place_stone"],
    ["collect_drink"],
    ["eat_cow"],
    ["defeat_skeleton"],
    ["eat_plant"],
    ["defeat_zombie"],
    ["wake_up"],
]


def fulfil(goals: list[dict], state: dict, crew: dict) -> dict:
    """Take the order's goals one after another."""
    if crew["running"]:
        return {"keep": True}
    plan = _Steps(state, crew["memory"])
    for goal in [goal for goal in goals if not goal["done"]]:
        name = goal["name"]
        things = [value for key, value in goal["arguments"].items() if key != "count"]
        is_risky = name in ("defeat", "survive") or (name == "eat" and things == ["plant"])
        if is_risky and not (plan.has("stone_sword") or plan.has("iron_sword")):
            plan.make(["stone_sword"])  # and on the way a pickaxe, to dig a shelter with
        if name == "drink":
            plan.add(name, goal["condition"], "drink", {})
        elif name == "sleep":
            plan.add(name, goal["condition"], "sleep", {})
        elif name == "carry":
            plan.gather({things[0]: goal["target"]})
        elif name == "survive":
            plan.add(name, f"steps >= {state['steps'] + goal['target'] - goal['progress']}", "explore", {})
        else:
            deed = f"{name}_{things[0]}"
            plan.reach(deed, state["tally"].get(deed, 0) + goal["target"] - goal["progress"])
    return {"steps": plan.steps}


def unlock_everything(goals: list[dict], state: dict, crew: dict) -> dict:
    """Work down the agenda. A row that stalls goes to the back: not every world has a diamond within reach."""
    agenda = crew["note"] or AGENDA
    if crew["why"] == "stall" and crew["running"]:
        stalled = crew["running"][0]["note"]
        agenda = [row for row in agenda if row != stalled] + [stalled]
    elif crew["running"]:
        return {"keep": True}
    plan = _Steps(state, crew["memory"])
    for row in agenda:
        plan.note = row
        tools = [deed.removeprefix("make_") for deed in row if deed.startswith("make_") and not plan.did(deed)]
        if tools:
            plan.make(tools)
        if "place_plant" in row and not plan.did("place_plant"):
            plan.sow()
        for deed in row:
            plan.reach(deed, 1)
    return {"steps": plan.steps, "replace": True, "note": agenda}
