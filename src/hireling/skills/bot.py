"""The `bot` that a skill is given, made from the game's tool schemas: its code, and its typed description."""

import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hireling.runtime.toolbox import Tool, Toolbox
from hireling.skills.sandbox import HOST, Raised


@dataclass(frozen=True)
class Power:
    """A method of `bot` that is not one of the game's tools."""

    signature: str
    doc: str


POWERS = {
    "state": Power("() -> dict[str, Any]", "The game's state, as it is now."),
    "wait": Power("(seconds: float) -> None", "Let game time pass."),
    "reserve": Power("(thing: str) -> bool", "Keep a thing to this worker until the skill ends. False if it is taken."),
    "release": Power("(thing: str) -> None", "Give up a reservation early."),
    "reserved": Power("() -> list[str]", "What other workers have reserved."),
    "call": Power("(tool: str, arguments: dict[str, Any]) -> Any", "Use one of the game's tools by its name."),
}

_CORE = f"""\
from random import seed as _reseed
from typing import Any, Literal

class Bot:
    def __init__(self, name, memory):
        self.name = name
        self.memory = memory

    def _look(self, method, args, kwargs):
        return {HOST}(method, args, kwargs, None)

    def _act(self, method, args, kwargs):
        value, memory, error = {HOST}(method, args, kwargs, self.memory)
        if memory is not None:
            self.memory.clear()
            self.memory.update(memory)
        if error is not None:
            raise RuntimeError(error)
        return value
"""
_LOOKS = ("state", "reserve", "release", "reserved")  # no reflex runs during these, so memory need not travel
_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


class BotApi:
    def __init__(self, toolbox: Toolbox, powers: Mapping[str, Power] = POWERS) -> None:
        self.powers = powers
        self._toolbox = toolbox
        self.tools: dict[str, str] = {}
        """Each method's tool. Denied tools are here too, so that the gate can say why they are refused."""
        for tool in toolbox.listed:
            self.tools[_identifier(tool, [*powers, "name", "memory", *self.tools])] = tool

    @property
    def code(self) -> str:
        return _CORE + "".join(
            f"\n    def {name}(self, *args, **kwargs):\n"
            f"        return self.{'_look' if name in _LOOKS else '_act'}({name!r}, args, kwargs)\n"
            for name in [*self.powers, *self.tools]
        )

    @property
    def stub(self) -> str:
        """For the type checker and for models."""
        methods = [(name, power.signature, power.doc) for name, power in self.powers.items()]
        for name, listed in self.tools.items():
            if tool := self._toolbox.tools.get(listed):
                methods.append((name, f"({', '.join(_declarations(tool))}) -> Any", _doc(tool)))
        lines = [
            "class Bot:",
            '    """A tool returns once its action is over. If it fails, it raises RuntimeError with the cause."""',
            "    name: str  # this worker",
            "    memory: dict[str, Any]  # JSON data that outlives the skill",
        ]
        for name, signature, doc in methods:
            lines += [f"    def {name}(self{'' if signature[1] == ')' else ', '}{signature[1:]}:", f"        {doc!r}"]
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


def _declarations(tool: Tool) -> list[str]:
    declared = []
    for name, key in _parameters(tool).items():
        spec = tool.schema["properties"][key]
        default = repr(spec["default"]) if isinstance(spec, dict) and "default" in spec else "..."
        declared.append(f"{name}: {_type(spec)}" + ("" if key in tool.schema["required"] else f" = {default}"))
    return declared


def _type(spec: Any) -> str:
    if not isinstance(spec, dict):
        return "Any"
    if choices := spec.get("anyOf") or spec.get("oneOf"):
        return " | ".join(dict.fromkeys(map(_type, choices)))
    kind = spec.get("type")
    if isinstance(kind, list):
        return " | ".join(_type({**spec, "type": one}) for one in kind)
    if kind == "array":
        return f"list[{_type(spec.get('items'))}]"
    return "dict[str, Any]" if kind == "object" else _TYPES.get(str(kind), "Any")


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
