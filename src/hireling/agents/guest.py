"""No model of our own: any MCP client plays, through the same gate and into the same journal."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp.server.lowlevel import Server
from mcp_types import CallToolRequestParams, CallToolResult, ListToolsResult, ToolAnnotations

from hireling.models import ToolCall, ToolSpec
from hireling.models.calls import object_of
from hireling.planning.job import Job
from hireling.planning.turns import Seat, Turn
from hireling.planning.turns.relay import Closed, Relay, mcp_result, mcp_tool
from hireling.runtime.decisions import Basis
from hireling.runtime.shift import Ending

BRIEFING = "Your order, the state of the game and your last turns. Start here. It costs no turn."
PAUSED = "A person has stopped or paused the run, or changed its order. Call {briefing} later to see which."
TURNS_SHOWN = 6


class Guest:
    """An agent for one run. `server()` may be called once `seated` is set."""

    name = "guest"
    _relay: Relay
    _basis: Basis
    """What the client had been shown when it last heard from us."""

    def __init__(self) -> None:
        self.seated = asyncio.Event()
        self._farewell = ""
        self._ended = asyncio.Event()

    async def __call__(self, job: Job) -> Ending:
        self._relay = Relay(Seat(job, small=False))
        if not self.seated.is_set():
            self._basis = await self._relay.seat.look()
            self.seated.set()
        return await self._relay.serve()

    def dismiss(self, status: str, reason: str) -> None:
        """The run has ended. From now on, every call is told how."""
        self._farewell = f"The run has ended as {status}: {reason}"
        self._ended.set()

    def server(self) -> Server[Any]:
        return Server(
            "hireling",
            version=version("hireling"),
            instructions=self._relay.seat.briefing,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )

    @property
    def _briefing(self) -> ToolSpec:
        return ToolSpec(self._relay.seat.menu.free_name("briefing"), BRIEFING, object_of())

    async def _list_tools(self, *_: object) -> ListToolsResult:
        seat = self._relay.seat
        tools = [mcp_tool(spec) for spec in (self._briefing, *seat.tools)]
        for tool in tools:
            offered = seat.menu.tools.get(tool.name)
            tool.annotations = ToolAnnotations(read_only_hint=offered.reads if offered else True)
        return ListToolsResult(tools=tools)

    async def _call_tool(self, _: object, params: CallToolRequestParams) -> CallToolResult:
        relay, seat, basis = self._relay, self._relay.seat, self._basis
        played: list[Turn] = []

        async def answer() -> CallToolResult:
            if params.name != self._briefing.name:
                played.append(await seat.play(ToolCall(params.name, params.arguments or {}), basis))
            self._basis = await seat.look()
            if not played:
                return mcp_result(seat.briefing, seat.recap(TURNS_SHOWN), seat.situation(), images=seat.images)
            order = seat.briefing if basis.shift is not seat.job.shift else ""
            ending = seat.ending and f"The run ends: {seat.ending.reason}"
            failed = played[0].status != "confirmed"
            return mcp_result(played[0].result, order, ending or seat.situation(), images=seat.images, failed=failed)

        try:
            return await relay.do(answer)
        except Closed:
            return await self._parting(seat, played)

    async def _parting(self, seat: Seat, played: list[Turn]) -> CallToolResult:
        """For a call that the end of the shift cut short, or that came after it."""
        result = played[0].result if played else ""
        ending = seat.job.shift.ending
        if seat.ending or (ending and ending.status != "stopped"):
            await self._ended.wait()
        return mcp_result(result, self._farewell or PAUSED.format(briefing=self._briefing.name), failed=not played)
