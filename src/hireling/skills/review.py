"""Finds what is wrong with sandbox code before it runs: its types, and the sandbox's known traps."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hireling.skills.functions import bot_attribute, reach
from hireling.skills.playbook import Playbook
from hireling.skills.sandbox import CodeError, Sandbox

_HARMLESS = ("state", "reserved")


@dataclass(frozen=True, order=True)
class CodeFault:
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


async def playbook_faults(playbook: Playbook, files: Mapping[str, str]) -> list[CodeFault]:
    """Check a pack's `playbook` files, as one namespace, against the game's typed `bot`."""
    places = [(file, line) for file, text in files.items() for line in range(1, text.count("\n") + 2)]
    found = await faults_in("\n".join(files.values()), playbook.api.stub(), playbook.sandbox) if files else []
    return [CodeFault(*places[min(max(line, 1), len(places)) - 1], message) for line, message in found]


async def faults_in(source: str, stubs: str, sandbox: Sandbox) -> list[tuple[int, str]]:
    """Each fault's line and message. `source` must parse; `stubs` declares what else it may use."""
    faults = [*await sandbox.type_faults(source, stubs), *traps(source)]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            try:
                await sandbox.load({"import": ast.unparse(node)})
            except CodeError:
                faults.append((node.lineno, f"`{ast.unparse(node)}` is not possible in the sandbox."))
    return sorted(set(faults))


def traps(source: str) -> Iterator[tuple[int, str]]:
    """What is right in Python and goes wrong in the sandbox."""
    tree = ast.parse(source)
    uses = _BotUses(tree)
    for node in ast.walk(tree):
        match node:
            case ast.GeneratorExp() if uses.of(node).difference(_HARMLESS):
                yield node.lineno, "A generator runs to its end at once here, so it must not act. Write a for loop."
            case ast.Call(ast.Name("next"), [ast.GeneratorExp(), *_]):
                yield node.lineno, "A generator is a list here, so next() cannot take it. Index a list instead."
            case ast.keyword("key", callback) | ast.Call(ast.Name("map" | "filter"), [callback, *_]):
                if isinstance(callback, ast.Lambda | ast.Name | ast.Attribute) and uses.of_callback(callback):
                    yield node.lineno, "`bot` cannot be called from key=, map() or filter(). Read the state first."
            case ast.AsyncFunctionDef():
                yield node.lineno, "A skill is a plain function: leave out async and await."


class _BotUses:
    """Which of `bot`'s methods a piece of code calls, through the functions that it calls too."""

    def __init__(self, tree: ast.Module) -> None:
        self._bodies: dict[str, list[ast.AST]] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                self._bodies.setdefault(node.name, []).append(node)

    def of(self, node: ast.AST) -> set[str]:
        called = reach(self._calls([node]), lambda name: self._calls(self._bodies.get(name, [])))
        return {name.removeprefix("bot.") for name in called if name.startswith("bot.")}

    def of_callback(self, callback: ast.expr) -> set[str]:
        return self.of(ast.Call(callback, [], []))

    def _calls(self, nodes: list[ast.AST]) -> Iterator[str]:
        for call in (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Call)):
            if method := bot_attribute(call.func):
                yield f"bot.{method}"
            elif isinstance(call.func, ast.Name) and call.func.id in self._bodies:
                yield call.func.id
            elif any(isinstance(argument, ast.Name) and argument.id == "bot" for argument in call.args):
                yield "bot.call"  # a skill from elsewhere, which may do anything
