"""The shape of rules.toml."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

RULES_FILE = Path(__file__).with_name("rules.toml")

Amounts = dict[str, PositiveInt]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Seconds(Table):
    step: PositiveFloat
    handle: PositiveFloat
    fell: PositiveFloat
    mine: PositiveFloat
    refill: PositiveFloat
    plant: PositiveFloat
    grow: PositiveFloat
    summon: PositiveFloat


class Recipe(Table):
    station: str
    needs: Amounts
    seconds: PositiveFloat = 10.0


class Blueprint(Table):
    needs: Amounts
    seconds: PositiveFloat
    ground: str = Field(description="The map symbols that it may stand on.")


class Map(Table):
    square: tuple[int, int]
    walkable: str
    woodland: str
    deposits: dict[str, str]
    rows: str
    legend: dict[str, str]


class Scenario(Table):
    helpers: int
    trees: int
    buildings: Amounts = {}
    mines: list[str] = []
    stock: Amounts = {}
    loose: Amounts = {}


class Handbook(Table):
    """The rules that a player may look up."""

    version: str
    stack: PositiveInt
    container_size: PositiveInt
    mine_size: PositiveInt
    tree_drops: Amounts
    seed: str
    seconds: Seconds
    recipes: dict[str, Recipe]
    buildings: dict[str, Blueprint]


class Rules(Handbook):
    max_helpers: PositiveInt
    map: Map
    scenarios: dict[str, Scenario]

    @cached_property
    def items(self) -> list[str]:
        return [*self.tree_drops, *self.map.deposits.values(), *self.recipes]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name, recipe in self.recipes.items():
            if recipe.station not in self.buildings:
                raise ValueError(f"{name} is made at {recipe.station}, which is not a building")
        costs: dict[str, Recipe | Blueprint] = {**self.recipes, **self.buildings}
        for name, cost in costs.items():
            for item in cost.needs:
                if item not in self.items:
                    raise ValueError(f"{name} needs {item}, which is not an item")
        return self


def load_rules(file: Path = RULES_FILE) -> Rules:
    return Rules.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
