"""Reads Python source without running it: its functions, and what each of them needs."""

import ast
import builtins
import symtable
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from hireling.errors import suggest

ALWAYS_THERE = frozenset({*vars(builtins), "Bot", "Any", "Literal"})


@dataclass(frozen=True)
class Function:
    name: str
    file: str
    line: int
    signature: str
    doc: str
    source: str
    parameters: dict[str, bool]
    """Whether each is required."""

    @property
    def is_skill(self) -> bool:
        return next(iter(self.parameters), None) == "bot" and not self.name.startswith("_")

    @cached_property
    def needs(self) -> frozenset[str]:
        """The names that its source uses and does not define."""
        return _globals_read(self.source) - _defined(self.source) - ALWAYS_THERE

    @cached_property
    def methods(self) -> frozenset[str]:
        """What it uses of `bot`."""
        return frozenset(filter(None, map(bot_attribute, ast.walk(ast.parse(self.source)))))

    def fault(self, arguments: Mapping[str, Any]) -> str | None:
        """Why a skill cannot be called with these."""
        taken = list(self.parameters)[1:]
        for name in arguments:
            if name not in taken:
                return f"{self.name} has no parameter {name!r}. {suggest(name, taken)}"
        missing = [name for name in taken if self.parameters[name] and name not in arguments]
        return f"{self.name} needs a value for {missing[0]!r}." if missing else None

    def can_replace(self, old: Function) -> bool:
        """Whether every call of `old` is a call of this too."""
        required = {name for name, must in self.parameters.items() if must}
        same_order = list(self.parameters)[: len(old.parameters)] == list(old.parameters)
        return same_order and all(old.parameters.get(name) for name in required)


def functions_in(source: str, file: str = "") -> list[Function]:
    """Raises SyntaxError."""
    found, lines = [], source.split("\n")
    for node in ast.parse(source, file).body:
        if isinstance(node, ast.FunctionDef):
            args = node.args
            required = len(args.args) - len(args.defaults)
            parameters = {arg.arg: index < required for index, arg in enumerate(args.args)}
            parameters |= {arg.arg: value is None for arg, value in zip(args.kwonlyargs, args.kw_defaults, strict=True)}
            returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
            signature, doc = f"{node.name}({ast.unparse(args)}){returns}", ast.get_docstring(node) or ""
            found.append(Function(node.name, file, node.lineno, signature, doc, _text(node, lines), parameters))
    return found


def skills_in(source: str) -> dict[str, Function]:
    """Each skill, with a source that also holds the imports, constants and helpers that it uses."""
    skills = {function.name: function for function in functions_in(source) if function.is_skill}
    lines = source.split("\n")
    texts = [_text(node, lines) for node in ast.parse(source).body if getattr(node, "name", None) not in skills]
    definers: dict[str, list[str]] = {}
    for text in texts:
        for name in _defined(text):
            definers.setdefault(name, []).append(text)

    def used_by(text: str) -> list[str]:
        return [other for name in _globals_read(text) for other in definers.get(name, ())]

    def whole(skill: Function) -> Function:
        used = reach([skill.source], used_by)
        return replace(skill, source="\n\n\n".join([*(text for text in texts if text in used), skill.source]))

    return {name: whole(skill) for name, skill in skills.items()}


def reach(starts: Iterable[str], leads_to: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    queue = list(found)
    for item in queue:
        fresh = set(leads_to(item)) - found
        found |= fresh
        queue += fresh
    return found


def bot_attribute(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(ast.Name("bot"), attribute):
            return attribute
    return None


def _text(node: ast.stmt, lines: list[str]) -> str:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    text = "\n".join(lines[first - 1 : node.end_lineno])
    return ast.unparse(node) if node.col_offset else text  # it follows a semicolon


def _defined(source: str) -> frozenset[str]:
    symbols = symtable.symtable(source, "", "exec").get_symbols()
    return frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported())


def _globals_read(source: str) -> frozenset[str]:
    scopes = [symtable.symtable(source, "", "exec")]
    for scope in scopes:
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols()]
    return frozenset(symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced())
