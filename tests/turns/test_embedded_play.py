"""The embedded model cannot win gengo, but it must be able to play it."""

import pytest

import hireling
from tests.support.runs import journalled
from tests.support.turns import AGENTS

pytestmark = [pytest.mark.model, pytest.mark.timeout(7200)]


@pytest.mark.parametrize(("agent", "turns"), [*((agent, 15) for agent in AGENTS), ("memory", 80)])
def test_it_plays_to_an_ending_and_sends_nothing_malformed(agent, turns):
    result = hireling.play("gengo", agent=agent, seed=1, max_turns=turns)
    assert result.turns == turns or result.state["status"] != "playing" or "stalled" in result.reason, result.reason
    complaints = [event.data.get("message", "") for event in journalled("last", "outcome")]
    assert not [text for text in complaints if "validation error" in text or "must be" in text]
