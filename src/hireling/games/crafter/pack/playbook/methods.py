"""From goals to steps: the only place that knows what must come before what."""

# The order for unlocking everything. Achievements in one row share a trip for materials.
AGENDA = [
    ["collect_wood", "place_table", "make_wood_pickaxe", "make_wood_sword"],
    ["collect_stone", "make_stone_pickaxe", "make_stone_sword"],
    ["collect_sapling", "place_plant"],
    ["collect_coal", "collect_iron", "place_furnace", "make_iron_pickaxe", "make_iron_sword"],
    ["collect_diamond"],
    ["place_stone"],
    ["collect_drink"],
    ["eat_cow"],
    ["defeat_skeleton"],
    ["eat_plant"],
    ["defeat_zombie"],
    ["wake_up"],
]
SPARE_WOOD = 5  # there is none in the mountains
FENCE = 4  # stones


class _Steps:
    """Steps in a row, and what the player will carry and have done after the last of them."""

    def __init__(self, state: dict, memory: dict) -> None:
        self.steps = []
        self.carried = dict(state["inventory"])
        self.tally = dict(state["tally"])
        self.sown = _plant(memory) is not None

    def add(self, title: str, done: str, skill: str, arguments: dict) -> None:
        self.steps.append(
            {
                "id": f"{len(self.steps) + 1}-{skill}",
                "title": title.replace("_", " ").capitalize(),
                "done": done,
                "after": [step["id"] for step in self.steps[-1:]],
                "candidates": [{"skill": skill, "arguments": arguments, "repeat": True}],
            }
        )

    def add_deed(self, deed: str, skill: str, arguments: dict) -> None:
        self.tally[deed] = self.tally.get(deed, 0) + 1
        self.add(deed, f"tally.{deed} >= {self.tally[deed]}", skill, arguments)

    def has(self, item: str) -> int:
        return self.carried.get(item, 0)

    def spend(self, things: list) -> None:
        for item, count in _materials(things).items():
            self.carried[item] -= count

    def equip_for(self, item: str) -> None:
        pickaxe = PICKAXES.get(SOURCES[item])
        if pickaxe and not self.has(pickaxe):
            self.make([pickaxe])

    def gather(self, totals: dict) -> None:
        for item, total in totals.items():  # pickaxes first, since making one uses up materials
            if self.has(item) < total:
                self.equip_for(item)
        for item in SOURCES:
            if self.has(item) < totals.get(item, 0):
                total = min(totals[item] + (SPARE_WOOD if item == "wood" else 0), MOST)
                arguments = {"item": item, "total": total}
                self.add(f"Gather {item}, up to {total}", f"inventory.{item} >= {total}", "collect", arguments)
                self.tally["collect_" + item] = self.tally.get("collect_" + item, 0) + total - self.has(item)
                self.carried[item] = total

    def make(self, tools: list) -> None:
        """Tools that are made at one table."""
        things = _stations(tools[0]) + tools
        self.gather(_materials(things))
        for tool in tools:
            self.add_deed("make_" + tool, "craft", {"tool": tool})
            self.carried[tool] = self.has(tool) + 1
        for station in _stations(tools[0]):
            self.tally.setdefault("place_" + station, 1)
        self.spend(things)

    def sow(self) -> None:
        self.gather({"sapling": 1, "stone": FENCE})
        self.add("Sow a plant and fence it in", "memory.sown", "sow", {})
        self.tally["place_plant"] = self.tally.get("place_plant", 0) + 1
        self.spend(["plant"] + ["stone"] * FENCE)
        self.sown = True

    def do(self, deed: str) -> None:
        """Do once more what the achievement of this name is for."""
        verb, thing = deed.split("_", 1)
        if deed == "collect_drink":
            self.add_deed(deed, "drink", {})
        elif deed == "wake_up":
            self.add_deed(deed, "sleep", {})
        elif deed == "eat_plant":
            if not self.sown:
                self.sow()
            self.add_deed(deed, "harvest", {})
        elif verb in ("eat", "defeat"):
            self.add_deed(deed, "hunt", {"creature": thing})
        elif verb == "make":
            self.make([thing])
        elif verb == "place":
            self.gather(PLACED[thing])
            self.add_deed(deed, "place", {"thing": thing})
            self.spend([thing])
        else:
            self.equip_for(thing)
            self.add_deed(deed, "collect", {"item": thing, "total": self.has(thing) + 1})
            self.carried[thing] = self.has(thing) + 1


def fulfil(goals: list[dict], state: dict, crew: dict) -> dict:
    if crew["running"]:
        return {"keep": True}
    plan = _Steps(state, crew["memory"])
    for goal in goals:
        if goal["done"]:
            continue
        name, arguments = goal["name"], goal["arguments"]
        if name == "carry":
            plan.gather({arguments["item"]: arguments["count"]})
        elif name == "drink":
            plan.add(name, goal["condition"], "drink", {})
        elif name == "sleep":
            plan.do("wake_up")
        elif name == "survive":
            plan.add(name, f"steps >= {state['steps'] + goal['target'] - goal['progress']}", "explore", {})
        else:
            for _ in range(goal["target"] - goal["progress"]):
                plan.do(f"{name}_{list(arguments.values())[0]}")
    return {"steps": plan.steps}


def unlock_everything(goals: list[dict], state: dict, crew: dict) -> dict:
    if crew["running"]:
        return {"keep": True}
    plan = _Steps(state, crew["memory"])
    for row in AGENDA:
        tools = [deed[5:] for deed in row if deed.startswith("make_") and deed not in plan.tally]
        if tools:
            plan.make(tools)
        if "place_plant" in row and "place_plant" not in plan.tally:
            plan.sow()
        for deed in row:
            if deed not in plan.tally:
                plan.do(deed)
    return {"steps": plan.steps}
