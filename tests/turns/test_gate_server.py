"""`hireling gate`: a game behind the gate, for any MCP client."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from hireling.agents.guest import Guest
from hireling.cli import main
from hireling.runtime.journal import Journal
from tests.support import runs
from tests.support.turns import RIGHT, WRONG

pytestmark = pytest.mark.anyio
GATE = ["-m", "hireling", "gate"]


async def ask(client, tool, arguments=None):
    result = await client.call_tool(tool, arguments or {})
    return ("error: " if result.is_error else "") + result.content[0].text


def last_run():
    with Journal.open() as journal:
        return journal.find("last")


@asynccontextmanager
async def seated(game, **options):
    guest = Guest()
    async with runs.running(game, agent=guest, **options) as run:
        run.task.add_done_callback(lambda task: guest.dismiss(task.result().status, task.result().reason))
        await guest.seated.wait()
        async with Client(guest.server()) as client:
            yield run, client


async def test_a_client_plays_on_stdio_leaves_and_resumes_over_http():
    command = [*GATE, "gengo", "--scenario", "reiwa"]
    async with Client(StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))) as client:
        assert "Name the new era" in client.instructions
        assert "Wrong." in await ask(client, WRONG.name, WRONG.arguments)
    await runs.until(lambda: last_run().status != "running")
    with subprocess.Popen([sys.executable, *GATE, "--resume", "last", "--port", "0"], stdout=subprocess.PIPE) as gate:
        try:
            async with Client(gate.stdout.readline().decode().split()[-1]) as client:
                assert "平成" in await ask(client, "briefing")
                won = await ask(client, RIGHT.name, RIGHT.arguments)
                assert "The door opens" in won
                assert "ended as done" in won
                assert await ask(client, "end_day") == "error: The run has ended as done: name the hidden era"
        finally:
            gate.terminate()
    assert (gate.returncode, last_run().status) == (0, "done")
    assert [event.data["by"] for event in runs.journalled("last", "action")] == ["model", "model"]


async def test_no_host_tool_or_control_is_offered_or_obeyed():
    async with seated(runs.orchard.PACK, goals=runs.gather(1), deny="donate") as (run, client):
        offered = {tool.name for tool in (await client.list_tools()).tools}
        assert offered == {"briefing", "pick", "poke_hive", "soothe", "buy", "say", "wait", "give_up"}
        for tool in ("reset", "advance", "load", "donate", "stop", "settle", "claim_done"):
            assert (await ask(client, tool)).startswith("error: Refused")
        assert "has no argument 'who'" in await ask(client, "pick", {"who": "bob"})
        assert not runs.of_kind(run.events, "action")


async def test_the_limit_on_turns_holds():
    async with seated("gengo", max_turns=1) as (run, client):
        assert "ended as limit" in await ask(client, "end_day")
        assert (await ask(client, "end_day")).startswith("error: The run has ended as limit")
        assert (await run.task).actions == 1


async def test_nothing_decided_before_a_pause_is_sent_after_it():
    async with seated("gengo") as (run, client):
        run.controls.pause()
        assert "paused" in await ask(client, "end_day")
        run.controls.proceed()
        while "paused the run" in (answer := await ask(client, "end_day")):
            pass
        assert answer.startswith("error: Refused")
        assert not runs.of_kind(run.events, "action")
        assert "The day is over" in await ask(client, "end_day")


def test_it_needs_a_game_or_a_run(capsys):
    assert main(["gate"]) == 2
    assert "GAME or --resume" in capsys.readouterr().err
