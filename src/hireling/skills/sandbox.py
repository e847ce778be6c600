"""Runs Python that is not trusted. It reaches nothing but the one function that its caller serves."""

import asyncio
import atexit
import re
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from datetime import datetime
from typing import Any

import pydantic_monty as monty

LIMITS: monty.ResourceLimits = {
    "max_turn_duration_secs": 3,  # of CPU, between two calls on the game
    "max_feed_duration_secs": 120,
    "max_memory": 128 * 2**20,
    "max_suspensions": 100_000,
}
HOST = "_host"
"""The name under which sandboxed code finds its server."""
FRAMES_SHOWN = 3
_OURS = (None, "<module>", "_act", "_look")
TYPING = "from typing import Any, Literal"
_DIAGNOSTIC = re.compile(r"^main\.py:(\d+):\d+: \w+\[[\w-]+\] (.*)$", re.MULTILINE)

Server = Callable[..., Awaitable[Any]]
_closed_at = 0.0


class CodeError(Exception):
    """Sandboxed code failed. The message is fit to show to whoever wrote it."""

    def __init__(self, message: str, where: str = "") -> None:
        super().__init__(f"{message} ({where})" if where else message)
        self.message = message


class _Uncaught(CodeError):
    """An ordinary exception, after which the session can still be used."""


class Raised(Exception):
    """Raise this in a server to raise RuntimeError in the code that called it. Any other error ends that code."""


class Sandbox:
    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._runs = 0
        self._pool: monty.AsyncMonty | None = None
        self._starting = asyncio.Lock()
        self._stack = AsyncExitStack()

    async def close(self) -> None:
        global _closed_at
        if self._pool:
            await self._stack.aclose()
            self._pool, _closed_at = None, time.monotonic()

    async def load(self, files: Mapping[str, str]) -> bytes:
        """An image of an interpreter that has run these files, from which each later run starts."""
        async with await self._session() as session:
            for name, source in files.items():
                try:
                    await _drive(session, source, {}, None, None)
                except CodeError as error:
                    raise CodeError(f"{name}: {error}") from None
            return await session.dump()

    async def run(
        self,
        image: bytes,
        sources: Sequence[str],
        inputs: dict[str, Any],
        server: Server | None = None,
        printer: Callable[[str], None] | None = None,
        on_error: str = "",
    ) -> Any:
        """The value of the last source's last line. `on_error` stands in for `finally`, which loses the traceback."""
        self._runs += 1
        seed = f"{self._seed}/{self._runs}"  # other numbers for each run, and the same in each game with this seed
        async with await self._session() as session:
            await session.load_session(image)
            *earlier, last = sources
            for source in earlier:
                await _drive(session, source, {}, None, printer)
            try:
                return await _drive(session, f"_reseed({seed!r})\n{last}", inputs, server, printer)
            except _Uncaught:
                with suppress(CodeError):
                    await _drive(session, on_error, {}, server, printer)
                raise

    async def type_faults(self, source: str, stubs: str) -> list[tuple[int, str]]:
        """What the type checker or the compiler finds in `source`, with its line, or 0. None of it runs."""
        stubs = f"{TYPING}\ndef halt() -> None: ...\n{stubs}"
        async with await self._session(type_check=True, type_check_stubs=stubs, type_check_format="concise") as session:
            try:
                await session.feed_start(f"{TYPING}; halt()\n{source}")
            except monty.MontyTypingError as error:
                return [(int(line) - 1, message) for line, message in _DIAGNOSTIC.findall(str(error))]
            except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
                return [(max((frame.line - 1 for frame in error.traceback()), default=0), error.display("msg"))]
            except monty.MontyError as error:
                return [(0, f"The code cannot be checked: {error}")]
        return []

    async def _session(self, **settings: Any) -> monty.AsyncMontySession:
        async with self._starting:
            if self._pool is None:
                # A paused skill holds its process, so there must be one for every worker and reflex.
                pool = monty.AsyncMonty(max_processes=4096, execution_clock="cpu", request_timeout=120)
                self._pool = await self._stack.enter_async_context(pool)
        policy: monty.OSPolicy = {"datetime": datetime(2000, 1, 1), "sleep": "call_host", "random_start": {"seed": 0}}
        return self._pool.checkout(limits=LIMITS, os_policy=policy, **settings)


async def _drive(
    session: monty.AsyncMontySession,
    source: str,
    inputs: dict[str, Any],
    server: Server | None,
    printer: Callable[[str], None] | None,
) -> Any:
    """This loop is the allow-list: whatever it does not serve fails inside the sandbox."""
    try:
        paused = await session.feed_start(source, inputs=inputs, print_callback=lambda _, text: _print(printer, text))
        while not isinstance(paused, monty.MontyComplete):
            if isinstance(paused, monty.AsyncNameLookupSnapshot):
                paused = await paused.resume()
            elif not isinstance(paused, monty.AsyncFunctionSnapshot):
                raise CodeError("A skill cannot use async or await.")
            elif paused.is_os_function and paused.function_name != "time.sleep":
                paused = await paused.resume_not_handled()
            else:
                paused = await paused.resume(await _answer(paused, server))
        return paused.output
    except monty.MontyError as error:
        raise _explained(error) from None


async def _answer(call: monty.AsyncFunctionSnapshot, server: Server | None) -> monty.ExternalResult:
    if not call.is_os_function and call.function_name != HOST:
        return {"exception": NameError(f"name {call.function_name!r} is not defined")}
    if server is None:
        return {"exception": RuntimeError("Only a running skill can wait or reach the game.")}
    try:
        if call.is_os_function:
            await server("wait", call.args, {}, None)
            return {"return_value": None}
        return {"return_value": await server(*call.args)}
    except Raised as error:
        return {"exception": RuntimeError(str(error))}


def _print(printer: Callable[[str], None] | None, text: str) -> None:
    if printer:
        printer(text)


def _explained(error: monty.MontyError) -> CodeError:
    if not isinstance(error, monty.MontyRuntimeError):
        return CodeError(f"{type(error.exception()).__name__}: {error}")
    kind, message = type(error.exception()), error.display("msg")
    if kind is TimeoutError:
        message = f"The code ran too long without acting ({message}). Look for a loop that never ends."
    elif kind is MemoryError:
        message = f"The code used too much memory ({message}). Keep less data."
    elif kind is PermissionError:
        message = f"A skill can reach only the game, through `bot`: {message}"
    elif kind is not RuntimeError:
        message = f"{kind.__name__}: {message}"
    lines = [(frame.function_name, (frame.source_line or "").strip()) for frame in reversed(error.traceback())]
    places = [f"{name}, at `{line}`" for name, line in lines if name not in _OURS and "return self._" not in line]
    where = f"in {'; called by '.join(places[:FRAMES_SHOWN])}" if places else ""
    return (CodeError if kind in (TimeoutError, MemoryError) else _Uncaught)(message[:2000], where)


@atexit.register
def _let_threads_finish() -> None:
    """Monty's threads abort a process that exits just after a pool has closed."""
    time.sleep(max(0.0, _closed_at + 0.1 - time.monotonic()))
