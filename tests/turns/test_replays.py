"""Replies that a strong model gave still play out as they did."""

from pathlib import Path

import pytest

import hireling

REPLAYS = Path(__file__).with_name("replays")


@pytest.mark.parametrize(
    ("agent", "seed", "turns", "status", "calls", "guesses"),
    [("memory", 21, 32, "done", 32, 11), ("tools", 22, 15, "limit", 15, 10), ("sdk", 23, 15, "limit", 27, 10)],
)
def test_a_recorded_game(agent, seed, turns, status, calls, guesses):
    model = f"replay:{REPLAYS / agent}.jsonl"
    result = hireling.play("gengo", agent=agent, seed=seed, model=model, max_turns=turns)
    assert (result.status, result.turns, result.model_calls, result.refused) == (status, turns, calls, 0)
    assert result.state["guesses"] == guesses
