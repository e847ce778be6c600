"""What the town is made of. Players see these same records."""

from typing import Literal

from pydantic import BaseModel, Field

from hireling.games.workshop.terrain import Tile

AVATAR = "avatar"

Verb = Literal["walk", "handle", "fell", "mine", "craft", "build", "plant", "summon"]


class Placed(BaseModel):
    x: int
    y: int

    @property
    def tile(self) -> Tile:
        return self.x, self.y


class Task(BaseModel):
    verb: Verb
    start: float
    end: float
    target: str | None = None
    item: str | None = Field(default=None, description="What is being mined or crafted.")
    count: int = 0
    path: list[Tile] = Field(default=[], description="A walk's start, corners and end. The actor moves on arrival.")


class Actor(Placed):
    name: str
    item: str | None = Field(default=None, description="What it carries.")
    count: int = 0
    task: Task | None = Field(default=None, description="Null when it is free.")

    def hold(self, item: str, change: int) -> None:
        self.count += change
        self.item = item if self.count else None


class Tree(Placed):
    id: str
    grown_at: float = Field(description="It can be felled from this time on.")


class Store(Placed):
    """Anything that holds goods. A bare one is a pile on the ground."""

    id: str
    goods: dict[str, int] = {}

    def add(self, item: str, change: int) -> None:
        self.goods[item] = self.goods.get(item, 0) + change
        if not self.goods[item]:
            del self.goods[item]


class Structure(Store):
    kind: str
    only: str | None = Field(default=None, description="A mine's ore, or the one item that a container takes.")


class Line(BaseModel):
    id: int
    speaker: str
    text: str


class Town(BaseModel):
    time: float = 0.0
    max_helpers: int
    avatar: Actor
    helpers: list[Actor] = []
    structures: list[Structure] = Field(default=[], description="Finished buildings.")
    sites: list[Structure] = Field(default=[], description="Buildings that are laid out but not yet built.")
    trees: list[Tree] = []
    piles: list[Store] = Field(default=[], description="Goods on the ground.")
    chat: list[Line] = Field(default=[], description="The players' last lines.")
    replies: list[Line] = Field(default=[], description="The actors' last lines.")


class Totals(BaseModel):
    stock: dict[str, int] = Field(description="Every item's count in containers and hands.")
    buildings: dict[str, int] = Field(description="How many of each kind are finished.")


class State(Town, Totals):
    """All that a player sees."""
