"""The game as any MCP client meets it."""

import os
import subprocess
import sys

import pytest
from mcp import Client

from hireling.games.workshop.server import create_server

pytestmark = pytest.mark.anyio


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def test_tools_describe_themselves_and_host_tools_are_off_by_default():
    async with Client(create_server()) as client:
        tools = (await client.list_tools()).tools
    assert all(tool.description and tool.annotations and tool.output_schema for tool in tools)
    assert not {"reset", "advance", "save", "load"} & {tool.name for tool in tools}


async def test_a_loaded_game_goes_on_where_it_was_saved():
    async with Client(create_server(hosted=True, seed=3)) as first, Client(create_server(hosted=True)) as second:
        await call(first, "advance", to=(await call(first, "walk_to", actor="Aki", target="tree-5"))["seconds"])
        await call(first, "fell", actor="Aki", tree="tree-5")
        await call(second, "load", **await call(first, "save"))
        for client in (first, second):
            await call(client, "advance", to=100)
        state = await call(second, "get_state")
        assert state == await call(first, "get_state")
        assert state["piles"][-1]["goods"]["wood"] == 3


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("fell", {"actor": "Aki", "tree": "tree-1"}, "Walk to it first"),
        ("fell", {"actor": "Nobody", "tree": "tree-1"}, "The actors are: avatar, Aki"),
        ("take", {"actor": "Aki", "source": "container-1", "item": "wood", "count": -1}, "greater than or equal to 1"),
        ("lay_out", {"actor": "Aki", "kind": "castle"}, "The kinds are: container"),
        ("walk", {"actor": "Aki", "x": 999, "y": 0}, "Nobody can stand"),
        ("reset", {"scenario": "moon"}, "Choose from: camp"),
        ("reset", {"workers": 33}, "1 to 32"),
    ],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(tool, arguments, cause):
    async with Client(create_server(hosted=True)) as client:
        before = await call(client, "save")
        result = await client.call_tool(tool, arguments)
        assert result.is_error and cause in result.content[0].text
        assert await call(client, "save") == before


async def test_the_chat_keeps_the_last_lines_and_helpers_cannot_crowd_players_out():
    async with Client(create_server(hosted=True)) as client:
        for number in range(25):
            await call(client, "player_say", player="mika", text=f"line {number}")
        for _ in range(25):
            await call(client, "say", actor="Aki", text="On it.")
        state = await call(client, "get_state")
    assert [line["id"] for line in state["chat"]] == list(range(6, 26))
    assert state["replies"][-1] == {"id": 50, "speaker": "Aki", "text": "On it."}


def test_a_seed_gives_one_world_in_every_process():
    script = (
        "from hireling.games.workshop import rules, scenarios, terrain\n"
        "r = rules.load_rules()\n"
        "print(scenarios.new_world(r, terrain.Terrain(r.map), 7, 'camp', None).save())"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": salt})
        for salt in "12"
    )
    assert first == second
