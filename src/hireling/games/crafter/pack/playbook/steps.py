"""From something to do to the steps that do it: the only place that knows what must come before what."""

SPARE_WOOD = 5  # for the next table and tool, since there is no tree in the mountains
FENCE = 4  # stones


class _Steps:
    """Steps in a row, and what the player will carry and have done after the last of them."""

    def __init__(self, state: dict, memory: dict) -> None:
        self.steps: list = []
        self.now = state["steps"]
        self.carried = dict(state["inventory"])
        self.tally = dict(state["tally"])
        self.sown = _plant(memory) is not None
        self.note: Any = None

    def add(self, title: str, done: str, skill: str, arguments: dict) -> None:
        # With `repeat`, a skill that a reflex broke into starts again, and ends as soon as `done` holds.
        step = {
            "id": f"{self.now}.{len(self.steps) + 1}",
            "title": title.replace("_", " ").capitalize(),
            "done": done,
            "after": [step["id"] for step in self.steps[-1:]],
            "candidates": [{"skill": skill, "arguments": arguments, "repeat": True}],
            "note": self.note,
        }
        self.steps.append(step)

    def has(self, item: str) -> int:
        return self.carried.get(item, 0)

    def did(self, deed: str) -> int:
        return self.tally.get(deed, 0)

    def add_deed(self, deed: str, times: int, skill: str, arguments: dict) -> None:
        self.tally[deed] = self.did(deed) + times
        self.add(deed, f"tally.{deed} >= {self.did(deed)}", skill, arguments)

    def spend(self, things: list) -> None:
        for item, count in _materials(things).items():
            self.carried[item] -= count

    def equip_for(self, item: str) -> None:
        pickaxe = PICKAXES.get(SOURCES[item])
        if pickaxe and not self.has(pickaxe):
            self.make([pickaxe])

    def gather(self, totals: dict, spare_wood: int = 0) -> None:
        for item, total in totals.items():  # pickaxes first, since making one uses up materials
            if self.has(item) < total:
                self.equip_for(item)
        for item in SOURCES:
            if self.has(item) < totals.get(item, 0):
                total = min(totals[item] + (spare_wood if item == "wood" else 0), MOST)
                self.add(f"Gather {item}, up to {total}", f"inventory.{item} >= {total}", "collect", {"item": item})
                self.tally["collect_" + item] = self.did("collect_" + item) + total - self.has(item)
                self.carried[item] = total

    def make(self, tools: list) -> None:
        """Tools that are made at one table."""
        stations = _stations(tools[0])
        self.gather(_materials(stations + tools), SPARE_WOOD)
        for tool in tools:
            self.add_deed("make_" + tool, 1, "craft", {"tool": tool})
            self.carried[tool] = self.has(tool) + 1
        for station in stations:
            self.tally.setdefault("place_" + station, 1)
        self.spend(stations + tools)

    def sow(self) -> None:
        self.gather({"sapling": 1, "stone": FENCE})
        self.add("Sow a plant and fence it in", f"memory.sown_at > {self.now}", "sow", {})
        self.tally["place_plant"] = self.did("place_plant") + 1
        self.spend(["plant"] + ["stone"] * FENCE)
        self.sown = True

    def reach(self, deed: str, total: int) -> None:
        """Bring the tally of what an achievement is for up to this total."""
        verb, thing = deed.split("_", 1)
        while (times := total - self.did(deed)) > 0:
            if deed == "collect_drink":
                self.add_deed(deed, times, "drink", {})
            elif deed == "wake_up":
                self.add_deed(deed, times, "sleep", {})
            elif deed == "eat_plant":
                if not self.sown:
                    self.sow()
                self.add_deed(deed, times, "harvest", {})
            elif verb in ("eat", "defeat"):
                self.add_deed(deed, times, "hunt", {"creature": thing})
            elif verb == "collect":
                self.equip_for(thing)
                self.add_deed(deed, times, "collect", {"item": thing})
                self.carried[thing] = min(self.has(thing) + times, MOST)
            elif verb == "make":
                self.make([thing])
            else:
                self.gather(PLACED[thing])
                self.add_deed(deed, 1, "place", {"thing": thing})
                self.spend([thing])
