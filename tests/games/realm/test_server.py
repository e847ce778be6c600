import pytest
from mcp import Client

from hireling.games.realm.server import create_server

pytestmark = pytest.mark.anyio


async def status(client):
    return (await client.call_tool("status", {})).structured_content


async def test_every_tool_is_described_and_host_tools_are_offered_only_when_asked_for():
    async with Client(create_server()) as client:
        tools = (await client.list_tools()).tools
    assert all(tool.description and tool.annotations and tool.output_schema for tool in tools)
    assert not {"reset", "advance", "save", "load"} & {tool.name for tool in tools}


async def test_an_outcome_shows_only_later():
    async with Client(create_server(hosted=True)) as client:
        reply = await client.call_tool("withdraw", {"count": 5})
        assert reply.structured_content == {"status": "dispatched", "after": 0}
        assert (await status(client))["journal"] == []
        await client.call_tool("advance", {"to": 1})
        [entry] = (await client.call_tool("journal", {"after": 0})).structured_content["entries"]
    assert (entry["event"], entry["text"]) == ("refused", "withdraw: You are too far from the bank.")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("move", {"x": 95, "y": 15}, "over 64 tiles"),
        ("move", {"x": -1, "y": 15}, "off the map"),
        ("cast", {"spell": "fireball"}, "mirror_image, shadowjump"),
        ("withdraw", {"count": -5}, "greater than or equal to 1"),
        ("reset", {"scenario": "moon"}, "dojo, campaign, plateau"),
        ("reset", {"workers": 3}, "one character"),
    ],
)
async def test_errors_name_the_cause(tool, arguments, cause):
    async with Client(create_server(hosted=True)) as client:
        reply = await client.call_tool(tool, arguments)
    assert reply.is_error
    assert cause in reply.content[0].text


async def test_a_flood_of_requests_is_refused():
    async with Client(create_server(hosted=True)) as client:
        replies = [await client.call_tool("halt", {}) for _ in range(17)]
    assert [reply.is_error for reply in replies] == [False] * 16 + [True]


async def test_load_goes_back_to_the_saved_world():
    async with Client(create_server(hosted=True, scenario="campaign")) as client:
        saved, before = (await client.call_tool("save", {})).structured_content, await status(client)
        await client.call_tool("bandage", {})
        await client.call_tool("advance", {"to": 30})
        assert (await status(client))["backpack"]["bandage"] == 1
        await client.call_tool("load", saved)
        assert await status(client) == before
