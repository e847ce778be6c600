"""A seat for a player that runs its own loop in other tasks, as an MCP client or an SDK does."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from mcp_types import CallToolResult, ImageContent, TextContent, Tool

from hireling.models import Image, ToolSpec
from hireling.planning.turns.seat import Seat
from hireling.runtime.shift import Ending


class Closed(Exception):
    """The agent's shift is over."""


class Relay:
    """Only an actor may wait on the game's clock, so other tasks hand their work to the agent's, one at a time.

    If the work raises, the agent does, and the run ends as it would for any other.
    """

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self._queue: asyncio.Queue[tuple[Callable[[], Awaitable[Any]], asyncio.Future[Any]]] = asyncio.Queue()
        self._unanswered: set[asyncio.Future[Any]] = set()
        self._closed = False

    def do[T](self, work: Callable[[], Awaitable[T]]) -> asyncio.Future[T]:
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if self._closed:
            answer.set_exception(Closed())
        else:
            self._queue.put_nowait((work, answer))
            self._unanswered.add(answer)
            answer.add_done_callback(self._unanswered.discard)
        return answer

    async def serve(self) -> Ending:
        """For a player that outlives the agent. What it has asked for by then fails with `Closed`."""
        try:
            return await self._work()
        finally:
            self._closed = True
            for answer in list(self._unanswered):
                if not answer.done():
                    answer.set_exception(Closed())

    async def serve_for(self, player: Coroutine[Any, Any, None]) -> Ending:
        """For a player that starts and ends with the agent. If it breaks down, so does the agent."""

        async def fail(error: BaseException) -> None:
            raise error

        def report(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                self.do(lambda: fail(error))

        task = asyncio.create_task(player)
        task.add_done_callback(report)
        try:
            return await self._work()
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _work(self) -> Ending:
        while not self.seat.ending:
            with self.seat.job.thinking():
                work, answer = await self._queue.get()
            if not answer.cancelled():
                result = await work()
                if not answer.cancelled():
                    answer.set_result(result)
        return self.seat.ending


def mcp_tool(spec: ToolSpec) -> Tool:
    return Tool(name=spec.name, description=spec.description, input_schema=dict(spec.parameters))


def mcp_result(*texts: str, images: tuple[Image, ...] = (), failed: bool = False) -> CallToolResult:
    pictures = [ImageContent(data=image.data, mime_type=image.media_type) for image in images]
    return CallToolResult(content=[TextContent(text="\n\n".join(filter(None, texts))), *pictures], is_error=failed)
