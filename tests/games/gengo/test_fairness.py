import pytest

from tests.games.gengo.solver import RandomPlayer, Solver, Table

pytestmark = pytest.mark.anyio


async def clears(call, player, seed):
    table = Table(call, (await call("new_game", seed=seed))["run_id"])
    return await table.play(player) == "cleared"


async def test_reasoning_clears_at_least_95_of_100_seeds(call):
    assert sum([await clears(call, Solver(), seed) for seed in range(100)]) >= 95


async def test_random_play_clears_none(call):
    assert not any([await clears(call, RandomPlayer(seed), seed) for seed in range(100)])
