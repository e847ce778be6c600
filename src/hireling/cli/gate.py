"""`hireling gate`."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any
lazy import asyncio
lazy from socket import socket

lazy import uvicorn
lazy from mcp.server.lowlevel import Server
lazy from mcp.server.stdio import stdio_server

from hireling.cli import flags
from hireling.errors import UsageError
lazy from hireling.agents.guest import Guest
lazy from hireling.api import Options, Result, Run
lazy from hireling.cli.attend import EXIT_CODES
lazy from hireling.cli.lines import closing_lines, line_for
lazy from hireling.loopback import listen_on

OPTIONS = (
    *("goals", "until", "prompts", "scenario", "seed", "speed", "connect", "headers", "observe", "allow", "deny"),
    *("max_turns", "max_time", "max_game_time", "action_timeout"),
)


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME", nargs="?", help='a bundled name, a pack folder, a URL or "stdio:COMMAND"'
    )
    parser.add_argument("order", metavar="ORDER", nargs="?", help="what the client is to do, in plain words")
    parser.add_argument("--port", type=int, metavar="N", help="serve HTTP on this loopback port, and not stdio")
    parser.add_argument("--resume", metavar="RUN", help='go on with a run, given by its id or as "last"')
    flags.add_options(parser, OPTIONS)


def run(args: Namespace) -> int:
    if bool(args.game) == bool(args.resume):
        raise UsageError("Give either a GAME or --resume RUN.")
    guest = Guest()
    given = flags.given_options(args) | {"agent": guest, "model": "none", "planner": None, "selector": "rule"}
    run = Run.resumed(args.resume, **given) if args.resume else Run(Options.of(**given, base_url=None))
    port = None if args.port is None else listen_on(args.port)
    return EXIT_CODES[asyncio.run(_host(run, guest, port)).status]


async def _host(run: Run, guest: Guest, port: tuple[socket, str] | None) -> Result:
    """The server outlasts the run, so that the client can hear how it ended."""

    async def play() -> Result:
        try:
            result = await run.play()
        except Exception as error:
            guest.dismiss("failed", str(error))
            raise
        guest.dismiss(result.status, result.reason)
        _tell(*closing_lines(asdict(result)))
        return result

    run.listeners.append(lambda event: _tell(line_for(event)))
    playing, seated = asyncio.create_task(play()), asyncio.create_task(guest.seated.wait())
    await asyncio.wait([playing, seated], return_when=asyncio.FIRST_COMPLETED)
    try:
        if guest.seated.is_set():
            await (_serve_http(guest.server(), *port) if port else _serve_stdio(guest.server()))
    finally:
        run.stop("the gate was closed")
        await asyncio.wait([playing])
    return playing.result()


async def _serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def _serve_http(server: Server[Any], listener: socket, address: str) -> None:
    print(f"The gate is at {address}/mcp", flush=True)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # uvicorn stops on it, then raises it again before the run is closed
    config = uvicorn.Config(server.streamable_http_app(), log_level="warning", timeout_graceful_shutdown=1)
    await uvicorn.Server(config).serve([listener])


def _tell(*lines: str | None) -> None:
    """On standard error, as standard output may be the client's."""
    for line in filter(None, lines):
        print(line, file=sys.stderr, flush=True)
