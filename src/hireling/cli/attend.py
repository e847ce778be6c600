"""Stays with a run in the terminal until it ends."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack
from dataclasses import asdict
from importlib import import_module

from hireling.api import Result, Run
from hireling.cli import flags
from hireling.cli.lines import closing_lines, line_for
from hireling.runtime.journal import Event

EXIT_CODES = {"done": 0, "claimed": 0, "failed": 1, "limit": 1, "stopped": 1, "unclear": 2}


def attend(run: Run, as_json: bool, watch: bool = False) -> Result:
    result = asyncio.run(_play(run, as_json, watch))
    if as_json:
        flags.print_json(asdict(result))
    else:
        print(*closing_lines(asdict(result)), sep="\n")
    return result


async def _play(run: Run, as_json: bool, watch: bool) -> Result:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()

    def stop() -> None:
        if hasattr(run, "stage"):
            run.stop()
        elif task:
            task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    try:
        async with AsyncExitStack() as stack:
            if watch:
                await stack.enter_async_context(import_module("hireling.web").watching(run))
            if not as_json and sys.stdout.isatty():
                stack.enter_context(import_module("hireling.cli.live").LiveView(run))
            elif not as_json:
                run.listeners.append(_print_line)
            return await run.play()
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _print_line(event: Event) -> None:
    if line := line_for(event):
        try:
            print(line, flush=True)
        except BrokenPipeError:  # nobody is reading any more, and so nobody could stop the run
            signal.raise_signal(signal.SIGTERM)
