import random

import crafter
import pytest
from mcp import Client

from hireling.errors import UsageError
from hireling.games.crafter import server
from hireling.games.crafter.env import CrafterEnv
from hireling.games.crafter.sight import describe

pytestmark = pytest.mark.anyio


def everything(world):
    things = [(type(thing), *thing.pos, thing.inventory) for thing in world.objects]
    return world._mat_map.tolist(), things, world.random.get_state()[1].tolist(), world.random.get_state()[2]


def test_the_game_is_the_packages_own_through_a_night_however_often_it_is_drawn():
    class Original(crafter.Env):
        def _balance_chunk(self, chunk, objs):
            super()._balance_chunk(chunk, sorted(objs, key=lambda creature: tuple(creature.pos)))

    original, ours, dice = Original(seed=3), CrafterEnv(), random.Random(0)
    original.reset()
    ours.reset(seed=3)
    for step in range(200):
        action = dice.randrange(17)
        assert ours.step(action)[1] == original.step(action)[1]
        if step % 20 == 0:
            ours.render()
    assert ours.world.daylight < 0.5
    assert everything(ours.world) == everything(original._world)


def test_only_the_view_is_shown():
    env = CrafterEnv()
    env.reset(seed=0)
    before = describe(env, None)
    for x in range(64):
        for y in range(64):
            if abs(x - 32) > 4 or abs(y - 32) > 3:
                env.world[x, y] = "diamond"
    assert describe(env, None) == before

    env.world[36, 29] = "diamond"
    env.world.add(crafter.objects.Arrow(env.world, (32, 33), (-1, 0)))
    sight = describe(env, None)
    assert [len(row) for row in sight.view] == [9] * 7
    assert (sight.view[0][8], sight.view[3][4], sight.view[4][4]) == ("d", "@", "<")
    assert (sight.sees["diamond"], sight.ahead) == (7, "arrow")


async def test_a_client_plays_saves_and_loads():
    async with Client(server.create_server(hosted=True, seed=1)) as client:
        await client.call_tool("act", {"action": "move_left"})
        state = (await client.call_tool("look")).structured_content
        assert (state["x"], state["y"], state["facing"], state["steps"]) == (-1, 0, "left", 1)
        assert (state["health"], state["inventory"], state["achievements"]) == (9, {}, [])

        saved = (await client.call_tool("save")).structured_content
        await client.call_tool("act", {"action": "move_up"})
        await client.call_tool("load", saved)
        assert (await client.call_tool("look")).structured_content == state
        assert (await client.call_tool("frame")).content[0].mime_type == "image/png"


def test_a_missing_package_is_named_with_its_mend(monkeypatch):
    monkeypatch.setattr(server, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match="pip install"):
        server.create_server()
