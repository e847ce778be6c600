"""What an actor can do. Every action checks first and changes the world last, so a refusal changes nothing."""

from itertools import pairwise

from pydantic import BaseModel, Field

from hireling.games.workshop.terrain import Tile, around, distance
from hireling.games.workshop.things import AVATAR, Store, Structure, Task, Tree, Verb
from hireling.games.workshop.world import SLACK, Refused, World


class Started(BaseModel):
    seconds: float = Field(description="Until the action ends and the actor is free again.")
    id: str | None = Field(default=None, description="What was acted on, or what came into being.")


def listed(goods: dict[str, int]) -> str:
    return " + ".join(f"{count} {item}" for item, count in goods.items()) or "nothing"


class Turn:
    """One action of a free actor."""

    def __init__(self, world: World, name: str) -> None:
        self.world, self.town, self.rules = world, world.town, world.rules
        self.actor = world.actor(name)
        if task := self.actor.task:
            raise Refused(f"{name} is busy ({task.verb}) for another {task.end - self.town.time:.2f} s.")

    def walk(self, tile: Tile) -> Started:
        return self._walk(tile, None)

    def walk_to(self, target: str) -> Started:
        things: list[Store | Tree] = [*self.town.structures, *self.town.sites, *self.town.piles, *self.town.trees]
        return self._walk(self.world.find(things, target, "building, site, pile or tree").tile, target)

    def fell(self, target: str) -> Started:
        tree = self._unused(self._reach(self.town.trees, target, "tree"))
        if tree.grown_at > self.town.time + SLACK:
            raise Refused(f"{target} is still growing, for another {tree.grown_at - self.town.time:.2f} s.")
        return self._begin("fell", self.rules.seconds.fell, target)

    def mine(self, target: str, count: int) -> Started:
        mine = self._reach_building("mine", target)
        assert mine.only
        self._check_hands(mine.only, count)
        if (left := mine.goods.get(mine.only, 0)) < count:
            raise Refused(f"{target} has {left} {mine.only} left. It gains one every {self.rules.seconds.refill:g} s.")
        mine.add(mine.only, -count)
        return self._begin("mine", self.rules.seconds.mine * count, target, item=mine.only, count=count)

    def take(self, source: str, item: str, count: int) -> Started:
        stores = [*self.town.structures, *self.town.sites, *self.town.piles]
        store = self._unused(self._reach(stores, source, "building, site or pile"))
        if store in self._buildings("mine"):
            raise Refused(f"Nothing can be taken from {source}: its ore must be mined.")
        if store.goods.get(item, 0) < count:
            raise Refused(f"{source} holds {listed(store.goods)}, not {count} {item}.")
        self._check_hands(item, count)
        store.add(item, -count)
        self.actor.hold(item, count)
        if not store.goods and not isinstance(store, Structure):
            self.town.piles.remove(store)
        return self._handle(source)

    def put(self, target: str, count: int | None) -> Started:
        store = self._unused(self._reach(self.town.structures + self.town.sites, target, "building or site"))
        item, count = self._held(count)
        self._check_room(store, item, count)
        self.actor.hold(item, -count)
        store.add(item, count)
        return self._handle(target)

    def drop(self, count: int | None) -> Started:
        item, count = self._held(count)
        self.actor.hold(item, -count)
        return self._handle(self.world.spill(self.actor.tile, item, count).id)

    def label(self, target: str, item: str | None) -> Started:
        container = self._reach_building("container", target)
        if item is not None and item not in self.rules.items:
            raise Refused(f"There is no item {item!r}. The items are: {', '.join(self.rules.items)}.")
        if item is not None and any(other != item for other in container.goods):
            raise Refused(f"{target} holds {listed(container.goods)}. Take out all but {item} first.")
        container.only = item
        return self._handle(target)

    def craft(self, target: str, item: str) -> Started:
        recipe = self.rules.recipes.get(item)
        if recipe is None:
            raise Refused(f"No recipe makes {item!r}. These can be crafted: {', '.join(self.rules.recipes)}.")
        station = self._unused(self._reach_building(recipe.station, target))
        if station.goods != recipe.needs:
            raise Refused(f"{item} needs exactly {listed(recipe.needs)} on {target}, not {listed(station.goods)}.")
        return self._begin("craft", recipe.seconds, target, item=item, count=1)

    def lay_out(self, kind: str, ore: str | None, near: Tile) -> Started:
        if kind not in self.rules.buildings:
            raise Refused(f"There is no building {kind!r}. The kinds are: {', '.join(self.rules.buildings)}.")
        ores = list(self.rules.map.deposits.values())
        if ore is not None and (kind != "mine" or ore not in ores):
            raise Refused(f"Only a mine has an ore, which is one of: {', '.join(ores)}.")
        ground = self.world.free_ground(kind, ore, near)
        if not ground:
            raise Refused(f"No ground is left for another {f'{ore} mine' if ore else kind}.")
        self.town.sites.append(self.world.new_structure(kind, ground[0]))
        return self._handle(self.town.sites[-1].id)

    def build(self, target: str) -> Started:
        site = self._unused(self._reach(self.town.sites, target, "site"))
        blueprint = self.rules.buildings[site.kind]
        if site.goods != blueprint.needs:
            raise Refused(f"{target} needs {listed(blueprint.needs)} put on it, and has {listed(site.goods)}.")
        return self._begin("build", blueprint.seconds, target)

    def plant(self, target: str) -> Started:
        garden = self._reach_building("garden", target)
        if self.actor.item != self.rules.seed:
            raise Refused(f"{self.actor.name} carries no {self.rules.seed}.")
        taken = {garden.tile, *(tree.tile for tree in self.town.trees)}
        fields = [tile for tile in around(garden.tile) if tile not in taken]
        if not fields:
            raise Refused(f"Every field of {target} has a tree on it.")
        self.actor.hold(self.rules.seed, -1)
        tree = self.world.add_tree(fields[0], grown_at=self.town.time + self.rules.seconds.grow)
        return self._begin("plant", self.rules.seconds.plant, tree.id)

    def summon(self) -> Started:
        if self.actor.name != AVATAR:
            raise Refused(f"Only the {AVATAR} can summon, and {self.actor.name} is a helper.")
        if len(self.town.helpers) >= self.town.max_helpers:
            raise Refused(f"This town takes no more than {self.town.max_helpers} helpers.")
        return self._begin("summon", self.rules.seconds.summon, self.world.add_helper(self.actor.tile).name)

    def _walk(self, tile: Tile, target: str | None) -> Started:
        on_map = tile in self.world.terrain.symbols
        path = self.world.terrain.path(self.actor.tile, tile, beside=target is not None) if on_map else []
        if not path:
            raise Refused(f"Nobody can stand on {tile}. Only grass and woodland are walkable.")
        steps = sum(distance(a, b) for a, b in pairwise(path))
        if not steps:
            return Started(seconds=0, id=target)
        started = self._begin("walk", steps * self.rules.seconds.step, target)
        assert self.actor.task
        self.actor.task.path = path
        return started

    def _begin(
        self, verb: Verb, seconds: float, target: str | None, item: str | None = None, count: int = 0
    ) -> Started:
        now = self.town.time
        self.actor.task = Task(verb=verb, start=now, end=now + seconds, target=target, item=item, count=count)
        return Started(seconds=seconds, id=target)

    def _handle(self, target: str) -> Started:
        return self._begin("handle", self.rules.seconds.handle, target)

    def _buildings(self, kind: str) -> list[Structure]:
        return [structure for structure in self.town.structures if structure.kind == kind]

    def _reach_building(self, kind: str, target: str) -> Structure:
        return self._reach(self._buildings(kind), target, f"finished {kind}")

    def _reach[T: Store | Tree](self, among: list[T], target: str, what: str) -> T:
        thing = self.world.find(among, target, what)
        if self.actor.tile not in around(thing.tile):
            raise Refused(f"{target} is out of {self.actor.name}'s reach. Walk to it first.")
        return thing

    def _unused[T: Store | Tree](self, thing: T) -> T:
        for other in self.world.actors:
            if (task := other.task) and task.target == thing.id and task.verb in ("fell", "craft", "build"):
                raise Refused(f"{other.name} is working at {thing.id} for another {task.end - self.town.time:.2f} s.")
        return thing

    def _held(self, count: int | None) -> tuple[str, int]:
        if self.actor.item is None:
            raise Refused(f"{self.actor.name} carries nothing.")
        if count and count > self.actor.count:
            raise Refused(f"{self.actor.name} carries only {self.actor.count} {self.actor.item}.")
        return self.actor.item, count or self.actor.count

    def _check_hands(self, item: str, count: int) -> None:
        actor = self.actor
        if actor.item not in (None, item):
            raise Refused(f"{actor.name} carries {actor.count} {actor.item}, and can carry only one kind of item.")
        if actor.count + count > self.rules.stack:
            raise Refused(f"{actor.name} has room for {self.rules.stack - actor.count} more, not {count}.")

    def _check_room(self, store: Structure, item: str, count: int) -> None:
        after = store.goods | {item: store.goods.get(item, 0) + count}
        if store in self.town.sites:
            needs = self.rules.buildings[store.kind].needs
            if after[item] > needs.get(item, 0):
                raise Refused(f"{store.id} takes {listed(needs)} in all, and has {listed(store.goods)}.")
        elif store.kind == "container":
            if store.only not in (None, item):
                raise Refused(f"{store.id} is labelled for {store.only} only.")
            if (room := self.rules.container_size - sum(store.goods.values())) < count:
                raise Refused(f"{store.id} has room for {room} more, not {count}.")
        else:
            crafts = [recipe.needs for recipe in self.rules.recipes.values() if recipe.station == store.kind]
            if not crafts:
                raise Refused(f"Nothing can be put in a {store.kind}.")
            if not any(all(n <= needs.get(each, 0) for each, n in after.items()) for needs in crafts):
                raise Refused(f"{store.id} takes the materials of one craft, and no recipe there uses {listed(after)}.")
