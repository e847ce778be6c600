"""An order's goals, as what the town should have in the end."""


class _Order:
    def __init__(self, goals: list[dict], state: dict) -> None:
        self.levels = {}  # the stock of each item
        self.buildings = {}
        self.helpers = 0
        self.finds = []
        self.farming = False
        for goal in goals:
            name, arguments = goal["name"], goal["arguments"]
            more = (goal["target"] or 0) - (goal["progress"] or 0)
            if name in ("make", "reach"):
                _at_least(self.levels, arguments["item"], state["stock"][arguments["item"]] + more)
            elif name in ("build", "build_up_to"):
                _at_least(self.buildings, arguments["building"], state["buildings"][arguments["building"]] + more)
            elif name in ("summon", "summon_up_to"):
                self.helpers = max(self.helpers, len(state["helpers"]) + more)
            elif name == "ensure_helper":
                self.helpers = max(self.helpers, 1)
            elif name == "find_container" and not goal["done"]:
                self.finds.append(arguments)
            elif name == "farm_trees":
                self.farming = True

    def gain(self, town: _Town) -> int:
        """By how much the stock is to grow, if that is more than a pair of hands holds."""
        gain = sum(_lacking(self.levels, town.state["stock"]).values())
        return gain if gain > town.rules["stack"] else 0

    def needs_storage(self, town: _Town, bill: _Bill) -> bool:
        stuck = [name for name in town.workers if name not in town.notes and town.actors[name]["item"]]
        return bool(bill.crafts or self.farming or self.finds or (bill.raw and len(stuck) == len(town.workers)))


def _at_least(levels: dict, name: str, count: int) -> None:
    levels[name] = max(levels.get(name, 0), count)
