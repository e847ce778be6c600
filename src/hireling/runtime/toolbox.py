"""A game's tools as agents see them: which may be used, under which rule, and with what arguments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
lazy from mcp_types import Tool as Listed

from hireling.errors import suggest
from hireling.runtime.pack import Action, Pack


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    """Of its arguments, less those that are pinned."""
    output_schema: dict[str, Any] | None
    reads: bool

    def fault(self, arguments: Mapping[str, Any]) -> str | None:
        """Why these arguments do not fit. Servers ignore unknown ones, which would hide a mistake."""
        known = self.schema.get("properties", {})
        if not self.schema.get("additionalProperties") and not {"$ref", "allOf", "anyOf", "oneOf"} & self.schema.keys():
            for name in arguments:
                if name not in known:
                    return f"{self.name} has no argument {name!r}. {suggest(name, known)}"
        try:
            error = best_match(self._validator.iter_errors(arguments))
        except Exception as broken:
            return f"the game's schema for {self.name} cannot be used: {broken}"
        if error is None:
            return None
        return f"{'.'.join([self.name, *map(str, error.absolute_path)])}: {error.message[:400]}"

    @cached_property
    def _validator(self) -> Any:
        # With a registry of its own, it never fetches an address that a schema names.
        return validator_for(self.schema)(self.schema, registry=Registry())


@dataclass(frozen=True)
class Rule:
    """The pack's word on one call, with the tool's annotations filling its silences."""

    key: str
    """The same for all calls that count as the same action."""
    spec: Action
    reads: bool
    repeat: bool


class Toolbox:
    def __init__(
        self, pack: Pack, listed: Sequence[Listed], allow: Sequence[str] = (), deny: Sequence[str] = ()
    ) -> None:
        """`allow`, if given, and `deny` narrow what the pack allows."""
        self.listed = {tool.name: tool for tool in listed}
        """Everything that the server offers, host tools and denied ones too."""
        self._pinned = pack.connection.pinned
        host_tools = {call.tool for _, call in pack.host if call}
        self._rules: dict[str, list[Rule]] = {}
        self.tools: dict[str, Tool] = {}
        for tool in listed:
            if named(tool.name, deny) or (allow and not named(tool.name, allow)):
                continue
            rules = [
                _rule(tool, action, number)
                for number, action in enumerate(pack.actions)
                if _covers(action, tool.name, by_name_only=tool.name in host_tools)
            ]
            reachable = rules[: next((n + 1 for n, rule in enumerate(rules) if not rule.spec.match), len(rules))]
            if allowed := [rule for rule in reachable if rule.spec.allow]:
                self._rules[tool.name] = reachable
                hidden = {*self._pinned, *set.intersection(*(set(rule.spec.pinned) for rule in allowed))}
                schema = _without(tool.input_schema, hidden)
                reads = all(rule.reads for rule in allowed)
                self.tools[tool.name] = Tool(tool.name, tool.description or "", schema, tool.output_schema, reads)

    def rules(self, tool: str) -> list[Rule]:
        return self._rules.get(tool, [])

    def rule(self, tool: str, arguments: Mapping[str, Any]) -> Rule | None:
        """None if the call is not allowed."""
        if not (rules := self.rules(tool)):
            return None
        # An argument left out means its default, and must not slip past a rule that names that value.
        properties = self.tools[tool].schema.get("properties", {})
        defaults = {name: spec["default"] for name, spec in properties.items() if _has_default(spec)}
        rule = next((rule for rule in rules if _matches(rule.spec, {**defaults, **arguments})), None)
        return rule if rule and rule.spec.allow else None

    def why_denied(self, tool: str) -> str:
        if tool in self.tools:
            allowed = "; ".join(
                str(rule.spec.match) for rule in self._rules[tool] if rule.spec.allow and rule.spec.match
            )
            return f"{tool} is not allowed with these arguments" + (f". Allowed: {allowed}" if allowed else "")
        return f"{tool} is not an allowed tool. {suggest(tool, self.tools)}"

    def pins(self, tool: str) -> dict[str, Any]:
        """The connection's pinned arguments that this tool takes, still as templates."""
        taken = self.listed[tool].input_schema.get("properties", {}) if tool in self.listed else {}
        return {name: value for name, value in self._pinned.items() if name in taken}


def named(tool: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(tool, glob) for glob in globs)


def _covers(action: Action, name: str, *, by_name_only: bool) -> bool:
    return name in action.tool or (not by_name_only and named(name, action.tool))


def _rule(tool: Listed, action: Action, number: int) -> Rule:
    hints = tool.annotations
    reads = bool(hints and hints.read_only_hint) if action.reads is None else action.reads
    repeat = reads or bool(hints and hints.idempotent_hint) if action.repeat is None else action.repeat
    return Rule(f"{tool.name}#{number}" if action.match else tool.name, action, reads, repeat)


def _has_default(spec: Any) -> bool:
    return isinstance(spec, dict) and "default" in spec


def _matches(action: Action, arguments: Mapping[str, Any]) -> bool:
    return all(_fits(arguments.get(name), wanted, not action.allow) for name, wanted in action.match.items())


def _fits(value: Any, wanted: Any, loosely: bool) -> bool:
    """A denial matches loosely, since games often ignore case and spaces."""
    if isinstance(wanted, list):
        return any(_fits(value, one, loosely) for one in wanted)
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(_fits(value.get(key), one, loosely) for key, one in wanted.items())
    if not (isinstance(wanted, str) and isinstance(value, str)):
        return bool(value == wanted)
    if loosely:
        return fnmatchcase(re.sub(r"\s+", " ", value).strip().casefold(), wanted.casefold())
    return fnmatchcase(value, wanted)


def _without(schema: dict[str, Any], hidden: set[str]) -> dict[str, Any]:
    properties = {name: spec for name, spec in schema.get("properties", {}).items() if name not in hidden}
    required = [name for name in schema.get("required", []) if name not in hidden]
    return {**schema, "properties": properties, "required": required}
