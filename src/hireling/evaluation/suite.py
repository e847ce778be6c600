"""What a suite file may say, and the combinations that it stands for."""

import math
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self, get_origin

from pydantic import BeforeValidator, Field, StrictInt, ValidationError

from hireling.errors import UsageError, suggest
from hireling.options import Count, Options
from hireling.runtime import packs, tables
from hireling.runtime.budget import Limits
from hireling.runtime.pack import Period, Several, Table

MOST_CELLS = 500
MOST_TRIALS = 1_000_000
BUNDLED_PROMPTS = "bundled"
DEFAULT_MAX_COST = 10.0

_PLURALS = {name: f"{name}s" for name in ("game", "scenario", "order", "goal", "agent", "model", "seed")}
_NOT_FOR_TRIALS = {"seed", "watched", "stay", "listen", "players", "gif"}
_OPTIONS = [name for name in Options.model_fields if name not in _NOT_FOR_TRIALS]
_LISTS = {name for name, field in Options.model_fields.items() if get_origin(field.annotation) is Several}

Settings = dict[str, Any]
"""The options of one cell, as the suite gives them."""


def _seeds(value: Any) -> list[Any]:
    seeds: list[Any] = []
    for item in value if isinstance(value, list | tuple | range) else [value]:
        for part in item.split(",") if isinstance(item, str) else [item]:
            if not isinstance(part, str):
                seeds.append(part)
                continue
            span = re.fullmatch(r"\s*(\d{1,18})\s*(?:-\s*(\d{1,18})\s*)?", part)
            if not span or int(span[1]) > int(span[2] or span[1]):
                raise ValueError(f'{part!r} is no seed. Give whole numbers, or a range such as "1-20"')
            more = range(int(span[1]), int(span[2] or span[1]) + 1)
            if len(seeds) + len(more) > MOST_TRIALS:
                raise ValueError(f"a suite holds at most {MOST_TRIALS:,} trials")
            seeds += more
    return seeds


class Suite(Table):
    title: str = "Evaluation"
    about: str = ""
    games: Several[str | Path] = Field(min_length=1)
    scenarios: Several[str] = []
    orders: Several[str] = []
    goals: Several[Several[str]] = []
    """Each is a task of its own. Goals that must hold together go in an inner list."""
    agents: Several[Any] = []
    models: Several[Any] = []
    prompts: Several[str | Path] = []
    options: Several[dict[str, Any]] = []
    """Each table is one variant. A list in it multiplies the cells."""
    seeds: Annotated[list[StrictInt], BeforeValidator(_seeds)] = Field(default=list(range(1, 11)), min_length=1)
    learning: bool = False
    """Whether each trial of a cell starts with the skills that the one before it ended with."""
    min_success: Annotated[float, Field(ge=0, le=1)] | None = None
    max_calls: Count | None = None
    max_cost: Period | None = None
    max_rate: Period = 600
    shared: dict[str, Any] = Field(default={}, exclude=True)
    """Options of `play` that stand at the top of the file."""
    forced: dict[str, Any] = Field(default={}, exclude=True)
    """Options that the caller put over all that the file says."""
    path: Path = Field(exclude=True)

    @classmethod
    def load(cls, path: Path, **changes: Any) -> Self:
        """`changes` are keys of a suite, and replace those of the file."""
        saved, given = _sorted_out(tables.read_toml(path), path), _sorted_out(changes, None)
        forced = given.pop("shared", {})
        forced |= {name: given[_PLURALS[name]] for name in ("agent", "model") if _PLURALS[name] in given}
        try:
            return cls.model_validate({"title": path.stem, **saved, **given, "forced": forced, "path": path})
        except ValidationError as error:
            (key, *_), _ = tables.faults(error, cls)[0]
            raise UsageError(tables.explain(error, cls, [] if key in given else [path])) from None

    @property
    def limits(self) -> Limits:
        return Limits(calls=self.max_calls, rate=self.max_rate, cost=self.max_cost or DEFAULT_MAX_COST)

    def combinations(self) -> list[Settings]:
        tasks = [{"order": order} for order in self.orders] + [{"goals": goals} for goals in self.goals]
        place, players = self._lists("game", "scenario"), self._lists("agent", "model", "prompts")
        found: list[Settings] = []
        for task, variant in product(tasks or [{}], self.options or [{}]):
            variant = {_option(key, self.path, ["options"], ["name"]): value for key, value in variant.items()}
            for settings in _expanded({**place, **task, **players, **self.shared, **variant, **self.forced}):
                alone = not {"planner", "selector"} & settings.keys()
                if len(self.models) > 1 and settings["model"] == "embedded" and alone:
                    settings.pop("base_url", None)  # it is meant for the other models
                found.append(self._located(settings))
                if len(found) > MOST_CELLS or len(found) * len(self.seeds) > MOST_TRIALS:
                    limit = f"{MOST_CELLS} cells or {MOST_TRIALS:,} trials"
                    raise UsageError(f"{self.path} is over the limit of {limit}. Split it, or shorten its lists.")
        return found

    def _lists(self, *options: str) -> dict[str, list[Any]]:
        """Those that were given. An empty one is kept, and must be filled from the command line."""
        keys = {option: _PLURALS.get(option, option) for option in options}
        return {option: getattr(self, key) for option, key in keys.items() if key in self.model_fields_set}

    def _located(self, settings: Settings) -> Settings:
        """Paths are looked for beside the suite first, so that it runs from any folder."""
        if isinstance(game := settings["game"], Path) or (
            isinstance(game, str) and not packs.is_address(game) and game not in packs.installed_games()
        ):
            settings["game"] = self._beside(game)
        if isinstance(prompts := settings.get("prompts"), str | Path):
            settings["prompts"] = None if prompts == BUNDLED_PROMPTS else self._beside(prompts)
        for role in ("model", "planner", "selector"):
            if isinstance(spec := settings.get(role), str) and re.fullmatch(r"gguf:.+|replay:.+\.jsonl", spec):
                kind, _, file = spec.partition(":")
                settings[role] = f"{kind}:{self._beside(file)}"
        return settings

    def _beside(self, name: str | Path) -> str:
        places = (self.path.parent / Path(name).expanduser(), Path(name).expanduser())
        return next((str(place.resolve()) for place in places if name and place.exists()), str(name))


def _sorted_out(table: dict[str, Any], path: Path | None) -> dict[str, Any]:
    """Keys by their one spelling, with the options of `play` set apart."""
    own = [name for name, field in Suite.model_fields.items() if not field.exclude]
    found: dict[str, Any] = {}
    for key, value in table.items():
        name = _option(_PLURALS.get(key, key), path, [], own)
        if name in found:
            raise UsageError(f"{_place(path, [key])}{name} is given twice, in two spellings. Keep one.")
        if name in own:
            found[name] = value
        else:
            found.setdefault("shared", {})[name] = value
    return found


def _option(key: str, path: Path | None, table: list[str], also: list[str]) -> str:
    name = "goals" if key == "goal" else key.replace("-", "_")
    if name not in (known := [*also, *_OPTIONS]):
        hint = "Seeds belong at the top of the file." if name.startswith("seed") and table else suggest(name, known)
        raise UsageError(f"{_place(path, [*table, key])}there is no key {key!r}. {hint}")
    return name


def _place(path: Path | None, keys: list[str]) -> str:
    return f"{tables.locate([path], keys)}: " if path else ""


def _expanded(table: dict[str, Any]) -> Iterator[Settings]:
    axes = []
    for key, value in table.items():
        several = isinstance(value, list | tuple)
        if key in _LISTS:  # a list is one value here, and only a list of lists is several
            several = several and bool(value) and all(isinstance(item, list) for item in value)
        axes.append(value if several else [value])
    if not math.prod(map(len, axes)):
        empty = next(key for key, axis in zip(table, axes, strict=True) if not axis)
        mend = "Name one with --model" if empty == "model" else "Fill it, or leave it out"
        raise UsageError(f"The suite's list of {_PLURALS.get(empty, empty)} is empty, so it has no trials. {mend}.")
    return (dict(zip(table, values, strict=True)) for values in product(*axes))
