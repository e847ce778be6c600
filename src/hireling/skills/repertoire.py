"""The skills that can be called in a run: the playbook's, and those of the library that work without more."""

import ast
import re
from collections.abc import Collection, Mapping
from typing import Any, cast

from hireling.skills.drafts import Draft, Unfit
from hireling.skills.functions import Function, reach
from hireling.skills.library import Library, nearest, plain
from hireling.skills.playbook import Playbook
from hireling.skills.review import faults_in

LISTED = 20  # of the library's skills, by signature
EXAMPLES = 5  # of the library's, in full
PLAYBOOK_EXAMPLES = 2
FAULTS_SHOWN = 8


class Repertoire:
    """As the library stood when this was made."""

    def __init__(self, playbook: Playbook, library: Library, lent: Collection[str] = ()) -> None:
        """`lent` are the powers that the agent adds to `bot`."""
        self._library, self._lent = library, lent
        self._playbook, self._entries = playbook, library.entries()
        self._taken = playbook.functions.keys() if playbook.skills else set[str]()
        self._learned = self._workable(playbook.api.offers(lent))
        in_service = {name: skill for name, skill in self._learned.items() if not self._entries[name].retired}
        self.skills = playbook.skills | in_service

    def listed(self, task: str) -> list[Function]:
        """The playbook's skills, and the library's nearest."""
        return [*self._playbook.skills.values(), *self._ranked(task)[:LISTED]]

    def examples(self, task: str, room: int) -> list[Function]:
        """The nearest skills in full, as many as fit in `room` characters."""
        tested = self._playbook.examples
        names = list(dict.fromkeys([*nearest(tested.values(), task), *tested]))[:PLAYBOOK_EXAMPLES]
        chosen = []
        for skill in [*self._ranked(task)[:EXAMPLES], *(tested[name] for name in names)]:
            if len(skill.source) <= room:
                chosen.append(skill)
                room -= len(skill.source)
        return chosen

    def precedent(self, task: str) -> Draft | None:
        """A call that did this task before, unless it has an argument that may belong to another world."""
        for name, arguments in self._library.precedents(task):
            if name in self._learned and name in self.skills and all(_said(one, task) for one in arguments.values()):
                return Draft(name, arguments)
        return None

    def record(self, name: str, worked: bool, task: str = "", arguments: Mapping[str, Any] | None = None) -> None:
        """Only the library's skills have a record."""
        if name in self._learned:
            self._library.record(name, worked, task, arguments)

    def program(self, name: str, drafted: Mapping[str, Function]) -> str:
        """The source that defines a skill and all that it calls. The playbook's are there already."""
        written = self._learned | dict(drafted)
        used = reach({name} & written.keys(), lambda name: written[name].needs & written.keys())
        return "\n".join(_enclosed(written[name]) for name in sorted(used))

    async def check(self, draft: Draft) -> None:
        """Raises Unfit if a draft must not run."""
        if clash := self.clash(draft.skills):
            raise Unfit(clash)
        source = f"{draft.source}\ndef _call(bot: Bot) -> None: {draft.call}"
        others = [f"def {skill.signature}: ..." for name, skill in self.skills.items() if name not in draft.skills]
        if faults := await faults_in(
            source, "\n".join([self._playbook.api.stub(self._lent), *others]), self._playbook.sandbox
        ):
            lines = ["", *draft.source.split("\n"), draft.call]
            shown = [f"`{lines[line].strip()}`: {text}" if line else text for line, text in faults[:FAULTS_SHOWN]]
            raise Unfit("\n".join(shown))

    def clash(self, drafted: Mapping[str, Function]) -> str | None:
        """Why these cannot stand beside the skills that there are."""
        if name := next((name for name in drafted if name in self._taken), None):
            return f"The playbook already has {name}. Call it, or choose another name."
        return self._library.clash(drafted)

    def _ranked(self, task: str) -> list[Function]:
        """Those that share no word with the task follow, the oldest first: later ones build on them."""
        by_age = sorted(self._learned, key=lambda name: self._entries[name].number)
        names = dict.fromkeys([*self._library.search(task), *by_age])
        return [self._learned[name] for name in names if name in self._learned and name in self.skills]

    def _workable(self, offered: set[str]) -> dict[str, Function]:
        """Without those that need a tool that is denied, a skill that is hidden or gone, or another agent."""
        skills = {name: entry.function for name, entry in self._entries.items()}
        there = skills.keys() | self._playbook.skills.keys()
        callers: dict[str, list[str]] = {}
        for name, skill in skills.items():
            for needed in skill.needs:
                callers.setdefault(needed, []).append(name)
        broken = [
            name
            for name, skill in skills.items()
            if name in self._taken or not (skill.needs <= there and skill.methods <= offered)
        ]
        lost = reach(broken, lambda name: callers.get(name, ()))
        return {name: skill for name, skill in skills.items() if name not in lost}


def _enclosed(skill: Function) -> str:
    """Inside a function, so that its helpers meet nobody else's of the same name."""
    module = ast.parse(f"def _define():\n    return {skill.name}\n{skill.name} = _define()")
    cast(ast.FunctionDef, module.body[0]).body[:0] = ast.parse(skill.source).body
    return ast.unparse(module)


def _said(value: Any, task: str) -> bool:
    if isinstance(value, str):
        return bool(re.search(rf"\b{re.escape(plain(value))}(e?s)?\b", plain(task)))
    return value in (None, 0, 1) or str(value) in re.findall(r"-?\d+(?:\.\d+)?", task)
