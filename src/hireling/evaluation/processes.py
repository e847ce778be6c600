"""Lanes in processes of their own on this machine. Each runs this module, and talks in pickles over its pipes."""

import asyncio
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE
from typing import Any

from hireling.evaluation.measures import Measures
from hireling.evaluation.trial import Admit, Lane, Trial, play_trial

HEADER = 8  # bytes that give a message's length
PARTING_SECONDS = 10


class ProcessLane:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def __call__(self, trial: Trial, admit: Admit) -> Measures:
        # -P keeps files in the working folder from standing in for modules. Ctrl-C is for the suite alone to hear.
        process = self._process = self._process or await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, start_new_session=True
        )
        assert process.stdin and process.stdout
        process.stdin.write(_framed(trial))
        try:
            while True:
                size = int.from_bytes(await process.stdout.readexactly(HEADER))
                message = pickle.loads(await process.stdout.readexactly(size))
                if isinstance(message, Measures):
                    return message
                process.stdin.write(_framed(await admit(message)))
        except asyncio.IncompleteReadError:
            self._process = None
            return Measures(status="error", reason=f"its process died with code {await process.wait()}")

    async def close(self) -> None:
        if (process := self._process) and process.stdin:
            process.stdin.close()
            try:
                await asyncio.wait_for(process.communicate(), PARTING_SECONDS)
            except TimeoutError:
                process.kill()
                await process.wait()


@asynccontextmanager
async def process_lanes(count: int) -> AsyncIterator[list[Lane]]:
    lanes = [ProcessLane() for _ in range(count)]
    try:
        yield [*lanes]
    finally:
        await asyncio.gather(*(lane.close() for lane in lanes))


def _framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data


async def _serve() -> None:
    """Play trials until the input closes, as it also does when the suite is killed."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a game prints is no message
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    loop, task, asking = asyncio.get_running_loop(), asyncio.current_task(), threading.Lock()
    assert task

    def listen() -> None:
        while size := int.from_bytes(source.read(HEADER)):
            inbox.put(pickle.loads(source.read(size)))
        loop.call_soon_threadsafe(task.cancel)
        for _ in range(1000):  # an answer for every thread that still waits
            inbox.put("the suite has ended")

    def exchange(message: object) -> Any:
        with asking:
            with suppress(BrokenPipeError):
                sink.write(_framed(message))
                sink.flush()
            return inbox.get()

    async def admit(cost: float) -> str | None:
        refusal: str | None = await asyncio.to_thread(exchange, cost)
        return refusal

    threading.Thread(target=listen, daemon=True).start()
    trial = await asyncio.to_thread(inbox.get)
    while True:
        trial = await asyncio.to_thread(exchange, await play_trial(trial, admit))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve())
