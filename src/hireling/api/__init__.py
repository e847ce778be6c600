"""Puts a run together from options."""

import asyncio
from collections.abc import Coroutine
from os import PathLike
from typing import Any

from hireling.api.result import Result
from hireling.api.run import Run
from hireling.errors import UsageError
from hireling.options import Options

__all__ = ["Options", "Result", "Run", "play", "play_async", "resume", "resume_async"]


def play(game: str | PathLike[str], order: str | None = None, **options: Any) -> Result:
    """Carry out an order in a game. The keywords are the fields of `Options`."""
    return _wait_for(play_async(game, order, **options))


async def play_async(game: str | PathLike[str], order: str | None = None, **options: Any) -> Result:
    return await Run(Options.of(game=game, **options, **({} if order is None else {"order": order}))).play()


def resume(run: str, **changes: Any) -> Result:
    """Go on with a run that was stopped or killed. `changes` replace its options, such as a limit that it reached."""
    return _wait_for(resume_async(run, **changes))


async def resume_async(run: str, **changes: Any) -> Result:
    return await Run.resumed(run, **changes).play()


def _wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        work.close()
        raise UsageError("An event loop is running here, as in a notebook. Await play_async or resume_async instead.")
    return asyncio.run(work)
