"""Holds a pack's settings against the game's tools and its state."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from hireling.authoring.logic import unknown_fields, why_impossible
from hireling.errors import suggest
from hireling.runtime.conditions import Facts
from hireling.runtime.pack import Action, Call, Candidate, GoalSpec, Pack
from hireling.runtime.tables import Location
from hireling.runtime.templates import fill
from hireling.runtime.toolbox import Toolbox, named
from hireling.runtime.vocabulary import clashing_aliases
from hireling.skills.functions import Function

Fault = tuple[Location, str]
MOST_SAMPLES = 200
_MUST_HOLD = {"done", "when", "verify", "check", "rejected", "miss", "over", "ready"}


def word_faults(pack: Pack) -> Iterator[Fault]:
    for word, claimants in clashing_aliases(pack.vocabulary).items():
        place = ["vocabulary", *claimants[-1].split(".", 1)]
        yield place, f"{word!r} names both {' and '.join(claimants)}. Keep one, or list it under `shared`."


def tool_faults(pack: Pack, toolbox: Toolbox) -> Iterator[Fault]:
    calls: list[tuple[Location, Call]] = [
        *((["observations", name], call) for name, call in pack.observations.items()),
        *((["scenery", name], call) for name, call in pack.scenery.items()),
        # A game that is served alone may keep its own time, and offer no host tools.
        *((["host", name], call) for name, call in pack.host if call and (pack.connection.server or name == "on_stop")),
        *([(["chat", "say"], pack.chat.say)] if pack.chat else []),
    ]
    for place, call in calls:
        if call.tool not in toolbox.listed:
            yield [*place, "tool"], _no_tool(call.tool, toolbox)
        else:
            yield from _argument_faults([*place, "arguments"], call.arguments, _properties(toolbox, [call.tool]))
    for number, action in enumerate(pack.actions):
        for glob in action.tool:
            if not any(named(tool, [glob]) for tool in toolbox.listed):
                yield ["actions", number, "tool"], _no_tool(glob, toolbox)
        if taken := _properties(toolbox, action.tool):
            for key in ("match", "pinned"):
                yield from _argument_faults(["actions", number, key], getattr(action, key), taken)
    yield from _argument_faults(["connection", "pinned"], pack.connection.pinned, _properties(toolbox, ["*"]))
    if pack.chat and pack.chat.say.tool in toolbox.listed.keys() - toolbox.tools.keys():
        yield ["chat", "say"], f"{pack.chat.say.tool} must be allowed under [[actions]], as speech passes the gate too."


def candidate_faults(pack: Pack, toolbox: Toolbox, functions: dict[str, Function]) -> Iterator[Fault]:
    for place, candidate, goal in _candidates(pack):
        arguments = fill(candidate.arguments, goal)
        if candidate.skill:
            skill = functions.get(candidate.skill)
            fault = skill.fault(arguments) if skill else _no_function(candidate.skill, functions)
        elif candidate.tool not in toolbox.listed:
            fault = _no_tool(str(candidate.tool), toolbox)
        elif not toolbox.rule(candidate.tool, arguments):
            fault = toolbox.why_denied(candidate.tool)
        else:
            fault = toolbox.tools[candidate.tool].fault(arguments)
        if fault:
            yield place, fault
    for name, spec in pack.goals.items():
        if spec.method and spec.method not in functions:
            yield ["goals", name, "method"], _no_function(spec.method, functions)
    for name, observation in pack.observations.items():
        if observation.parser and observation.parser not in functions:
            yield ["observations", name, "parser"], _no_function(observation.parser, functions)


def condition_faults(pack: Pack, toolbox: Toolbox, facts: Facts) -> Iterator[Fault]:
    for place, table, keys, names in _conditions(pack, toolbox, facts):
        for key in keys:
            if isinstance(expression := getattr(table, key), str):
                scope = {**facts, **names}
                yield from (([*place, key], fault) for fault in unknown_fields(expression, scope))
                if key in _MUST_HOLD and (why := why_impossible(expression, scope)):
                    yield [*place, key], f"this can never hold: {why}."


def _conditions(pack: Pack, toolbox: Toolbox, facts: Facts) -> Iterator[tuple[Location, Any, list[str], Facts]]:
    """Each table that has conditions, with their keys and the further names that they can read."""
    yield [], pack, ["ready", "over", "score"], {}
    yield ["time"], pack.time, ["now"], {}
    yield ["crew"], pack.crew, ["names"], {}
    if pack.chat:
        yield ["chat"], pack.chat, ["lines"], {}
    for name, observation in pack.observations.items():
        yield ["observations", name], observation, ["rejected"], {"result": None, "text": ""}
    for number, action in enumerate(pack.actions):
        names: Facts = {"args": dict.fromkeys(_properties(toolbox, action.tool)) or None, "worker": None}
        yield ["actions", number], action, ["when"], names
        afterwards = {**names, "before": facts, "result": _result(toolbox, action), "text": ""}
        yield ["actions", number], action, ["takes", "rejected", "verify", "miss"], afterwards
    for name, spec in pack.goals.items():
        for goal in _samples(pack, spec):
            yield ["goals", name], spec, ["done", "progress", "target"], {"goal": goal, "start": facts}
    for place, candidate, goal in _candidates(pack):
        names = {"goal": goal, "start": facts, "memory": None, "worker": None, "args": None}
        yield place, candidate, ["when"], names
        yield place, candidate, ["check"], {**names, "before": facts, "result": None, "text": ""}


def _candidates(pack: Pack) -> Iterator[tuple[Location, Candidate, dict[str, Any]]]:
    for number, reflex in enumerate(pack.reflexes):
        yield ["reflexes", number], reflex, {}
    for name, spec in pack.goals.items():
        for (number, action), goal in product(enumerate(spec.actions), _samples(pack, spec)):
            yield ["goals", name, "actions", number], action, goal


def _samples(pack: Pack, spec: GoalSpec) -> list[dict[str, Any]]:
    """Arguments for a goal, among which each of its things appears."""
    values: dict[str, list[Any]] = {
        name: list(pack.vocabulary[kind]) or [None] if isinstance(kind, str) else [kind.default or kind.min]
        for name, kind in spec.parameters.items()
    }
    count = min(max(map(len, values.values()), default=1), MOST_SAMPLES)
    return [{name: choices[index % len(choices)] for name, choices in values.items()} for index in range(count)]


def _properties(toolbox: Toolbox, globs: list[str]) -> list[str]:
    tools = [tool for name, tool in toolbox.listed.items() if name in globs or named(name, globs)]
    return list(dict.fromkeys(name for tool in tools for name in tool.input_schema.get("properties", {})))


def _result(toolbox: Toolbox, action: Action) -> dict[str, None] | None:
    schemas = [tool.output_schema or {} for name, tool in toolbox.listed.items() if named(name, action.tool)]
    fields = [schema.get("properties", {}) for schema in schemas]
    known = fields and all(table and table.keys() != {"result"} for table in fields)
    return {name: None for table in fields for name in table} if known else None


def _argument_faults(place: Location, arguments: dict[str, Any], taken: list[str]) -> Iterator[Fault]:
    for name in [name for name in arguments if name not in taken]:
        yield [*place, name], f"there is no argument {name!r}. {suggest(name, taken)}"


def _no_tool(name: str, toolbox: Toolbox) -> str:
    return f"the game has no tool {name!r}. {suggest(name, toolbox.listed)}"


def _no_function(name: str, functions: dict[str, Function]) -> str:
    return f"the playbook has no {name!r}. {suggest(name, functions)}"
