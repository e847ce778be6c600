"""An order's goals, as what the town should have in the end."""


class _Order:
    def __init__(self, goals: list[dict], town: _Town) -> None:
        self.levels = {}  # the stock of each item
        self.buildings = {}
        self.helpers = 0
        self.finds = []
        self.farming = False
        state, rules = town.state, town.rules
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
                for crop in [item for item in rules["tree_drops"] if item != rules["seed"]]:
                    # It never ends, because it always asks for two more loads from each worker.
                    _at_least(self.levels, crop, state["stock"][crop] + 2 * rules["stack"] * len(town.workers))


def _at_least(levels: dict, name: str, count: int) -> None:
    levels[name] = max(levels.get(name, 0), count)
