"""Tools for a model that calls them in JSON text: a line on each, and a schema that allows only their calls."""

import json
from collections.abc import Sequence
from typing import Any

from hireling.models.base import JsonSchema, ToolSpec
from hireling.models.prompts import compact_json

UNSAID = {"title", "description", "pattern"}


def describe_tool(tool: ToolSpec) -> str:
    """`name(needed: type, optional?: type): what it does`."""
    required = tool.parameters.get("required", ())
    parameters = ", ".join(
        f"{name}{'' if name in required else '?'}: {_describe_shape(shape)}"
        for name, shape in tool.parameters.get("properties", {}).items()
    )
    definitions = f" $defs: {compact_json(tool.parameters['$defs'])}" if "$defs" in tool.parameters else ""
    return f"{tool.name}({parameters}): {' '.join(tool.description.split())}{definitions}"


def call_schema(tools: Sequence[ToolSpec]) -> tuple[JsonSchema, dict[str, JsonSchema]]:
    """The schema of `{"tool": ..., "arguments": ...}`, and the `$defs` that it needs at the root."""
    calls: list[dict[str, Any]] = []
    definitions: dict[str, JsonSchema] = {}
    for number, tool in enumerate(tools):
        home = f"#/$defs/tool{number}"
        parameters = json.loads(compact_json(tool.parameters).replace('"$ref":"#', f'"$ref":"{home}'))
        definitions[f"tool{number}"] = {"type": "object", "properties": {}, "additionalProperties": False} | parameters
        calls.append(object_of(tool={"const": tool.name}, arguments={"$ref": home}))
    return {"anyOf": calls}, definitions


def object_of(**properties: JsonSchema) -> dict[str, Any]:
    """The schema of an object with just these keys, in this order."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _describe_shape(shape: Any) -> str:
    if not isinstance(shape, dict):
        return "any"
    rest = {key: value for key, value in shape.items() if key not in UNSAID}
    if isinstance(rest.get("enum"), list):
        kind = "|".join(map(compact_json, rest["enum"]))
    else:
        kind = str(rest["type"]) if rest.keys() - {"maxLength"} == {"type"} else compact_json(rest)
    return f"{kind} ({shape['description']})" if shape.get("description") else kind
