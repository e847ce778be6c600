"""The `bot` that a skill is given, made from the game's tool schemas: its code, and its typed description."""

import keyword
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from hireling.runtime.toolbox import Tool, Toolbox
from hireling.skills.sandbox import HOST, TYPING, Raised


@dataclass(frozen=True)
class Power:
    """A method of `bot` that is not one of the game's tools."""

    signature: str
    doc: str


POWERS = {
    "state": Power("() -> dict[str, Any]", "The game's state, as it is now."),
    "wait": Power("(seconds: float) -> None", "Let game time pass."),
    "reserve": Power(
        "(thing: str) -> bool", "Keep a thing to this worker until the skill ends. False if another has it."
    ),
    "release": Power("(thing: str) -> None", "Give up a reservation early."),
    "reserved": Power("() -> list[str]", "What other workers have reserved."),
    "call": Power("(tool: str, arguments: dict[str, Any]) -> Any", "Use one of the game's tools by its name."),
}
LENT_POWERS = {
    "idle_helpers": Power("() -> list[str]", "The helpers that have not been set to a skill, or have finished it."),
    "set_helper": Power(
        "(helper: str, skill: str, arguments: dict[str, Any]) -> None",
        "Set an idle helper to run the skill of that name, as its own `bot`. Returns at once. "
        "Your skill is not over until the helper's is, and fails if that fails.",
    ),
    "wait_for_helpers": Power(
        "() -> dict[str, Any]",
        "Wait until all helpers are idle. Gives what each one's skill returned; raises as soon as one fails.",
    ),
}
"""Only some agents serve these."""

_CORE = f"""\
from json import loads as _loads
from random import seed as _reseed
{TYPING}

class Bot:
    def __init__(self, name, memory):
        self.name = name
        self.memory = memory

    def _look(self, method, args, kwargs):
        return {HOST}(method, args, kwargs, None)

    def state(self):
        return _loads(self._look("state", (), {{}}))

    def _act(self, method, args, kwargs):
        value, memory, error = {HOST}(method, args, kwargs, self.memory)
        if memory is not None:
            self.memory.clear()
            self.memory.update(memory)
        if error is not None:
            raise RuntimeError(error)
        return value
"""
_LOOKS = ("reserve", "release", "reserved")  # no reflex runs during these, so memory need not travel
_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


class BotApi:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self.tools: dict[str, str] = {}
        """Each method's tool. Denied tools are here too, so that the gate can say why they are refused."""
        for tool in toolbox.listed:
            self.tools[_identifier(tool, [*POWERS, *LENT_POWERS, "name", "memory", *self.tools])] = tool

    @property
    def code(self) -> str:
        return _CORE + "".join(
            f"\n    def {name}(self, *args, **kwargs):\n"
            f"        return self.{'_look' if name in _LOOKS else '_act'}({name!r}, args, kwargs)\n"
            for name in [*POWERS, *LENT_POWERS, *self.tools]
            if name != "state"
        )

    def offers(self, lent: Collection[str] = ()) -> set[str]:
        """All that a skill can use of `bot`."""
        allowed = [name for name, tool in self.tools.items() if tool in self._toolbox.tools]
        return {"name", "memory", *POWERS, *lent, *allowed}

    def stub(self, lent: Collection[str] = (), terse: bool = False) -> str:
        """For the type checker and for models. If `terse`, it does not describe the tools."""
        powers = POWERS | {name: LENT_POWERS[name] for name in lent}
        methods = [(name, power.signature, power.doc) for name, power in powers.items()]
        for name, listed in self.tools.items():
            if tool := self._toolbox.tools.get(listed):
                methods.append(
                    (name, f"({_declarations(tool, _parameters(tool))}) -> Any", "" if terse else _doc(tool))
                )
        lines = [
            "class Bot:",
            '    """A tool returns once its action is over. If it fails, it raises RuntimeError with the cause."""',
            "    name: str  # this worker",
            "    memory: dict[str, Any]  # JSON data that outlives the skill",
        ]
        for name, signature, doc in methods:
            body = f"\n        {doc!r}" if doc else " ..."
            lines.append(f"    def {name}(self{'' if signature[1] == ')' else ', '}{signature[1:]}:{body}")
        return "\n".join(lines)

    def bind(self, method: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """The tool and the arguments that a call of a method stands for."""
        if not (tool := self._toolbox.tools.get(self.tools[method])):
            return self.tools[method], dict(kwargs)
        names = _parameters(tool)
        if len(args) > len(names):
            raise Raised(f"{method}() takes {len(names)} arguments, not {len(args)}.")
        given = dict(zip(names.values(), args, strict=False))
        given |= {names.get(name, name): value for name, value in kwargs.items()}
        required = tool.schema["required"]
        return tool.name, {name: value for name, value in given.items() if value is not None or name in required}


def outline(tool: Tool, terse: bool = False) -> str:
    """One line for a model that names tools and their arguments as the game does."""
    keys = {key: key for key in _parameters(tool).values()}
    return f"{tool.name}({_declarations(tool, keys)})" + ("" if terse else f": {_doc(tool)}")


def describe_fields(title: str, schema: Mapping[str, Any]) -> list[str]:
    """A line for a result's schema, and one for each kind of record in it."""
    lines = []
    for name, record in {title: schema, **schema.get("$defs", {})}.items():
        fields = [
            f"{key}: {_type(spec, records=True)}" + (f" ({spec['description']})" if "description" in spec else "")
            for key, spec in record.get("properties", {}).items()
            if isinstance(spec, dict)
        ]
        if fields and list(record["properties"]) != ["result"]:
            lines.append(f"{name}: {{{', '.join(fields)}}}")
    return lines


def _identifier(name: str, taken: Sequence[str] = ()) -> str:
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    name = name if name[:1].isalpha() else f"x{name}"
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    return name


def _parameters(tool: Tool) -> dict[str, str]:
    """Each argument's name in Python and in the schema, the required ones first."""
    names = sorted(tool.schema["properties"], key=lambda name: name not in tool.schema["required"])
    return {_identifier(name, ["self"]): name for name in names}


def _declarations(tool: Tool, parameters: Mapping[str, str]) -> str:
    declared = []
    for name, key in parameters.items():
        spec = tool.schema["properties"][key]
        default = repr(spec["default"]) if isinstance(spec, dict) and "default" in spec else "..."
        declared.append(f"{name}: {_type(spec)}" + ("" if key in tool.schema["required"] else f" = {default}"))
    return ", ".join(declared)


def _type(spec: Any, *, records: bool = False) -> str:
    """With `records`, those that the schema defines go by their names, which no type checker knows."""
    if not isinstance(spec, dict):
        return "Any"
    if records and "$ref" in spec:
        return str(spec["$ref"]).rpartition("/")[2]
    inner, kind = partial(_type, records=records), spec.get("type")
    if choices := spec.get("anyOf") or spec.get("oneOf"):
        return " | ".join(dict.fromkeys(map(inner, choices)))
    if isinstance(kind, list):
        return " | ".join(inner({**spec, "type": one}) for one in kind)
    if kind == "array":
        return f"list[{inner(spec.get('items'))}]"
    if kind == "object":
        return f"dict[str, {inner(spec.get('additionalProperties')) if records else 'Any'}]"
    return _TYPES.get(str(kind), "Any")


def _doc(tool: Tool) -> str:
    """Choices go here and not in a Literal, which would refuse every skill that takes one as a `str`."""
    notes = [tool.description]
    for name, key in _parameters(tool).items():
        spec = tool.schema["properties"][key]
        if isinstance(spec, dict) and ("description" in spec or "enum" in spec):
            choices = f" One of {', '.join(map(str, spec['enum']))}." if "enum" in spec else ""
            notes.append(f"{name}: {spec.get('description', '')}{choices}")
    if fields := (tool.output_schema or {}).get("properties"):
        notes += [f"Returns a dict of {', '.join(fields)}."] if list(fields) != ["result"] else []
    return " ".join(" ".join(notes).split())
