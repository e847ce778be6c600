"""A pack's Python: skills, methods and parsers, which share one namespace in the sandbox."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from hireling.errors import UsageError, suggest
from hireling.runtime.pack import Pack
from hireling.skills.bot import BotApi
from hireling.skills.functions import Function, functions_in, skills_in
from hireling.skills.sandbox import CodeError, Sandbox, Server

_HAND_BACK_MEMORY = '_bot._act("remember", (), {})'


class Playbook:
    def __init__(self, pack: Pack, api: BotApi, sandbox: Sandbox, *, hide_skills: bool = False) -> None:
        self.api, self.sandbox = api, sandbox
        self.functions = _catalogue(pack)
        self.skills = {name: item for name, item in self.functions.items() if item.is_skill and not hide_skills}
        self._pack, self._hide_skills = pack, hide_skills
        self._images: dict[bool, bytes] = {}
        self._check_references()

    @cached_property
    def examples(self) -> dict[str, Function]:
        """The skills, each with the helpers that it uses."""
        return skills_in("\n".join(self._pack.playbook.values())) if self.skills else {}

    async def call(self, name: str, *args: Any) -> Any:
        """Run a method or a parser, which cannot reach the game. Raises CodeError."""
        return await self.sandbox.run(await self._image(whole=True), [f"{name}(*_args)"], {"_args": args})

    async def parse(self, name: str, text: str) -> Any:
        try:
            return to_jsonable_python(await self.call(name, text))  # as the journal and the skills will see it
        except (CodeError, PydanticSerializationError) as error:
            raise ValueError(str(error)) from None

    async def run(
        self,
        name: str,
        arguments: Mapping[str, Any],
        worker: str,
        memory: dict[str, Any],
        server: Server,
        printer: Callable[[str], None],
        source: str = "",
    ) -> Any:
        """Run a skill of the playbook, or one that `source` defines. Raises CodeError."""
        inputs = {"_worker": worker, "_memory": memory, "_arguments": dict(arguments)}
        call = f"_bot = Bot(_worker, _memory)\n_value = {name}(_bot, **_arguments)\n{_HAND_BACK_MEMORY}\n_value"
        image, sources = await self._image(whole=not self._hide_skills), [source, call] if source else [call]
        return await self.sandbox.run(image, sources, inputs, server, printer, on_error=_HAND_BACK_MEMORY)

    async def _image(self, *, whole: bool) -> bytes:
        if whole not in self._images:
            try:
                self._images[whole] = await self.sandbox.load(
                    {"bot": self.api.code} | (self._pack.playbook if whole else {})
                )
            except CodeError as error:
                raise UsageError(f"The playbook in {self._pack.folder} does not load: {error}") from None
        return self._images[whole]

    def _check_references(self) -> None:
        pack = self._pack
        candidates = [*pack.reflexes, *(action for goal in pack.goals.values() for action in goal.actions)]
        named = [
            *(goal.method for goal in pack.goals.values()),
            *(observation.parser for observation in pack.observations.values()),
            *(candidate.skill for candidate in candidates),
        ]
        for name in filter(None, named):
            if name not in self.functions:
                hint = suggest(name, self.functions)
                raise UsageError(f"The pack in {pack.folder} names {name!r}, which its playbook lacks. {hint}")


def _catalogue(pack: Pack) -> dict[str, Function]:
    functions: dict[str, Function] = {}
    for file, source in pack.playbook.items():
        path = f"{pack.folder}/playbook/{file}"
        try:
            found = functions_in(source, file)
        except SyntaxError as error:
            raise UsageError(f"{path}:{error.lineno}: {error.msg}.") from None
        for function in found:
            if twin := functions.get(function.name):
                raise UsageError(f"{path}:{function.line}: {twin.name} is also in {twin.file}. Rename one of them.")
            functions[function.name] = function
    return functions
