"""The town as the method sees it: what is free, once the steps in hand have had their share.

A step's note says what it is for. How far it has got is read from the state, so nothing needs to be remembered, and a
step that fails or is cut off leaves nothing to undo.
"""


class _Town:
    def __init__(self, state: dict, crew: dict) -> None:
        self.state = state
        self.rules = state["rules"]
        self.workers = crew["workers"] or [crew["lead"]]
        self.actors = {actor["name"]: actor for actor in [state["avatar"], *state["helpers"]]}
        self.notes = {step["worker"]: step["note"] for step in crew["running"]}
        self.taken = list(crew.get("reserved", []))
        self.stored = {}  # in containers, and not spoken for
        self.coming = {}  # in the crew's hands, or being won or made
        self.elsewhere = {}  # in the hands of others
        self.left = {mine["id"]: sum(mine["goods"].values()) for mine in _built(state, "mine")}
        self.ripe = len(_grown(state))
        self.standing = len(state["trees"])
        self.piled = {}
        for pile in state["piles"]:
            _add(self.piled, pile["goods"])
        for box in _built(state, "container"):
            _add(self.stored, box["goods"])
        for name, actor in self.actors.items():
            if name in self.notes:
                self.book(actor, self.notes[name])
            else:
                self.count_in(actor, self.coming if name in self.workers else self.elsewhere)

    def count_in(self, actor: dict, tally: dict) -> None:
        """An actor with no step may still be finishing an action from before a pause or another order."""
        task = actor["task"]
        _add(tally, _load(actor))
        if task and task["verb"] in ("craft", "build"):
            self.taken.append(task["target"])
        if task and task["item"] and actor["name"] in self.workers:
            _add(tally, {task["item"]: task["count"]})

    def book(self, actor: dict, note: dict) -> None:
        """Set aside what a step has yet to take, and count on what it will yield."""
        self.notes[actor["name"]] = note
        job, item, place = note["job"], note.get("item"), note.get("at")
        due = max(0, note.get("count", 0) - actor["count"])
        if job in ("craft", "build", "plant", "clear"):
            self.taken.append(place)
        if job in ("pick", "fell", "dig", "clear", "craft"):
            _add(self.coming, {item: note["count"]})
        if job == "craft":
            goods = _add(_load(actor), _by_id(self.state["structures"], place)["goods"])
            if item not in goods:
                _add(self.stored, _lacking(self.rules["recipes"][item]["needs"], goods), -1)
        elif job == "build":
            _add(self.coming, _load(actor))
            for site in self.state["sites"]:
                if site["id"] == place:
                    self.set_aside(_lacking(note["brings"], site["goods"]), _load(actor))
        elif job == "pick":
            _add(self.piled, {item: -due})
        elif job == "fell":
            trees = _whole(due, self.rules["tree_drops"][item])
            self.ripe -= trees
            self.standing -= trees
        elif job == "dig" and not (actor["task"] and actor["task"]["verb"] == "mine"):
            self.left[place] -= due
        elif job == "plant":
            self.standing += actor["count"]
        elif job == "carry":
            _add(self.coming, _load(actor))

    def set_aside(self, goods: dict, carried: dict) -> None:
        from_boxes = _lacking(goods, carried)
        _add(self.stored, from_boxes, -1)
        _add(self.coming, _lacking(goods, from_boxes), -1)

    def have(self, item: str) -> int:
        return self.stored.get(item, 0) + self.coming.get(item, 0)

    def free(self, things: list[dict]) -> list[dict]:
        return [thing for thing in things if thing["id"] not in self.taken]

    def stations(self) -> list[dict]:
        kinds = [recipe["station"] for recipe in self.rules["recipes"].values()]
        return self.free([each for each in self.state["structures"] if each["kind"] in kinds])

    def mines(self, ore: str) -> list[dict]:
        return [mine for mine in _built(self.state, "mine") if mine["only"] == ore]

    def room(self, item: str | None = None) -> int:
        return sum([_room(self.state, box, item) for box in _built(self.state, "container")])

    def free_ground(self, kind: str, ore: str | None = None) -> int:
        """On how many more tiles this could be laid out."""
        chart = self.state["map"]
        symbols = [s for s in self.rules["buildings"][kind]["ground"] if not ore or chart["deposits"].get(s) == ore]
        used = [s for s in self.state["structures"] + self.state["sites"] if chart["rows"][s["y"]][s["x"]] in symbols]
        return sum([row.count(symbol) for row in chart["rows"] for symbol in symbols]) - len(used)


def _load(actor: dict) -> dict:
    return {actor["item"]: actor["count"]} if actor["item"] else {}


def _add(tally: dict, goods: dict, times: int = 1) -> dict:
    for item, count in goods.items():
        tally[item] = tally.get(item, 0) + count * times
    return tally


def _whole(amount: float, size: float) -> int:
    """How many of this size it takes to cover an amount."""
    return int(-(-amount // size))
