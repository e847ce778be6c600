"""A town in time: finding things in it, and what happens when work ends."""

import math

from pydantic import BaseModel

from hireling.games.workshop.rules import Rules
from hireling.games.workshop.terrain import Terrain, Tile, distance
from hireling.games.workshop.things import Actor, Line, State, Store, Structure, Task, Town, Tree

# A client that adds `seconds` to its own clock may land a hair short of a task's end.
SLACK = 1e-6
CHAT_LINES = 20
NAMES = (
    "Aki Bruno Cleo Dara Emil Fumi Gus Hana Ivo Juno Kenji Lotte Milo Nori Otto Pia "
    "Quinn Rumi Sven Taro Uma Vera Wim Xena Yuki Zeno Alba Boris Chiyo Dov Elsa Finn"
)


class Refused(ValueError):
    """The rules forbid it. The message says why, and nothing has changed."""


class Saved(BaseModel):
    version: str
    town: Town
    serials: dict[str, int]


class World:
    def __init__(self, rules: Rules, terrain: Terrain, town: Town) -> None:
        self.rules, self.terrain, self.town = rules, terrain, town
        self._serials: dict[str, int] = {}

    @classmethod
    def restore(cls, rules: Rules, terrain: Terrain, snapshot: str) -> World:
        saved = Saved.model_validate_json(snapshot)
        if saved.version != rules.version:
            raise Refused(f"That world was saved by version {saved.version} of the game, and this is {rules.version}.")
        world = cls(rules, terrain, saved.town)
        world._serials = saved.serials
        return world

    def save(self) -> str:
        return Saved(version=self.rules.version, town=self.town, serials=self._serials).model_dump_json()

    def state(self) -> State:
        stock = dict.fromkeys(self.rules.items, 0)
        buildings = dict.fromkeys(self.rules.buildings, 0)
        for structure in self.town.structures:
            buildings[structure.kind] += 1
            if structure.kind == "container":
                for item, count in structure.goods.items():
                    stock[item] += count
        for actor in self.actors:
            if actor.item:
                stock[actor.item] += actor.count
        return State(stock=stock, buildings=buildings, **dict(self.town))

    @property
    def actors(self) -> list[Actor]:
        return [self.town.avatar, *self.town.helpers]

    def actor(self, name: str) -> Actor:
        for actor in self.actors:
            if actor.name == name:
                return actor
        raise Refused(f"Nobody is called {name!r}. The actors are: {', '.join(a.name for a in self.actors)}.")

    def find[T: Store | Tree](self, among: list[T], wanted: str, what: str) -> T:
        for thing in among:
            if thing.id == wanted:
                return thing
        raise Refused(f"There is no {what} with the id {wanted!r} now. The state lists the ids.")

    def free_ground(self, kind: str, ore: str | None, near: Tile) -> list[Tile]:
        """Where this could be built, nearest first."""
        symbols = self.rules.buildings[kind].ground
        if ore:
            symbols = "".join(symbol for symbol in symbols if self.rules.map.deposits.get(symbol) == ore)
        taken = {structure.tile for structure in self.town.structures + self.town.sites}
        return sorted((t for t in self.terrain.tiles(symbols) if t not in taken), key=lambda t: distance(t, near))

    def new_structure(self, kind: str, tile: Tile) -> Structure:
        ore = self.rules.map.deposits.get(self.terrain.symbols[tile])
        return Structure(id=f"{kind}-{self._serial(kind)}", kind=kind, x=tile[0], y=tile[1], only=ore)

    def open(self, structure: Structure) -> None:
        structure.goods = {structure.only: self.rules.mine_size} if structure.only else {}
        self.town.structures.append(structure)

    def add_tree(self, tile: Tile, grown_at: float) -> Tree:
        self.town.trees.append(Tree(id=f"tree-{self._serial('tree')}", x=tile[0], y=tile[1], grown_at=grown_at))
        return self.town.trees[-1]

    def add_helper(self, tile: Tile) -> Actor:
        names, number = NAMES.split(), len(self.town.helpers)
        name = names[number] if number < len(names) else f"helper-{number + 1}"
        self.town.helpers.append(Actor(name=name, x=tile[0], y=tile[1]))
        return self.town.helpers[-1]

    def add_line(self, lines: list[Line], speaker: str, text: str) -> Line:
        lines.append(Line(id=self._serial("line"), speaker=speaker, text=text))
        del lines[:-CHAT_LINES]
        return lines[-1]

    def spill(self, tile: Tile, item: str, count: int) -> Store:
        pile = next((pile for pile in self.town.piles if pile.tile == tile), None)
        if pile is None:
            pile = Store(id=f"pile-{self._serial('pile')}", x=tile[0], y=tile[1])
            self.town.piles.append(pile)
        pile.add(item, count)
        return pile

    def advance(self, to: float) -> None:
        if not self.town.time < to < math.inf:
            return
        due = [(actor, actor.task) for actor in self.actors if actor.task and actor.task.end <= to + SLACK]
        for actor, task in sorted(due, key=lambda pair: pair[1].end):
            actor.task = None
            self._finish(actor, task)
        self._refill_mines(to)
        self.town.time = to

    def _refill_mines(self, to: float) -> None:
        period = self.rules.seconds.refill
        gained = int((to + SLACK) // period - (self.town.time + SLACK) // period)
        for mine in self.town.structures if gained else ():
            if mine.kind == "mine" and mine.only:
                mine.goods[mine.only] = min(self.rules.mine_size, mine.goods.get(mine.only, 0) + gained)

    def _finish(self, actor: Actor, task: Task) -> None:
        match task:
            case Task(verb="walk"):
                actor.x, actor.y = task.path[-1]
            case Task(verb="fell", target=str(target)):
                tree = self.find(self.town.trees, target, "tree")
                self.town.trees.remove(tree)
                for item, count in self.rules.tree_drops.items():
                    self.spill(tree.tile, item, count)
            case Task(verb="mine", item=str(ore)):
                actor.hold(ore, task.count)
            case Task(verb="craft", target=str(target), item=str(product)):
                self.find(self.town.structures, target, "station").goods = {product: 1}
            case Task(verb="build", target=str(target)):
                site = self.find(self.town.sites, target, "site")
                self.town.sites.remove(site)
                self.open(site)

    def _serial(self, kind: str) -> int:
        self._serials[kind] = self._serials.get(kind, 0) + 1
        return self._serials[kind]
