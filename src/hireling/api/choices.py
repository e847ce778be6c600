"""Turns options into the pack, the models and the limits of a run, and refuses those that do not fit."""

import json
from difflib import get_close_matches
from typing import Any

from hireling.errors import UsageError, suggest
from hireling.models import Model, open_model
from hireling.options import Options
from hireling.planning.job import Role
from hireling.runtime import conditions, packs, templates
from hireling.runtime.budget import Limits
from hireling.runtime.conditions import Facts
from hireling.runtime.game import Game
from hireling.runtime.pack import Action, Observation, Pack
from hireling.runtime.secrets import Secrets
from hireling.runtime.toolbox import named

DEFAULT_MAX_COST = 2.0
# How servers say no without setting isError.
LOOKS_FAILED = "result.error or result.success == False or text.lower().startswith('error:')"


def choose_pack(options: Options) -> Pack:
    """The game's pack, with what the options say over it."""
    pack = packs.find_pack(options.game)
    if options.scenario and pack.scenarios and options.scenario not in pack.scenarios:
        raise UsageError(f"There is no scenario {options.scenario!r}. {suggest(options.scenario, pack.scenarios)}")
    if options.listen and not pack.chat:
        raise UsageError("--listen needs a pack with a [chat] table, which says where orders arrive.")
    if options.listen and pack.chat and not (options.players or pack.chat.players):
        raise UsageError("--listen takes orders from named players only. Name them with --player NAME.")
    connection: dict[str, Any] = dict(packs.address(options.connect)) if options.connect else {}
    connection["headers"] = pack.connection.headers | dict(map(_header, options.headers))
    actions, observed = pack.actions, [_observation(text) for text in options.observe]
    if options.action_timeout:
        actions = [action.model_copy(update={"timeout": options.action_timeout}) for action in actions]
    if pack.folder is None:
        rule = Action(tool=options.allow, timeout=options.action_timeout, rejected=LOOKS_FAILED)
        looks = [item.tool for item in observed if named(item.tool, options.allow)]
        actions = [rule.model_copy(update={"tool": looks, "reads": True}), rule]
    if denied := next((item.tool for item in observed if named(item.tool, options.deny)), None):
        raise UsageError(f"{denied} is both observed and denied. Leave out one of the two.")
    return pack.model_copy(
        update={
            "connection": pack.connection.model_copy(update=connection),
            "observations": pack.observations | {item.tool: item for item in observed},
            "actions": actions,
        }
    )


def choose_models(options: Options) -> dict[Role, Model]:
    models: dict[Role, Model] = {}
    specs: dict[Role, Any] = {"main": options.model, "planner": options.planner, "selector": options.selector}
    for role, spec in specs.items():
        if spec is None or spec == ("rule" if role == "selector" else "none"):
            continue
        if not isinstance(spec, str) and not hasattr(spec, "complete"):
            raise UsageError(f"{spec!r} is no model. Give its name, or an object that follows hireling.models.Model.")
        models[role] = open_model(spec, options.base_url, main=role == "main") if isinstance(spec, str) else spec
    if options.planner is None and "main" in models:
        models["planner"] = models["main"]
    if options.base_url and options.model == "embedded" and not options.planner and options.selector == "rule":
        raise UsageError("--base-url needs the name of one of that server's models. Add --model NAME.")
    return models


def choose_limits(options: Options, pack: Pack, models: dict[Role, Model]) -> Limits:
    unpriced = [model.name for model in models.values() if not model.priced]
    if options.max_cost and unpriced:
        raise UsageError(f"--max-cost cannot be kept, as the price of {unpriced[0]} is unknown. Use --max-calls.")
    return Limits(
        calls=options.max_calls,
        rate=options.max_rate,
        cost=options.max_cost or (DEFAULT_MAX_COST if len(unpriced) < len(models) else None),
        turns=pack.defaults.max_turns if options.max_turns is None else options.max_turns,
        seconds=options.max_time,
        game_seconds=options.max_game_time,
    )


def choose_speed(options: Options, game: Game) -> float | None:
    """None is as fast as possible."""
    if options.speed == "max" and not game.waits_for_us:
        raise UsageError("This game keeps its own time, so it cannot be played at --speed max.")
    if options.speed is not None:
        return None if options.speed == "max" else options.speed
    if not game.waits_for_us:
        return 1.0
    return game.pack.time.speed if options.watched or options.listen else None


def check_until(options: Options, facts: Facts) -> None:
    """A name may enter the state later, so only one that looks like a slip is refused."""
    for name in sorted(conditions.free_names(options.until) - {*facts, "start", "last"} if options.until else ()):
        if get_close_matches(name, facts, n=1, cutoff=0.85):
            raise UsageError(f"--until reads {name!r}, which is not in the state. {suggest(name, facts)}")


def find_secrets(options: Options, pack: Pack) -> Secrets:
    secrets, connection = Secrets(), pack.connection
    texts = [connection.url or "", connection.command or "", *connection.headers.values(), *connection.env.values()]
    secrets.add_from(options.game, options.connect, options.base_url, *texts)
    secrets.add(value for value in connection.headers.values() if not templates.variables(value))
    for text in texts:
        secrets.add_from(templates.expand(text))
    secrets.add(value for text in connection.headers.values() for value in templates.variables(text).values())
    return secrets


def _header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not (colon and name.strip() and text.isprintable() and text.isascii()):
        raise UsageError('A header must be written as "NAME: VALUE", in ASCII and on one line.')
    return name.strip(), value.strip()


def _observation(text: str) -> Observation:
    tool, _, arguments = text.strip().partition(" ")
    try:
        return Observation(tool=tool, arguments=json.loads(arguments or "{}"))
    except ValueError:
        raise UsageError(f"--observe takes a tool's name, then any arguments as a JSON object, not {text!r}.") from None
