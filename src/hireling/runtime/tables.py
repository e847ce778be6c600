"""Reads the TOML files that people write, and says where they are at fault."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAliasType, get_args

from pydantic import BaseModel, ValidationError

from hireling.errors import UsageError, suggest

LARGEST_FILE = 1_000_000
Location = Sequence[str | int]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UsageError(f"{path} is over the limit of {LARGEST_FILE:,} bytes. Split it or shorten it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from error


def faults(error: ValidationError, model: type[BaseModel]) -> list[tuple[Location, str]]:
    """Each fault's place and description. Mistyped keys come first, since they cause the others."""
    found: list[tuple[Location, str]] = []
    for item in sorted(error.errors(), key=lambda item: item["type"] != "extra_forbidden"):
        place = [part for part in item["loc"] if not re.match(r"function-|constrained-|literal\[", str(part))]
        if item["type"] == "extra_forbidden":
            message = f"there is no key {place[-1]!r}. {suggest(str(place[-1]), _keys_at(model, place[:-1]))}"
        elif item["type"] == "missing":
            message = "this is required"
        else:
            message = item["msg"].removeprefix("Value error, ")
        found.append((place, message))
    return found


def explain(error: ValidationError, model: type[BaseModel], files: Sequence[Path] = ()) -> str:
    place, message = faults(error, model)[0]
    parts = [locate(files, place) if files else "", ".".join(map(str, place)), message.rstrip(".")]
    text = ": ".join(part for part in parts if part)
    return text if text.endswith("?") else f"{text}."


def locate(files: Sequence[Path], place: Location) -> str:
    """`file:line` of a key, or of the nearest table that holds it."""
    wanted = list(place)
    best, depth = f"{files[0]}", 0
    for path in files:
        for line, keys in _keys_by_line(read_text(path)):
            if keys == wanted[: len(keys)] and len(keys) > depth:
                best, depth = f"{path}:{line}", len(keys)
    return best


def _keys_by_line(text: str) -> Iterator[tuple[int, list[str | int]]]:
    table: list[str | int] = []
    counts: dict[tuple[str | int, ...], int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if header := re.match(r"\s*(\[\[?)([\w.\-\" ]+)\]\]?\s*(#.*)?$", line):
            table = _split(header[2])
            if header[1] == "[[":
                counts[tuple(table)] = counts.get(tuple(table), -1) + 1
                table.append(counts[tuple(table)])
            yield number, table
        elif key := re.match(r"\s*([\w.\-\"*]+)\s*=", line):
            yield number, [*table, *_split(key[1])]


def _split(dotted: str) -> list[str | int]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([\w\-]+)', dotted)]


def _keys_at(model: type[BaseModel], place: Location) -> list[str]:
    for part in place:
        if field := model.model_fields.get(str(part)):
            model = next(_models_in(field.annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, TypeAliasType):
        annotation = annotation.__value__
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
