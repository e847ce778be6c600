"""Finds what is wrong with a condition: fields that are not there, and demands that nothing could meet."""

import ast
import math
import operator
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from hireling.errors import suggest
from hireling.runtime import conditions
from hireling.runtime.conditions import Defaulting, Facts

_TESTS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}

Comparison = tuple[ast.expr, type[ast.cmpop], ast.expr]


def unknown_fields(expression: str, facts: Facts) -> Iterator[str]:
    """A value that is None stands for one whose shape is not known, and is not looked into."""
    for name in sorted(conditions.free_names(expression) - facts.keys()):
        yield f"{name!r} is not in the state. {suggest(name, sorted(facts))}"
    nodes = list(ast.walk(conditions.parse(expression)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        if not isinstance(node, ast.Attribute | ast.Subscript) or node in called:
            continue
        if isinstance(node, ast.Subscript) and conditions.free_names(ast.unparse(node.slice)) - {"goal"}:
            continue  # a key that comes from the state may be looked up only when it is there
        holder = ast.unparse(node.value)
        table = conditions.value(holder, facts)
        key = node.attr if isinstance(node, ast.Attribute) else conditions.value(ast.unparse(node.slice), facts)
        if isinstance(table, dict) and isinstance(key, str) and key not in table and not isinstance(table, Defaulting):
            yield f"`{holder}` has no {key!r}. {suggest(key, table)} If the game leaves it out at times, use [absent]."
        elif isinstance(node, ast.Attribute) and isinstance(table, str | int | float | list):
            yield f"`{holder}` is no table, so it has no {key!r}."


def why_impossible(expression: str, facts: Facts) -> str | None:
    """Why it could never hold. This finds plain slips, and proves nothing of conditions that it lets pass."""
    return _impossible(conditions.parse(expression), facts)


def _impossible(node: ast.expr, facts: Facts) -> str | None:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
        reasons = [_impossible(part, facts) for part in node.values]
        return reasons[0] if all(reasons) else None
    parts = list(_conjuncts(node))
    texts = [ast.unparse(part) for part in parts]
    for part, text in zip(parts, texts, strict=True):
        if not conditions.free_names(text) and not conditions.holds(text, {}):
            return f"`{text}` is always false"
        if f"not {text}" in texts:
            return f"it needs both `{text}` and `not {text}`"
        if isinstance(part, ast.BoolOp) and (why := _impossible(part, facts)):
            return why
    comparisons = [comparison for part in parts for comparison in _comparisons(part)]
    return next(filter(None, (_absurd(*comparison, facts) for comparison in comparisons)), _clash(comparisons))


def _conjuncts(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for part in node.values:
            yield from _conjuncts(part)
    else:
        yield node


def _comparisons(node: ast.expr) -> Iterator[Comparison]:
    if isinstance(node, ast.Compare):
        for (left, right), sign in zip(pairwise([node.left, *node.comparators]), node.ops, strict=True):
            op = type(sign)
            yield (right, _MIRRORED.get(op, op), left) if isinstance(left, ast.Constant) else (left, op, right)


def _absurd(left: ast.expr, op: type[ast.cmpop], right: ast.expr, facts: Facts) -> str | None:
    one, other = ast.unparse(left), ast.unparse(right)
    if op in (ast.Lt, ast.Gt, ast.NotEq) and one == other:
        return f"it compares `{one}` with itself"
    if other == "None" and op in (ast.Eq, ast.Is):
        return f"a null `{one}` is unknown, and equal to nothing. Say what it means in [absent]"
    kinds = [_kind(conditions.value(text, facts)) for text in (one, other)]
    if op in _TESTS and op is not ast.NotEq and all(kinds) and kinds[0] != kinds[1]:
        return f"`{one}` is {kinds[0]} and `{other}` is {kinds[1]}"
    return None


def _kind(value: Any) -> str | None:
    kinds = {"a number": int | float, "text": str, "a list": list, "a table": Mapping}
    return next((name for name, kind in kinds.items() if isinstance(value, kind)), None)


def _clash(comparisons: list[Comparison]) -> str | None:
    """If any value meets all the bounds on a field, then one on a bound or just beside it does."""
    bounds: dict[str, list[tuple[Any, Any]]] = {}
    for left, op, right in comparisons:
        if op in _TESTS and (bound := conditions.value(ast.unparse(right), {})) is not None:
            bounds.setdefault(ast.unparse(left), []).append((_TESTS[op], bound))
    for field, tests in bounds.items():
        if len({_kind(bound) for _, bound in tests}) == 1:
            trials = [value for _, bound in tests for value in _around(bound)]
            if trials and not any(all(test(value, bound) for test, bound in tests) for value in trials):
                return f"no value of `{field}` meets all its bounds"
    return None


def _around(bound: Any) -> list[Any]:
    if isinstance(bound, int | float):
        return [math.nextafter(bound, -math.inf), bound, math.nextafter(bound, math.inf)]
    return ["", bound, f"{bound}\0"] if isinstance(bound, str) else []
