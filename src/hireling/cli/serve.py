"""`hireling serve`."""

import asyncio
import signal
from argparse import ArgumentParser, Namespace

from hireling.cli import flags
lazy from hireling.runtime.journal import Journal
lazy from hireling.web.menu import Menu
lazy from hireling.web.runner import Runner
lazy from hireling.web.server import open_browser, serve

SETTINGS = ("base_url", "planner", "selector", "allow", "max_calls", "max_rate", "max_cost")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, metavar="N", help="(default: any that is free)")
    for name, metavar, about in (("game", "GAME", "a pack folder or an address"), ("model", "SPEC", "a model")):
        parser.add_argument(
            f"--{name}", dest=f"{name}s", action="append", default=[], metavar=metavar, help=f"also offer {about}"
        )
    flags.add_options(parser, only=SETTINGS)
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(args: Namespace) -> int:
    asyncio.run(_serve(args))
    return 0


async def _serve(args: Namespace) -> None:
    menu = Menu(args.games, args.models, **flags.given_options(args))
    closing, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(closing.set))
    with Journal.open():  # one that cannot be used is reported now, not in the page
        async with serve(Runner(menu), args.port) as link:
            print(f"The console is at {link}", flush=True)
            if not args.no_browser:
                open_browser(link)
            await closing.wait()
