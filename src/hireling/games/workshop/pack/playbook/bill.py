"""What an order still costs in crafts, raw materials and trees, worked out from the game's own recipes."""

_CARRYING = 4  # seconds that a craft spends on fetching and storing, roughly
_ROAMING = 5  # seconds from one tree to the next, roughly


class _Bill:
    def __init__(self, town: _Town, levels: dict, sites: list[dict]) -> None:
        """`levels` is the stock to end with, and `sites` are to be finished on the way."""
        self.town = town
        self.sites = sites
        self.crafts = {}  # products before their parts
        self.raw = {}  # to be won, or picked up where it lies
        self.gross = {}  # what the unfinished products take in all, as if no part were in stock
        self.circular = []
        self.spare = {item: town.have(item) for item in town.state["stock"]}
        self.lying = _add(_total(town.stations()), town.piled)
        self.for_sites = {}
        for site in sites:
            _add(self.for_sites, _lacking(town.rules["buildings"][site["kind"]]["needs"], site["goods"]))
        for item in self.spare:
            # Not their sum: a site's share counts as stock on its way there, and the order would overshoot.
            count = max(levels.get(item, 0) - town.elsewhere.get(item, 0), self.for_sites.get(item, 0))
            if count or self.spare[item] < 0:
                self.need(item, count, max(1, count - self.spare[item]), [])

    def need(self, item: str, count: int, gross: int, used_for: list[str]) -> None:
        _add(self.gross, {item: gross})
        short = max(0, count - self.spare[item])
        self.spare[item] += short - count
        recipe = self.town.rules["recipes"].get(item)
        found = min(short, max(0, self.lying.get(item, 0) - self.raw.get(item, 0))) if recipe else short
        if found:
            _add(self.raw, {item: found})
        if short > found and item in used_for:
            self.circular.append(item)
        elif short > found:
            _add(self.crafts, {item: short - found})
            for material, each in recipe["needs"].items():
                self.need(material, each * (short - found), each * gross, [*used_for, item])

    def to_win(self, item: str) -> int:
        return max(0, self.raw.get(item, 0) - max(0, self.lying.get(item, 0)))

    def trees_short(self) -> int:
        drops = self.town.rules["tree_drops"]
        return max(0, max([_whole(self.to_win(item), drops[item]) for item in drops]) - self.town.standing)

    def craft_seconds(self, station: str | None = None) -> float:
        recipes = self.town.rules["recipes"]
        crafts = [item for item in self.crafts if station in (None, recipes[item]["station"])]
        return sum([self.crafts[item] * (recipes[item]["seconds"] + _CARRYING) for item in crafts])

    def seconds(self) -> float:
        """How long it would take one worker."""
        rules = self.town.rules
        gathering = sum([count * _seconds_a_piece(rules, item) for item, count in self.raw.items()])
        building = sum([rules["buildings"][site["kind"]]["seconds"] for site in self.sites])
        return gathering + building + self.craft_seconds()

    def summary(self) -> str:
        buildings = {}
        for site in self.sites:
            _add(buildings, {site["kind"]: 1})
        parts = {"gather": self.raw, "build": buildings, "craft": self.crafts}
        return "; ".join([f"{verb} {_listed(goods)}" for verb, goods in parts.items() if goods])


def _seconds_a_piece(rules: dict, item: str) -> float:
    if item in rules["tree_drops"]:
        return (rules["seconds"]["fell"] + _ROAMING) / rules["tree_drops"][item]
    return rules["seconds"]["mine"]
