"""Models as selectors: scripted ones for the logic, and local servers for the wire."""

import pytest

from hireling.errors import ModelError
from hireling.models import ScriptedModel
from hireling.models.base import Unavailable
from tests.support.jev_server import JevServer
from tests.support.realm import Game, in_dojo

pytestmark = pytest.mark.anyio
CAST = {"choice": "mirror_image"}


async def selected(script, seconds, *, latency=0.0, **options):
    selector = ScriptedModel(script, latency=latency)
    return await Game(selector=selector, max_game_time=seconds, arrange=in_dojo, **options).play(), selector


async def test_a_selector_is_offered_only_what_is_possible_and_its_actions_count_as_a_models():
    game, selector = await selected(lambda request: CAST, 5)
    request = selector.requests[0]
    assert list(request.options) == ["mirror_image", "wait", "escalate"]
    assert "Not possible now: meditation" in request.messages[1].text
    assert "~~~" not in request.messages[1].text  # maps are for the planner
    assert game.result.decided_by == {"rule": 0, "model": 2, "person": 0}


@pytest.mark.parametrize(
    "reply",
    [
        {"choice": "wait"},
        {"choice": "meditation"},
        {"choice": "withdraw"},
        {"choice": "mirror_image", "arguments": {"spell": "shadowjump"}},
        "Cast, I suppose.",
        Unavailable("It is busy."),
    ],
    ids=["waits", "blocked", "made-up tool", "made-up argument", "prose", "failure"],
)
async def test_without_a_valid_choice_the_worker_waits_and_asks_again(reply):
    game, _ = await selected([reply, CAST], 2)
    (action,) = game.of("action")
    assert (action.time, action.data["arguments"]) == (1, {"spell": "mirror_image"})


async def test_a_selector_that_never_works_ends_the_run_with_the_cause():
    game, _ = await selected(lambda request: Unavailable("It is busy."), 5000)
    assert (game.result.status, game.result.outage, game.result.actions) == ("failed", "model", 0)
    assert "It is busy." in game.result.reason


async def test_a_refused_key_fails_the_run_at_once():
    game, selector = await selected(lambda request: ModelError("The key was refused."), 60)
    assert (game.result.status, game.result.outage, len(selector.requests)) == ("failed", "model", 1)


async def test_a_late_choice_is_dropped_and_reflexes_act_meanwhile():
    def wound(game, event):
        if 10 < event.time < 12:
            game.world.hero.hits = 70.0

    game, _ = await selected(lambda request: CAST, 130, latency=125, react=wound)
    assert [(action.data["tool"], action.time < 15) for action in game.of("action")] == [("bandage", True)]
    assert game.of("choice", choice="wait")


async def test_a_choice_that_the_game_has_overtaken_is_dropped():
    def drain(game, event):
        if 0 < event.time < 2:
            game.world.hero.mana = 0.0

    game, _ = await selected(lambda request: CAST, 5, latency=3, react=drain)
    assert (game.result.actions, game.result.refused) == (0, 0)


async def test_escalating_brings_a_new_plan():
    game, _ = await selected([{"choice": "escalate"}, CAST, CAST], 4)
    assert [plan.data["why"] for plan in game.of("plan")] == ["start", "escalation"]


@pytest.mark.parametrize("spec", ["jev", "jev:cloudflare"])
async def test_jev_selects_over_its_wire_format(spec, monkeypatch):
    with JevServer(lambda state, options: next(iter(options))) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        game = await Game(selector=spec, max_game_time=6, arrange=in_dojo).play()
    assert game.world.tally.casts_by_spell == {"mirror_image": 2}
    assert game.result.model_calls == game.result.decided_by["model"] == 2
