"""`hireling eval`."""

import signal
from argparse import SUPPRESS, ArgumentParser, Namespace
lazy import asyncio
lazy import logging

from hireling.cli import flags
lazy from hireling.cli.scoreboard import Scoreboard
lazy from hireling.evaluation import Report, evaluate_async

OVERRIDES = ("model", "base_url", "planner", "selector", "agent", "scenario", "workers", "connect", "max_turns")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("suite", metavar="SUITE.toml", help="the games, orders, agents, models and seeds to combine")
    parser.add_argument("--out", metavar="DIR", help="where results and reports go (default: in the data folder)")
    parser.add_argument("--jobs", metavar="N", type=int, default=1, help="play trials in N processes")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="play them on the Dask cluster at this address")
    parser.add_argument("--fresh", action="store_true", help="play finished trials again")
    parser.add_argument("--estimate", action="store_true", help="check and count the trials, but play none")
    flags.add_json(parser)
    group = parser.add_argument_group("in place of what the suite says", argument_default=SUPPRESS)
    group.add_argument("--seeds", metavar="1-20", help="a range, or several with commas between")
    group.add_argument(
        "--min-success", "--threshold", metavar="SHARE", help="exit with 1 if a cell is below this, from 0 to 1"
    )
    group.add_argument("--max-calls", metavar="N", help="the most model calls, for the whole suite")
    group.add_argument("--max-cost", metavar="USD", help="the most to spend on the whole suite (default: 10)")
    group.add_argument("--max-rate", metavar="N", help="the most model calls a minute, in all (default: 600)")
    flags.add_options(group, only=OVERRIDES)  # type: ignore[arg-type]


def run(args: Namespace) -> int:
    keywords = {key: value for key, value in vars(args).items() if key not in ("json", "estimate")}
    if args.scheduler:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for a lost scheduler, which we report in one line

    async def attend() -> Report:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        try:
            return await evaluate_async(**keywords, only_estimate=args.estimate, on_start=board.start)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)

    with Scoreboard() as board:
        try:
            report = asyncio.run(attend())
        except asyncio.CancelledError, KeyboardInterrupt:
            board.say("Stopped. The finished trials are kept, and the same command goes on.")
            return 130
    if args.json:
        flags.print_json(report.as_json())
    elif not args.estimate:
        board.show(report)
    return 0 if report.passed or args.estimate else 1
