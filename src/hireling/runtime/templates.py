"""Fills in the `{name}` and `${VARIABLE}` placeholders of a pack."""

import os
import re
from collections.abc import Mapping
from typing import Any

from hireling.errors import UsageError

_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A placeholder that stands alone keeps its value's type, and drops its key if that is None."""
    if isinstance(template, dict):
        filled = {key: fill(item, values) for key, item in template.items()}
        return {key: item for key, item in filled.items() if item is not None}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if (whole := _PLACEHOLDER.fullmatch(template)) and whole[1] in values:
        return values[whole[1]]
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)


def variables(text: str) -> dict[str, str]:
    """The environment variables that the text names."""
    try:
        return {name: os.environ[name] for name in re.findall(r"\$\{(\w+)\}", text)}
    except KeyError as error:
        raise UsageError(f"The game's connection needs the environment variable {error.args[0]}. Set it.") from None


def expand(text: str) -> str:
    values = variables(text)
    return re.sub(r"\$\{(\w+)\}", lambda found: values[found[1]], text)
