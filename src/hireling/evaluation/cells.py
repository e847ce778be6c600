"""A cell is one combination of a suite's lists, checked against its game before any trial is played."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hireling.api import Run, choices
from hireling.errors import ModelError, UsageError
from hireling.evaluation.luggage import Skills, pack_skills
from hireling.evaluation.suite import BUNDLED_PROMPTS, Settings, Suite
from hireling.models import Prompts
from hireling.options import Options
from hireling.runtime import servers, tables
from hireling.runtime.clock import Clock
from hireling.runtime.game import Game
from hireling.runtime.journal import Journal
from hireling.runtime.pack import Pack

TASK = ("game", "scenario", "order", "goals", "until")
"""The options that say what is to be done. The others say who does it, and how."""
ROLES = ("model", "planner", "selector")


@dataclass(frozen=True)
class World:
    """What a look at the game showed."""

    version: str
    fresh: bool
    """Whether each trial starts in a world of its own, or one that was reset."""
    parallel: bool
    """Whether two trials at once would stay out of each other's way."""


@dataclass(frozen=True)
class Cell:
    options: Options
    shown: dict[str, Any]
    """The settings as a report shows them: no secrets, and the defaults filled in."""
    world: World
    sources: str
    """A digest of Hireling's version, the pack and the prompts."""
    fingerprint: str
    """The same only for cells whose trials may be counted together."""
    skills: Skills
    """What its trials know at their start."""

    @property
    def most_calls(self) -> int:
        """That one trial can make."""
        specs = [getattr(self.options, role) for role in ROLES]
        return self.options.max_calls if any(spec not in (None, "none", "rule") for spec in specs) else 0

    @property
    def task(self) -> str:
        told = [self.shown.get(key) for key in TASK]
        return " · ".join("; ".join(part) if isinstance(part, list) else part for part in told if part)


async def prepare(suite: Suite) -> list[Cell]:
    """Raises whatever would make every trial of a cell fail."""
    cells: dict[str, Cell] = {}
    worlds: dict[tuple[object, ...], World] = {}
    for settings in suite.combinations():
        run = Run(_options(suite, settings))
        options, pack = run.options, run.pack
        await _check_models(suite, options, pack)
        place = (options.game, options.connect, options.speed, *options.headers, "|", *options.observe)
        if place not in worlds:
            worlds[place] = await _visit(options, pack)
        world, sources, skills = worlds[place], sources_of(options, pack), _starting_skills(settings, pack)
        # How fast calls may follow each other, and where files lie, change no result.
        said = {key: value for key, value in options.recorded().items() if key not in ("max_rate", "prompts")}
        said |= {role: _model_identity(said[role]) for role in ROLES} | ({"game": pack.name} if pack.folder else {})
        fingerprint = digest(sources, world.version, said, skills, suite.learning)
        shown = choices.find_secrets(options, pack).hide(_shown(settings, options, pack))
        cells.setdefault(fingerprint, Cell(options, shown, world, sources, fingerprint, skills))
    return list(cells.values())


def labels(cells: list[Cell]) -> list[str]:
    """Each cell by what sets it apart from the others, its task aside."""
    keys = [key for key in dict.fromkeys(key for cell in cells for key in cell.shown) if key not in (*TASK, "name")]
    varied = [key for key in keys if any(cell.shown.get(key) != cells[0].shown.get(key) for cell in cells)]
    found = []
    for cell in cells:
        name, told = cell.shown.get("name"), varied or ["agent"]
        if name:
            namesakes = [other for other in cells if other.shown.get("name") == name]
            told = [key for key in varied if any(other.shown.get(key) != cell.shown.get(key) for other in namesakes)]
        parts = [name, *(_spelled(key, cell.shown[key]) for key in told if key in cell.shown)]
        found.append(", ".join(filter(None, parts)) or cell.shown["agent"])
    named = list(zip(cells, found, strict=True))
    twins = Counter((cell.task, label) for cell, label in named)  # as with two folders of one name
    return [f"{label} ({cell.fingerprint[:4]})" if twins[cell.task, label] > 1 else label for cell, label in named]


def sources_of(options: Options, pack: Pack) -> str:
    code = sorted(pack.folder.glob("*.py")) if pack.folder else []  # a server that lies in its pack
    settings = pack.model_dump(mode="json", exclude={"folder"})
    return digest(version("hireling"), settings, list(map(tables.read_text, code)), Prompts(options.prompts).digest)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _options(suite: Suite, settings: Settings) -> Options:
    """The config file is not read: a suite must mean the same on every machine."""
    given = {key: value for key, value in settings.items() if key != "name"}
    try:
        return Options.model_validate({"max_rate": suite.max_rate, **given})
    except ValidationError as error:
        raise UsageError(f"{suite.path}: {tables.explain(error, Options)}") from None


async def _check_models(suite: Suite, options: Options, pack: Pack) -> None:
    try:
        models = choices.choose_models(options)
    except ModelError:  # an outage is for the trials to count, and must not keep the other cells from being played
        return
    try:
        choices.choose_limits(options.model_copy(update={"max_cost": options.max_cost or suite.max_cost}), pack, models)
    finally:
        for role, model in models.items():
            if isinstance(getattr(options, "model" if role == "main" else role), str):
                await model.aclose()


async def _visit(options: Options, pack: Pack) -> World:
    if pack.folder is None and not options.allow:
        raise UsageError("A game without a pack needs the tools that agents may use. Add allow = [...] to the suite.")
    game, connection = Game(pack, Clock(), options.workers), pack.connection
    try:
        with choices.find_secrets(options, pack).hidden_in_errors():
            await game.open(options.allow, options.deny)
            choices.choose_speed(options, game)
    finally:
        await game.close()
    made_anew = bool(connection.server and callable(servers.resolve(connection.server, pack.folder)))
    resets = game.offers("reset")
    own_world = not (connection.url or connection.restart) or bool(pack.host.reset and pack.host.reset.keep)
    return World(game.version, fresh=made_anew or resets, parallel=made_anew or (resets and own_world))


def _starting_skills(settings: Settings, pack: Pack) -> Skills:
    if "library" not in settings:
        return []
    with Journal.open() as journal:
        return pack_skills(journal, pack.name, settings["library"])


def _model_identity(spec: str | None) -> object:
    kind, _, file = (spec or "").partition(":")
    if kind == "gguf":
        return Path(file).name, Path(file).stat().st_size, Path(file).stat().st_mtime
    if kind == "replay" and file.endswith(".jsonl"):
        return hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return spec


def _shown(settings: Settings, options: Options, pack: Pack) -> dict[str, Any]:
    recorded = options.recorded()
    shown = {key: recorded[key] for key in ("game", "agent", "model", *settings) if key != "name"}
    if pack.folder:
        shown["game"] = pack.name if Path(options.game).name in (pack.name, "pack") else Path(options.game).name
    if "prompts" in shown:
        shown["prompts"] = options.prompts.name if options.prompts else BUNDLED_PROMPTS
    for role in ROLES:
        kind, _, file = str(shown.get(role)).partition(":")
        if kind in ("gguf", "replay"):
            shown[role] = f"{kind}:{Path(file).name}"
    return shown | ({"name": str(settings["name"])} if "name" in settings else {})


def _spelled(key: str, value: object) -> str:
    if key in ("agent", "model"):
        return str(value)
    if isinstance(value, bool):
        return key if value else ""
    return f"{key}={' '.join(value) if isinstance(value, list) else value}"
