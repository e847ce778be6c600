"""One MCP connection: in process, over stdio or over HTTP."""

import asyncio
import logging
import shlex
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from typing import IO, Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import INVALID_PARAMS, METHOD_NOT_FOUND, Tool

from hireling.errors import GameError, HirelingError, UsageError
from hireling.runtime.pack import Connection
from hireling.runtime.replies import Reply, read_reply
from hireling.runtime.secrets import public_environment
from hireling.runtime.servers import make_server
from hireling.runtime.templates import expand, fill

MOST_TOOLS = 2000


class Lost(Exception):
    """No reply came. The game may have acted all the same."""


class Link:
    def __init__(self, settings: Connection, folder: Path | None, worker: str = "") -> None:
        self.generation = 0
        """Rises with each new connection, so that a decision made for an old one can be told."""
        self._settings, self._folder = settings, folder
        self._values = {"worker": worker, "python": sys.executable}
        self._client: Client | None = None
        self._holder: asyncio.Task[None] | None = None
        self._release = asyncio.Event()
        self._opening = asyncio.Lock()
        self._errors: IO[str] | None = None
        self._refusal: int | None = None

    async def open(self) -> Client:
        """Connect, or connect again if the connection was lost."""
        if self._client:
            return self._client
        async with self._opening:
            if self.generation and not (self._settings.url or self._settings.restart):
                raise GameError(f"The game has died.{self.last_words()} `hireling resume` starts it again.")
            deadline = time.monotonic() + (self._settings.patience if self.generation else 0)
            while self._client is None:
                try:
                    await self._connect()
                except GameError:
                    if time.monotonic() >= deadline:
                        raise
                    await asyncio.sleep(0.2)
            return self._client

    async def close(self) -> None:
        self._release.set()
        if self._holder:
            await asyncio.wait([self._holder])
        if self._errors:
            self._errors.close()
            self._errors = None

    async def list_tools(self) -> list[Tool]:
        client, cursor = await self.open(), None
        tools: list[Tool] = []
        try:
            async with asyncio.timeout(self._settings.timeout):
                while len(tools) <= MOST_TOOLS:
                    page = await client.list_tools(cursor=cursor)
                    tools += page.tools
                    if not (cursor := page.next_cursor):
                        return tools
        except (MCPError, TimeoutError, ValueError) as error:
            raise GameError(f"The game did not list its tools: {_cause(error)}.{self.last_words()}") from error
        raise GameError(f"The game lists more than the limit of {MOST_TOOLS} tools.")

    async def call(self, tool: str, arguments: dict[str, Any], timeout: float | None = None) -> Reply:
        """Send once. This never reconnects, so a call cannot slip onto a connection that the gate has not seen."""
        client, timeout = self._client, timeout or self._settings.timeout
        if client is None:
            raise Lost("the connection is closed")
        try:
            async with asyncio.timeout(timeout):
                return read_reply(await client.call_tool(tool, arguments))
        except TimeoutError:
            raise Lost(f"no reply within {timeout:g} s") from None
        except Exception as error:
            if isinstance(error, MCPError) and error.code in (INVALID_PARAMS, METHOD_NOT_FOUND):
                return Reply(error.message, failed=True)
            if self._client is client and (self._settings.url or type(error) not in (MCPError, ValueError)):
                self._client = None
            raise Lost(_cause(error)) from error

    async def _connect(self) -> None:
        await self.close()
        self._release = asyncio.Event()
        connected: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(connected))
        try:
            await asyncio.wait_for(asyncio.shield(connected), max(self._settings.timeout, self._settings.patience))
        except BaseException as error:
            connected.cancel()
            self._holder.cancel()
            if isinstance(error, HirelingError) or not isinstance(error, Exception):
                raise
            raise GameError(self._unreachable(error)) from error
        self.generation += 1

    async def _hold(self, connected: asyncio.Future[None]) -> None:
        """The client must be opened and closed by one task, whichever tasks use it in between."""
        try:
            async with AsyncExitStack() as stack:
                client = Client(await self._transport(stack), validate_tool_results=False, cache=None)
                self._client = await stack.enter_async_context(client)
                connected.set_result(None)
                await self._release.wait()
        except Exception as error:
            if not connected.done():
                connected.set_exception(error)
        finally:
            self._client = None

    async def _transport(self, stack: AsyncExitStack) -> Any:
        settings = self._settings
        logging.getLogger("mcp").setLevel(logging.CRITICAL)  # its tracebacks would only repeat our messages
        if settings.url:
            headers = {name: self._filled(value) for name, value in settings.headers.items()}
            timeout = httpx2.Timeout(None, connect=10)
            http = httpx2.AsyncClient(headers=headers, timeout=timeout, event_hooks={"response": [self._note_status]})
            await stack.enter_async_context(http)
            return streamable_http_client(self._filled(settings.url), http_client=http, keep_open_on_network_error=True)
        if settings.command:
            try:
                # Split first, so that a value with spaces or quotes stays one argument.
                program, *arguments = map(self._filled, shlex.split(settings.command))
            except ValueError as error:
                raise UsageError(f"The game's command cannot be read: {error}.") from None
            env = public_environment() | {name: self._filled(value) for name, value in settings.env.items()}
            self._errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115  (closed with the link)
            server = StdioServerParameters(command=program, args=arguments, env=env, cwd=self._folder)
            return stdio_client(server, errlog=self._errors)
        return make_server(str(settings.server), self._folder, hosted=True)

    def _filled(self, text: str) -> str:
        return str(fill(expand(text), self._values))

    async def _note_status(self, response: httpx2.Response) -> None:
        self._refusal = response.status_code if response.status_code in (401, 403, 404) else None

    def _unreachable(self, error: BaseException) -> str:
        settings = self._settings
        if not settings.url:
            return (
                f"The game `{settings.command or settings.server}` did not start: {_cause(error)}.{self.last_words()}"
            )
        if self._refusal in (401, 403):
            mend = 'Give its token with --header "NAME: VALUE".'
            return f"The game at {settings.url} refuses us (HTTP {self._refusal}). {mend}"
        cause = "HTTP 404" if self._refusal else _cause(error)
        return f"Cannot reach the game at {settings.url}: {cause}. Check the address, and that its server is running."

    def last_words(self) -> str:
        if not self._errors:
            return ""
        self._errors.seek(max(0, self._errors.seek(0, 2) - 2000))
        lines = self._errors.read().strip().splitlines()
        return f" It last wrote: {lines[-1].strip()[:300]!r}." if lines else ""


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup) or (isinstance(error, MCPError) and error.__cause__):
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error
    return "it did not answer in time" if isinstance(error, TimeoutError) else str(error).rstrip(".") or repr(error)
