"""A model's answer to a task: the skills that it defines, if any, and one call."""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hireling.errors import suggest
from hireling.runtime.decisions import spell
from hireling.skills.functions import ALWAYS_THERE, Function, reach, skills_in

LONGEST = 50_000  # characters
_BLOCK = re.compile(r"^[ \t]*```(?:py|python3?)?[ \t]*\n(.*?)(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL | re.I)
_FORM = "End the code with one call of a skill, as in `name(bot, count=3)`."


class Unfit(Exception):
    """Why code must not run, in words that its writer can act on."""


@dataclass(frozen=True)
class Draft:
    name: str
    arguments: dict[str, Any]
    source: str = ""
    """Its definitions, without the call."""
    skills: dict[str, Function] = field(default_factory=dict)

    @property
    def call(self) -> str:
        return spell(self.name, self.arguments).replace("(", "(bot, " if self.arguments else "(bot", 1)

    def __str__(self) -> str:
        return f"{self.source}\n\n\n{self.call}".lstrip()


def read_draft(reply: str, known: Mapping[str, Function]) -> Draft:
    """`known` are the skills that it may call without defining them. Raises Unfit."""
    reply = re.sub(r"\r\n?", "\n", reply)
    code = "\n".join(_BLOCK.findall(reply)) or reply
    match _parse(code).body[-1:]:
        case [
            ast.Expr(ast.Call(ast.Name(name)) as call, col_offset=0) | ast.Assign(_, ast.Call(ast.Name(name)) as call)
        ]:
            source, skills = read_skills("\n".join(code.split("\n")[: call.lineno - 1]))
        case _:
            raise Unfit(_FORM)
    if not (skill := skills.get(name) or known.get(name)):
        rule = "A skill's first parameter is `bot`, and its name has no leading underscore."
        raise Unfit(f"There is no skill {name!r}. {suggest(name, [*skills, *known])} {rule}")
    used = reach([name], lambda name: _mentions(skills[name]) & skills.keys() if name in skills else ())
    return Draft(name, _arguments(call, skill), source, {name: skills[name] for name in skills if name in used})


def read_skills(source: str) -> tuple[str, dict[str, Function]]:
    """Definitions, with `bot` annotated so that it can be checked, and the skills among them. Raises Unfit."""
    tree = _parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Global):
            raise Unfit(f"Line {node.lineno}: `global` cannot be used. Keep what must last in bot.memory.")
    for node in tree.body:
        defines = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Import | ast.ImportFrom | ast.ClassDef)
        assigns = isinstance(node, ast.Assign | ast.AnnAssign)
        if not (defines or assigns or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))):
            raise Unfit(f"Line {node.lineno}: only imports, constants and functions may stand outside a function.")
    source = _annotated(source, tree).rstrip()
    skills = skills_in(source)
    for name, skill in skills.items():
        if not skill.doc:
            raise Unfit(f"{name} needs a docstring that says what it does.")
        if re.search(r"_\d+_", name):
            raise Unfit(f"{name} is not general. Make the number a parameter, and take it out of the name.")
        if name in ALWAYS_THERE or not name.isascii():
            raise Unfit(f"A skill cannot be named {name}. Choose another name.")
    return source, skills


def _parse(code: str) -> ast.Module:
    if len(code) > LONGEST:
        raise Unfit(f"The code is longer than {LONGEST:,} characters. Do less in one skill.")
    try:
        compile(code, "", "exec", dont_inherit=True)  # finds more than parsing does, such as a stray `return`
        return ast.parse(code)
    except SyntaxError as error:
        raise Unfit(f"Line {error.lineno} is not Python: {error.msg}, at `{(error.text or '').strip()}`.") from None
    except ValueError, RecursionError, MemoryError:
        raise Unfit("The code cannot be read as Python.") from None


def _annotated(source: str, tree: ast.Module) -> str:
    lines = source.encode().split(b"\n")  # columns count bytes
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for arg in (arg for function in functions for arg in function.args.args):
        if arg.arg == "bot" and not arg.annotation:
            line, column = lines[arg.lineno - 1], arg.end_col_offset
            lines[arg.lineno - 1] = line[:column] + b": Bot" + line[column:]
    return b"\n".join(lines).decode()


def _arguments(call: ast.Call, skill: Function) -> dict[str, Any]:
    names, positional = list(skill.parameters)[1:], [arg for arg in call.args if ast.unparse(arg) != "bot"]
    if len(positional) > len(names):
        raise Unfit(f"Too many arguments for {skill.signature}.")
    given = dict(zip(names, positional, strict=False)) | {str(item.arg): item.value for item in call.keywords}
    try:
        values = {name: ast.literal_eval(value) for name, value in given.items() if name != "bot"}
        arguments: dict[str, Any] = json.loads(json.dumps(values, allow_nan=False, ensure_ascii=False).encode())
    except ValueError, TypeError:
        raise Unfit("The last call takes only plain values: numbers, strings, lists and dicts, written out.") from None
    if fault := skill.fault(arguments):
        raise Unfit(fault)
    return arguments


def _mentions(skill: Function) -> set[Any]:
    """A helper is given a skill by its name, as a string."""
    constants = [node.value for node in ast.walk(ast.parse(skill.source)) if isinstance(node, ast.Constant)]
    return {*skill.needs, *constants}
