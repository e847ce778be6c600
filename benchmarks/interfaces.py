"""One job through each interface, at its usual size and at ten times that. No model is used."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from mcp import Client, StdioServerParameters, stdio_client

import hireling
from benchmarks.console import Console
from benchmarks.startup import timed
from tests.support.browser import console

AXES, STEPS = 3, 100
SEEDS = (2001, 2002, 2003)


def order(times: int) -> str:
    return f"I need {AXES * times} stone axes"


def by_python(times: int, seed: int) -> float:
    began = time.perf_counter()
    assert hireling.play("workshop", order(times), seed=seed, model="none").status == "done"
    return time.perf_counter() - began


def by_command(times: int, seed: int) -> float:
    return timed("play", "workshop", order(times), "--seed", str(seed), "--model", "none", "--json")


def by_rest(site: Console, times: int, seed: int) -> float:
    began = time.perf_counter()
    assert site.wait(site.start(order=order(times), seed=seed, speed="max"), ["end"]).data["status"] == "done"
    return time.perf_counter() - began


async def by_mcp(times: int, seed: int) -> float:
    """A client of `hireling gate` plays single actions, so its job is a number of those."""
    words = ["-m", "hireling", "gate", "workshop", order(1), "--seed", str(seed), "--speed", "max"]
    gate = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
    async with Client(stdio_client(gate, errlog=subprocess.DEVNULL)) as client:
        began = time.perf_counter()
        for step in range(STEPS * times):
            reply = await client.call_tool("say", {"text": f"Line {step}"})
            assert not reply.is_error, reply
        return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        with console() as link:
            site = Console(link)
            interfaces = {
                "Python": by_python,
                "command line": by_command,
                "REST": lambda times, seed: by_rest(site, times, seed),
                "MCP": lambda times, seed: asyncio.run(by_mcp(times, seed)),
            }
            for name, measure in interfaces.items():
                usual, large = (median(measure(times, seed) for seed in SEEDS) for times in (1, 10))
                print(f"{name}: {usual:.2f} s, and {large:.2f} s at ten times the size ({large / usual:.1f}x)")


if __name__ == "__main__":
    main()
