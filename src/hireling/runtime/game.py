"""A game over MCP: its connections, its tools and its host tools. Agents reach it only through the gate."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import Any

from hireling.errors import GameError, UsageError
from hireling.runtime.clock import Clock
from hireling.runtime.link import Link, Lost
from hireling.runtime.pack import Call, Pack
from hireling.runtime.replies import Reply
from hireling.runtime.templates import fill
from hireling.runtime.toolbox import Toolbox

_HOST_ARGUMENTS = {
    "reset": {"seed": "{seed}", "scenario": "{scenario}", "workers": "{workers}"},
    "advance": {"to": "{to}"},
    "load": {"snapshot": "{snapshot}"},
}


class Game:
    toolbox: Toolbox

    def __init__(self, pack: Pack, clock: Clock, workers: int | None = None) -> None:
        self.pack, self.clock = pack, clock
        size = workers or pack.crew.size
        self.names = [f"worker{number}" for number in range(1, size + 1)]
        """The workers of a game whose state does not name them."""
        if pack.crew.lead and not pack.crew.names:
            self.names[0] = pack.crew.lead
        self.lead = pack.crew.lead or self.names[0]
        self.version = self.instructions = ""
        self.session: dict[str, Any] = {}
        """What `reset` returned for later calls to use."""
        self.time = 0.0
        """How far the world has been advanced."""
        self.traffic = 0
        """Rises as each action leaves and as its reply comes, so that an old observation can be told."""
        self._links: dict[str, Link] = {}

    async def open(self, allow: Sequence[str] = (), deny: Sequence[str] = ()) -> None:
        client = await self.link(self.lead).open()
        self.version = client.server_info.version if client.server_info else ""
        self.instructions = client.instructions or ""
        self.toolbox = Toolbox(self.pack, await self.link(self.lead).list_tools(), allow, deny)

    async def close(self) -> None:
        await asyncio.gather(*(link.close() for link in self._links.values()))

    def link(self, worker: str) -> Link:
        owner = worker if self.pack.connection.per_worker else ""
        if owner not in self._links:
            self._links[owner] = Link(self.pack.connection, self.pack.folder, owner)
        return self._links[owner]

    def offers(self, host_tool: str) -> bool:
        call: Call | None = getattr(self.pack.host, host_tool)
        return call is not None and call.tool in self.toolbox.listed

    @property
    def waits_for_us(self) -> bool:
        """Whether the world moves only when we move it, so that it can be played at any speed."""
        return self.offers("advance") or self.pack.time.turn is not None

    def pinned(self, worker: str, tool: str, extra: Mapping[str, Any], **values: Any) -> dict[str, Any]:
        """The arguments that the pack supplies for a call."""
        return dict(fill({**self.toolbox.pins(tool), **extra}, {**self.session, "worker": worker, **values}))

    async def read(self, call: Call, worker: str, **values: Any) -> Reply:
        """A call that is safe to repeat, and is, for as long as the pack's patience lasts."""
        link, deadline = self.link(worker), time.monotonic() + self.pack.connection.patience
        while True:
            await link.open()
            try:
                return await link.call(call.tool, self.pinned(worker, call.tool, call.arguments, **values))
            except Lost as error:
                if time.monotonic() >= deadline:
                    raise GameError(f"The game does not answer {call.tool}: {error}. Mend it, then resume.") from None
                await asyncio.sleep(0.02)

    async def host(self, name: str, worker: str | None = None, **values: Any) -> Reply:
        call: Call = getattr(self.pack.host, name)
        if not call.arguments:
            taken = self.toolbox.listed[call.tool].input_schema.get("properties", {})
            usual = {key: value for key, value in _HOST_ARGUMENTS.get(name, {}).items() if key in taken}
            call = Call.model_construct(tool=call.tool, arguments=usual)
        reply = await self.read(call, worker or self.lead, **values)
        if reply.failed:
            raise (UsageError if name == "reset" else GameError)(f"The game refused to {name}: {reply.text}")
        return reply

    async def reset(self, seed: int, scenario: str | None, workers: int | None) -> None:
        reply = await self.host("reset", seed=seed, scenario=scenario, workers=workers)
        for key in self.pack.host.reset.keep if self.pack.host.reset else ():
            if not isinstance(reply.data, dict) or key not in reply.data:
                raise UsageError(f"The pack keeps {key!r} from the game's reset, whose result has no such key.")
            self.session[key] = reply.data[key]

    async def advance(self, to: float) -> None:
        if to > self.time:
            if self.offers("advance"):
                await self.host("advance", to=to, seconds=to - self.time)
            self.time = max(self.time, to)
