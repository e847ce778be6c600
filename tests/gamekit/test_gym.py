import base64
import io
import json

import gymnasium
import numpy as np
import pytest
from mcp import Client
from PIL import Image
from pydantic import BaseModel

from hireling.errors import UsageError
from hireling.gamekit.gym import gym_server

pytestmark = pytest.mark.anyio

MOVES = ["left", "down", "right", "up"]


def lake(slippery=False, **options):
    return gym_server("lake", lambda: gymnasium.make("FrozenLake-v1", is_slippery=slippery), MOVES, **options)


class Counter:
    """An environment that owes nothing to Gymnasium."""

    def __init__(self, picture=None):
        self.picture = picture

    def reset(self, *, seed=None):
        self.count = np.array([seed])
        return self.count, {}

    def step(self, action):
        self.count += action
        return self.count, np.float32(action), np.bool_(False), False, {}

    def render(self):
        return self.picture


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_frozen_lake_can_be_won_and_then_takes_no_action():
    async with Client(lake()) as client:
        for move in ["down", "down", "right", "down", "right", "right"]:
            outcome = await call(client, "act", action=move)
        assert outcome == {"reward": 1, "over": True}
        assert await call(client, "look") == {"observation": 15, "steps": 6, "score": 1, "over": True}
        assert "ended after 6 steps" in await refusal(client, "act", action="up")


async def test_an_unknown_action_is_refused_with_the_known_ones():
    async with Client(lake()) as client:
        assert "'left', 'down', 'right' or 'up'" in await refusal(client, "act", action="jump")
        assert (await call(client, "look"))["steps"] == 0


@pytest.mark.parametrize(
    ("options", "host_tools"),
    [
        ({"frames": True}, set()),
        ({"hosted": True}, {"reset", "save", "load"}),
        ({"hosted": True, "frames": True}, {"reset", "save", "load", "frame"}),
    ],
)
async def test_host_tools_are_offered_only_to_a_host(options, host_tools):
    async with Client(lake(**options)) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == {"look", "act"} | host_tools


async def test_a_typed_view_becomes_the_schema():
    class Square(BaseModel):
        row: int

    def square(env, observation) -> Square:
        return Square(row=observation // 4)

    async with Client(lake(describe=square)) as client:
        look, act = (await client.list_tools()).tools
        await call(client, "act", action="down")
        assert (await call(client, "look"))["row"] == 1
    assert set(look.output_schema["required"]) == {"row", "steps", "score", "over"}
    assert act.input_schema["properties"]["action"]["enum"] == MOVES
    assert look.annotations.read_only_hint and not act.annotations.idempotent_hint


@pytest.mark.parametrize("seed", range(5))
async def test_a_loaded_episode_goes_on_as_the_saved_one(seed):
    async def slide(client):
        # Pushing up slides along the top row, which has no hole.
        return [(await call(client, "act", action="up"), await call(client, "look")) for _ in range(10)]

    async with Client(lake(True, hosted=True)) as first, Client(lake(True, hosted=True)) as second:
        await call(first, "reset", seed=seed)
        await slide(first)
        await call(second, "load", **await call(first, "save"))
        assert await slide(second) == await slide(first)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": "one"}, "not a snapshot"),
        ({"version": "0"}, "version '0'"),
        ({"scenario": "sea"}, "lacks"),
        ({"actions": [4]}, "lacks"),
        ({"actions": [1, 2, 2]}, "ended after 2 steps"),
    ],
)
async def test_a_bad_snapshot_is_refused_and_the_episode_kept(change, cause):
    async with Client(lake(hosted=True)) as client:
        await call(client, "act", action="right")
        record = json.loads((await call(client, "save"))["snapshot"])
        assert cause in await refusal(client, "load", snapshot=json.dumps(record | change))
        assert (await call(client, "look"))["observation"] == 1


async def test_arrays_become_lists_and_pictures():
    scenarios = {"dark": Counter, "red": lambda: Counter(np.full((2, 3, 3), (255, 0, 0), np.uint8))}
    async with Client(gym_server("counter", scenarios, ["stay", "add"], frames=True, hosted=True, seed=4)) as client:
        await call(client, "act", action="add")
        assert (await call(client, "look"))["observation"] == [5]
        assert "rgb_array" in await refusal(client, "frame")
        assert "Did you mean 'red'?" in await refusal(client, "reset", scenario="redd")
        await call(client, "reset", scenario="red")
        (png,) = (await client.call_tool("frame")).content
    picture = Image.open(io.BytesIO(base64.b64decode(png.data)))
    assert (picture.size, picture.getpixel((0, 0))) == ((3, 2), (255, 0, 0))


@pytest.mark.parametrize(
    ("actions", "options", "cause"),
    [([], {}, "one name each"), (["a", "a"], {}, "all different"), (["a"], {"seed": -1}, "negative")],
)
def test_wrong_use_is_named_at_once(actions, options, cause):
    with pytest.raises(UsageError, match=cause):
        gym_server("counter", Counter, actions, **options)
