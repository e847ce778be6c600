"""Serves the console: by itself, or beside one run that the terminal owns."""

import asyncio
import secrets
import sys
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from threading import Thread

import uvicorn

from hireling.api import Run
from hireling.loopback import listen_on
from hireling.runtime.journal import Event
from hireling.web.app import create_app
from hireling.web.menu import Menu
from hireling.web.runner import Runner

LAST_LOOK = 1.0  # seconds that a page is given to read how its run ended


class _Guest(uvicorn.Server):
    """Leaves the process's signals to whoever owns it."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@asynccontextmanager
async def serve(runner: Runner, port: int = 0) -> AsyncIterator[str]:
    """Gives the console's link. On leaving, the runs that it started are stopped in good order."""
    listener, address = listen_on(port)
    token = secrets.token_urlsafe(24)
    config = uvicorn.Config(
        create_app(runner, token), log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    server = _Guest(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield f"{address}/?token={token}"
    finally:
        await runner.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(runner.unwatched(), LAST_LOOK)
        runner.closed.set()
        server.should_exit = True
        await serving


@asynccontextmanager
async def watching(run: Run) -> AsyncIterator[None]:
    """Opens the console on this run, as soon as the run has a name."""
    runner = Runner(Menu())

    def announce(event: Event) -> None:
        if event.kind == "run":
            runner.adopt(run)
            page = f"{link}#/runs/{event.data['run_id']}"
            print(f"Watch it at {page}", file=sys.stderr, flush=True)
            open_browser(page)

    async with serve(runner) as link:
        run.listeners.append(announce)
        yield


def open_browser(link: str) -> None:
    """Only for a person at a terminal, and without waiting for the browser to start."""
    if sys.stdin.isatty():
        Thread(target=webbrowser.open, args=[link], daemon=True).start()
