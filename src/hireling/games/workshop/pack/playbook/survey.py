"""The town as the method sees it: what is free, once the steps in hand have had their share.

A step's note says what it is for. How far it has got is read from the state, so a step that fails or is cut off leaves
nothing to undo.
"""


class _Town:
    def __init__(self, state: dict, crew: dict) -> None:
        self.state = state
        self.rules = state["rules"]
        self.workers = crew["workers"] or [crew["lead"]]
        self.actors = _actors(state)
        self.notes = {step["worker"]: step["note"] for step in crew["running"]}
        self.taken = list(crew["reserved"])
        self.stored = _total(_built(state, "container"))  # and not spoken for
        self.piled = _total(state["piles"])  # likewise
        self.coming = {}  # in the crew's hands, or being won or made
        self.elsewhere = {}  # in the hands of others
        self.ore_left = {mine["id"]: sum(mine["goods"].values()) for mine in _built(state, "mine")}
        self.standing = len(state["trees"])
        self.ripe = len(_grown(state))
        for name, actor in self.actors.items():
            if name in self.notes:
                self.book(actor, self.notes[name])
            else:
                self.count_in(actor)
        self.ripe = min(self.ripe, len(self.free(_grown(state))))

    def count_in(self, actor: dict) -> None:
        """An actor with no step may still be finishing an action, from before a pause or for another order."""
        task, ours = actor["task"], actor["name"] in self.workers
        _add(self.coming if ours else self.elsewhere, _load(actor))
        if task and task["verb"] in ("fell", "craft", "build"):
            self.taken.append(task["target"])
        if task and task["item"] and ours:
            _add(self.coming, {task["item"]: task["count"]})

    def assign(self, actor: dict, step: dict) -> None:
        _add(self.coming, _load(actor), -1)
        self.notes[actor["name"]] = step["note"]
        self.taken += step["uses"]
        self.book(actor, step["note"])

    def book(self, actor: dict, note: dict) -> None:
        """Count on what a step will yield, and set aside what it has yet to take."""
        job, item, load = note["job"], note.get("item"), _load(actor)
        due = max(0, note.get("count", 0) - actor["count"])
        if job in ("pick", "fell", "dig", "clear", "craft"):
            _add(self.coming, {item: note["count"]})
        elif job != "plant":
            _add(self.coming, load)
        if job == "craft":
            goods = _add(load, _by_id(self.state["structures"], note["at"])["goods"])
            if item not in goods:
                _add(self.stored, _lacking(self.rules["recipes"][item]["needs"], goods), -1)
        elif job == "build":
            for site in [site for site in self.state["sites"] if site["id"] == note["at"]]:
                to_fetch = _lacking(_lacking(note["brings"], site["goods"]), load)
                _add(self.stored, to_fetch, -1)
                _add(self.coming, to_fetch)
        elif job == "pick":
            _add(self.piled, {item: -due})
        elif job == "fell":
            fallen = min(due, _total([pile for pile in self.state["piles"] if _in_reach(actor, pile)]).get(item, 0))
            trees = _whole(due - fallen, self.rules["tree_drops"][item])
            _add(self.piled, {item: -fallen})
            self.ripe -= trees
            self.standing -= trees
        elif job == "dig" and not (actor["task"] and actor["task"]["verb"] == "mine"):
            self.ore_left[note["at"]] -= due
        elif job == "plant":
            fields = _free_fields(self.state, _by_id(self.state["structures"], note["at"]))
            unplanted = min(note["count"], max(0, fields - note["leaves"]))
            self.standing += unplanted
            _add(self.piled if note["piled"] else self.stored, _lacking({item: unplanted}, load), -1)

    def have(self, item: str) -> int:
        return self.stored.get(item, 0) + self.coming.get(item, 0)

    def idle(self) -> list[dict]:
        return [self.actors[name] for name in self.workers if name not in self.notes]

    def doing(self, job: str) -> list[dict]:
        return [self.actors[name] for name, note in self.notes.items() if note["job"] == job]

    def free(self, things: list[dict]) -> list[dict]:
        return [thing for thing in things if thing["id"] not in self.taken]

    def stations(self) -> list[dict]:
        """Those that nobody is using."""
        kinds = [recipe["station"] for recipe in self.rules["recipes"].values()]
        return self.free([each for each in self.state["structures"] if each["kind"] in kinds])

    def room(self, item: str | None = None) -> int:
        return sum([_room(self.state, box, item) for box in _built(self.state, "container")])


def _load(actor: dict) -> dict:
    return {actor["item"]: actor["count"]} if actor["item"] else {}


def _add(tally: dict, goods: dict, times: int = 1) -> dict:
    for item, count in goods.items():
        tally[item] = tally.get(item, 0) + count * times
    return tally


def _total(stores: list[dict]) -> dict:
    tally = {}
    for each in stores:
        _add(tally, each["goods"])
    return tally


def _whole(amount: float, size: float) -> int:
    """How many of this size it takes to cover an amount."""
    return int(-(-amount // size))


def _listed(goods: dict) -> str:
    return ", ".join([f"{count} {name.replace('_', ' ')}" for name, count in goods.items()])
