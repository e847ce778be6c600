"""CPU per turn of the `tools` agent, beside the OpenAI Agents SDK's own loop.

    python -m benchmarks.turns [--turns 400] [--long 4000]

Both play one stdio game with one scripted HTTP model. Those two run in other processes, so the figures are of the loop
alone: for Hireling with its gate and journal, for the SDK with neither. The SDK resends its whole history on each turn.
"""

import argparse
import asyncio
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

GAME = [sys.executable, "-m", "benchmarks.turns", "--serve", "game"]
ORDER = "Walk east."
WARM_UP = 10


def serve_game() -> None:
    from mcp.server.mcpserver import MCPServer

    server, position = MCPServer("road", log_level="ERROR"), 0

    @server.tool()
    async def step(direction: str) -> str:
        """Take a step east or west."""
        nonlocal position
        position += 1 if direction == "east" else -1
        return f"You are at milestone {position}. The road runs on between hedges."

    server.run("stdio")


def serve_model() -> None:
    from uuid import uuid4

    from hireling.models import ToolCall
    from tests.support.chat_server import ChatServer

    with ChatServer(lambda _: ToolCall("step", {"direction": "east"}, uuid4().hex)) as server:
        print(server.url, flush=True)
        sys.stdin.read()


async def hireling_marks(url: str, turns: int) -> list[float]:
    """The process's CPU time as each turn's reply comes in."""
    from hireling import Options, Run
    from hireling.models import open_model

    model, marks = open_model("scripted", url), []
    complete = model.complete

    async def marked(request):
        reply = await complete(request)
        marks.append(time.process_time())
        return reply

    model.complete = marked
    limits = {"max_turns": turns, "max_calls": turns, "max_rate": 1e9}
    result = await Run(Options(game=f"stdio:{shlex.join(GAME)}", order=ORDER, allow="*", model=model, **limits)).play()
    assert result.actions == turns, result.reason
    return marks


async def sdk_marks(url: str, turns: int) -> list[float]:
    from agents import Agent, MaxTurnsExceeded, OpenAIChatCompletionsModel, RunConfig, RunHooks, Runner
    from agents.mcp import MCPServerStdio
    from openai import AsyncOpenAI

    marks = []

    class Hooks(RunHooks):
        async def on_llm_end(self, *_):
            marks.append(time.process_time())

    model = OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=url, api_key="none"))
    command = {"command": GAME[0], "args": GAME[1:]}
    async with MCPServerStdio(command, cache_tools_list=True, client_session_timeout_seconds=60) as game:
        agent = Agent(name="player", instructions="Play the game.", model=model, mcp_servers=[game])
        with suppress(MaxTurnsExceeded):
            await Runner.run(agent, ORDER, max_turns=turns, hooks=Hooks(), run_config=RunConfig(tracing_disabled=True))
    assert len(marks) == turns
    return marks


def per_turn(marks: list[float], first: int, last: int) -> float:
    """Milliseconds, from turn `first` to turn `last`."""
    return 1000 * (marks[last - 1] - marks[first - 1]) / (last - first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=400, help="of the comparison")
    parser.add_argument("--long", type=int, default=4000, help="of Hireling's run")
    parser.add_argument("--serve", choices=["game", "model"], help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve_game() if args.serve == "game" else serve_model()
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen([*GAME[:-1], "model"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as model,
    ):
        os.environ["HIRELING_HOME"] = home
        url = model.stdout.readline().strip()
        long = asyncio.run(hireling_marks(url, args.long))
        ours = asyncio.run(hireling_marks(url, args.turns))  # next to the SDK's, so that both meet the same load
        theirs = asyncio.run(sdk_marks(url, args.turns))
    for turns in sorted({min(80, args.turns), args.turns}):
        mine, other = per_turn(ours, 1, turns), per_turn(theirs, 1, turns)
        print(f"{turns} turns: tools {mine:.2f} ms a turn, the SDK {other:.1f} ms, ratio {mine / other:.3f}")
    for first in (WARM_UP, args.long // 2, args.long - 200):
        print(f"tools, turns {first} to {first + 200}: {per_turn(long, first, first + 200):.2f} ms a turn")
    return None


if __name__ == "__main__":
    main()
