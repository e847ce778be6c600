import json
import logging
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from fastapi.testclient import TestClient
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from hireling.games.gengo.puzzle import SCENARIOS
from hireling.games.gengo.rest import create_app
from hireling.games.gengo.server import create_server
from tests.games.gengo.solver import Solver, Table

pytestmark = pytest.mark.anyio
BASE = "http://127.0.0.1:8000"


@pytest.fixture
def rest():
    with TestClient(create_app(create_server()), base_url=BASE) as client:
        yield client


async def test_tools_are_described():
    async with Client(create_server(hosted=True)) as client:
        tools = (await client.list_tools()).tools
    assert len(tools) == 8
    assert all(tool.description and tool.output_schema for tool in tools)
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {"game_state", "inspect_shop"}


async def test_the_servers_seed_and_scenario_are_the_defaults():
    async with Client(create_server(scenario="reiwa")) as client:
        run_id = (await client.call_tool("new_game", {})).structured_content["run_id"]
        result = await client.call_tool("guess_era", {"run_id": run_id, "kanji": "令和", "reading": "れいわ"})
    assert result.structured_content["status"] == "cleared"


async def test_one_game_goes_on_over_rest_stdio_and_http(rest, home):
    run_id = rest.post("/games", json={"seed": 3}).json()["run_id"]
    assert rest.post(f"/games/{run_id}/buy", json={"item": "onigiri"}).json()["money"] == 1700
    purchase = {"run_id": run_id, "item": "onigiri"}

    code = "from hireling.games.gengo.server import create_server; create_server().run()"
    stdio = StdioServerParameters(command=sys.executable, args=["-c", code], env={"HIRELING_HOME": str(home)})
    async with Client(stdio) as client:
        assert (await client.call_tool("buy_item", purchase)).structured_content["money"] == 1400
        twin = (await client.call_tool("new_game", {"seed": 3})).structured_content

    app = create_app(create_server())
    async with (
        app.router.lifespan_context(app),
        httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as http,
        Client(streamable_http_client(f"{BASE}/mcp", http_client=http)) as client,
    ):
        assert (await client.call_tool("buy_item", purchase)).structured_content["money"] == 1100

    state = rest.get(f"/games/{run_id}").json()
    assert state["purchases"] == {"onigiri": 3}
    assert state["challenge"] == twin["challenge"]


def test_every_route_plays(rest):
    game = f"/games/{rest.post('/games', json={'scenario': 'reiwa'}).json()['run_id']}"
    assert len(rest.get(f"{game}/shop").json()["items"]) == 7
    rest.post(f"{game}/buy", json={"item": "onigiri"})
    assert rest.post(f"{game}/use", json={"item": "onigiri"}).json()["satiety"] == 95
    assert rest.post(f"{game}/challenge", json={"kanji": "一"}).json()["answers_left"] == 2
    assert rest.post(f"{game}/end-day").json()["day"] == 2
    assert rest.post(f"{game}/guess", json={"kanji": "令和", "reading": "レイワ"}).json()["status"] == "cleared"


async def test_openapi_has_an_operation_for_each_tool(rest):
    paths = rest.get("/openapi.json").json()["paths"]
    operations = {operation["operationId"] for path in paths.values() for operation in path.values()}
    assert operations == {tool.name for tool in await create_server().list_tools()}


def test_rest_errors_name_their_cause(rest):
    game = f"/games/{rest.post('/games').json()['run_id']}"
    for response, status, cause in [
        (rest.get("/games/nothing"), 404, "No game has this run_id"),
        (rest.post(f"{game}/buy", json={"item": "hint_ume"}), 409, "costs 3000 yen, and you have 2000"),
        (rest.post(f"{game}/buy", json={"item": "sushi"}), 422, "Choose from: onigiri"),
        (rest.post("/games", json={"scenario": "edo"}), 422, "Choose from: default, reiwa"),
        (rest.post(f"{game}/buy", json={"item": "x" * 100_000}), 413, "too large"),
    ]:
        assert (response.status_code, cause in response.text) == (status, True)


@pytest.mark.parametrize("path", ["/games", "/mcp"])
def test_other_sites_are_turned_away(rest, path):
    assert rest.post(path, json={}, headers={"Host": "game.example"}).status_code == 421
    assert rest.post(path, json={}, headers={"Origin": "http://game.example"}).status_code == 403


async def test_calls_at_once_cannot_overspend(call):
    run_id = (await call("new_game"))["run_id"]

    def buy(_):
        with TestClient(create_app(create_server()), base_url=BASE) as client:
            return [client.post(f"/games/{run_id}/buy", json={"item": "onigiri"}).status_code for _ in range(4)]

    with ThreadPoolExecutor(6) as pool:
        codes = await anyio.to_thread.run_sync(lambda: [code for codes in pool.map(buy, range(6)) for code in codes])
    state = await call("game_state", run_id=run_id)
    assert (codes.count(200), codes.count(409)) == (6, 18)
    assert (state["money"], state["inventory"]) == (200, {"onigiri": 6})


@pytest.mark.parametrize("seed", range(7001, 7006))
async def test_nothing_tells_the_answer_or_the_seed_before_the_end(call, caplog, seed):
    caplog.set_level(logging.DEBUG)
    said = []

    async def overheard(tool, **arguments):
        said.append(await call(tool, **arguments))
        return said[-1]

    table = Table(overheard, (await overheard("new_game", seed=seed))["run_id"])
    await table.move("inspect_shop")
    await table.move("buy_item", item="hint_matsu")
    await table.move("guess_era", kanji="?", reading="?")
    solver = Solver(["senbei"] * 3 + ["hint_ume", "hint_take", "hint_matsu"])
    assert await table.play(solver) == "cleared"

    era = SCENARIOS["default"](seed)
    own_words = {"reading": None, "last_guess": None, "run_id": None}  # A guess may have the right reading.
    replies = [reply | own_words if isinstance(reply, dict) else reply for reply in said]
    before, after = (json.dumps(part, ensure_ascii=False) for part in (replies[:-2], replies[-2:]))
    assert not any(secret in before + caplog.text for secret in (*era, str(seed)))
    assert era.kanji in after
