"""Python expressions over the game's state, in which a value may be unknown.

A missing or null value is unknown, never 0 or false, and so is whatever is worked out from it. `and` and `or` still
answer where the known side decides: `unknown or True` holds.
"""

import ast
import math
import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from simpleeval import EvalWithCompoundTypes, InvalidExpression

Facts = Mapping[str, Any]

LONGEST = 4000
FUNCTIONS: dict[str, Any] = {
    function.__name__: function
    for function in (abs, all, any, bool, float, int, len, max, min, round, sorted, str, sum, math.hypot)
}
# Only methods that read: a condition must not change the state that others see.
_METHODS = frozenset(
    {"get", "keys", "values", "items", "count", "index", "lower", "upper", "strip", "split", "startswith", "endswith"}
)


class Unknown(Exception):
    """Names the value that could not be read."""


_UNREADABLE = (
    Unknown,
    InvalidExpression,
    ArithmeticError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    RecursionError,
)


class Defaulting(dict[str, Any]):
    """A table in which a key that is left out has a known value, as when a game omits what is zero."""

    def __init__(self, values: Mapping[str, Any], default: Any) -> None:
        super().__init__(values)
        self.default = default

    def __missing__(self, key: str) -> Any:
        return self.default


class _Evaluator(EvalWithCompoundTypes):  # type: ignore[misc]
    def _eval(self, node: ast.AST) -> Any:
        # The base class searches every value for modules and functions, which JSON cannot hold.
        return self.nodes[type(node)](node)

    def _eval_name(self, node: ast.Name) -> Any:
        return _known(self.names.get(node.id), node)

    def _eval_attribute(self, node: ast.Attribute) -> Any:
        return _item(self._eval(node.value), node.attr, node)

    def _eval_subscript(self, node: ast.Subscript) -> Any:
        return _item(self._eval(node.value), self._eval(node.slice), node)

    def _eval_call(self, node: ast.Call) -> Any:
        arguments = [self._eval(argument) for argument in node.args]
        if isinstance(node.func, ast.Attribute):
            function = getattr(self._eval(node.func.value), node.func.attr)
        else:
            function = self.functions[cast(ast.Name, node.func).id]
        result = function(*arguments, **dict(self._eval(keyword) for keyword in node.keywords))
        if isinstance(node.func, ast.Attribute) and node.func.attr == "values" and None in result:
            raise Unknown(ast.unparse(node))
        return _known(result, node)

    def _eval_boolop(self, node: ast.BoolOp) -> Any:
        decisive, value, doubt = isinstance(node.op, ast.Or), None, None
        for operand in node.values:
            try:
                value = self._eval(operand)
            except _UNREADABLE as error:
                doubt = doubt or error
                continue
            if bool(value) == decisive:
                # `unknown or 5` is true but is not 5, and must not be counted with.
                return value if doubt is None else decisive
        if doubt:
            raise doubt
        return value


def _known(value: Any, node: ast.AST) -> Any:
    if value is None:
        raise Unknown(ast.unparse(node))
    return value


def _item(container: Any, key: Any, node: ast.AST) -> Any:
    try:
        return _known(container[key], node)
    except LookupError, TypeError:
        raise Unknown(ast.unparse(node)) from None


_threads = threading.local()


def _evaluator() -> _Evaluator:
    """One to a thread: it is slow to make, and holds the names of the expression at hand."""
    if not hasattr(_threads, "evaluator"):
        _threads.evaluator = _Evaluator(functions=dict(FUNCTIONS))
    return cast(_Evaluator, _threads.evaluator)


@lru_cache(maxsize=4096)
def parse(expression: str) -> ast.expr:
    """Raises ValueError, in words that the author can act on, if this is no condition."""
    if len(expression) > LONGEST:
        raise ValueError(f"a condition may have {LONGEST} characters at most")
    try:
        tree = ast.parse(f"({expression.strip()}\n)", mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"{expression!r} is not a Python expression ({getattr(error, 'msg', 'too deep')})") from None
    if not expression.strip():
        raise ValueError("the condition is empty")
    evaluator = _evaluator()
    for node in ast.walk(tree):
        unpacks = isinstance(node, ast.DictComp) and node.value is None  # {**each for each in ...}
        if isinstance(node, ast.expr) and (unpacks or type(node) not in evaluator.nodes):
            raise ValueError(f"{ast.unparse(node)!r} cannot be used in a condition")
        if isinstance(node, ast.Call):
            method = isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS
            if not method and ast.unparse(node.func) not in evaluator.functions:
                known = ", ".join(sorted([*evaluator.functions, *(f".{name}" for name in _METHODS)]))
                raise ValueError(f"a condition cannot call {ast.unparse(node.func)}(); it can call {known}")
    return tree


def _evaluate(expression: str, facts: Facts) -> Any:
    evaluator = _evaluator()
    evaluator.names = facts
    return evaluator.eval(expression, previously_parsed=parse(expression))


def value(expression: str, facts: Facts) -> Any:
    """None if it is unknown."""
    try:
        return _evaluate(expression, facts)
    except _UNREADABLE:
        return None


def holds(expression: str, facts: Facts) -> bool | None:
    result = value(expression, facts)
    return None if result is None else bool(result)


def why_not(expression: str, facts: Facts) -> str | None:
    """Why it does not hold, or None if it does."""
    try:
        return None if _evaluate(expression, facts) else f"`{expression}` is false"
    except Unknown as error:
        return f"`{expression}` is unknown, as {error} could not be read"
    except _UNREADABLE as error:
        return f"`{expression}` is unknown: {error}"


@lru_cache(maxsize=4096)
def free_names(expression: str) -> frozenset[str]:
    """The names that it reads from the state."""
    nodes = list(ast.walk(parse(expression)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return frozenset(name.id for name in names if name not in called) - bound


def with_absences(state: Facts, absent: Mapping[str, Any]) -> dict[str, Any]:
    """The state with what the pack says absence means: `place` for one value, `stock.*` for any key left out."""
    facts = dict(state)
    for path, default in absent.items():
        facts = _fill(facts, path.split("."), default)
    return facts


def _fill(table: Any, path: list[str], default: Any) -> Any:
    if not isinstance(table, dict):
        return table  # a table that was not read stays unknown, with all in it
    key, rest = path[0], path[1:]
    if key == "*" and not rest:
        return Defaulting(table, default)
    filled = Defaulting(table, table.default) if isinstance(table, Defaulting) else dict(table)
    for name in table if key == "*" else [key]:
        if rest and name in table:
            filled[name] = _fill(table[name], rest, default)
        elif not rest and table and table.get(name) is None:
            filled[name] = default
    return filled
