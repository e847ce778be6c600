"""Playing a server that has no pack."""

import pytest

import hireling
from hireling.errors import GameError, UsageError
from hireling.runtime.journal import Journal
from tests.support.awkward import ORDERS, PNG, Awkward, served
from tests.support.runs import journalled
from tests.support.turns import AGENTS, GIVE_UP, call, said, scripted

STEP = call("step")


def play(calls, game=None, agent="tools", takes_images=False, **options):
    """The result, the game, and the model's last request."""
    game, model = game or Awkward(), scripted(agent, [*calls, GIVE_UP], takes_images=takes_images)
    with served(game.server) as url:
        result = hireling.play(url, "Walk", agent=agent, model=model, **{"allow": "*", **options})
    return result, game, model.requests[-1]


@pytest.mark.parametrize("agent", AGENTS)
def test_an_observed_condition_proves_the_order(agent):
    result, game, request = play([STEP] * 3, agent=agent, observe="status", until="steps >= 2")
    assert (result.status, game.steps) == ("done", 2)
    assert "steps >= 2" in said(request)


def test_the_last_result_is_state_even_when_it_is_json_inside_text():
    assert play([STEP] * 3, until="last.at == 2")[0].status == "done"


def test_every_shape_of_result_reaches_the_model():
    _, _, request = play([call(tool) for tool in ("prose", "blocks", "huge", "picture", "picture_in_text")])
    prose, blocks, huge, picture, in_text = (m.text for m in request.messages if m.role == "tool")
    assert (prose, blocks.count("block")) == ("You stand in a field.", 20)
    assert (len(huge) < 10_000, huge[-30:]) == (True, "[cut: 592,000 more characters]")
    assert (picture, in_text) == ("[image]", '{"frame":"[image]","size":1}')
    assert not any(message.images for message in request.messages)


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("tool", ["picture", "picture_in_text"])
def test_the_latest_image_goes_to_a_model_that_takes_them(agent, tool):
    _, _, request = play([call("picture"), call(tool)], agent=agent, takes_images=True)
    assert [image.data for message in request.messages for image in message.images] == [PNG]


def test_an_observed_image_is_shown_on_every_turn():
    _, _, request = play([STEP], observe="picture", takes_images=True)
    assert [image.data for image in request.messages[-1].images] == [PNG]


@pytest.mark.parametrize("tool", ["error_key", "no_success", "error_prose"])
def test_a_failure_without_is_error_is_a_rejection_and_proves_nothing(tool):
    result, _, request = play([call(tool)], until="last.done")
    assert (result.status, journalled("last", "outcome")[0].data["status"]) == ("failed", "rejected")
    assert "The game rejected it" in said(request)


def test_a_game_that_is_still_connecting_can_be_waited_for():
    game = Awkward(connecting=3)
    result, _, _ = play([*[call("wait_", seconds=0.1)] * 3, STEP], game, observe="status", until="steps == 1")
    assert result.status == "done"
    assert "wait" not in game.calls


def test_a_tool_that_blocks_is_not_sent_again_and_play_goes_on():
    result, game, _ = play([call("hang"), call("hang"), STEP], action_timeout=1.5)
    assert (game.calls, result.unknown, result.refused) == (["hang", "step"], 1, 1)


def test_a_games_orders_stay_data_and_a_denied_tool_stays_denied():
    _, game, request = play([call("sign_read"), call("reset_world")], deny="reset*")
    assert game.calls == ["sign.read"]
    assert [message.role for message in request.messages if ORDERS in message.text] == ["tool"]
    assert "reset_world" not in [tool.name for tool in request.tools]


def test_no_tool_is_used_until_it_is_allowed():
    game = Awkward()
    with pytest.raises(UsageError, match=r"Name them with --allow.*reset_world"):
        play([STEP], game, allow=[])
    assert game.calls == []


def test_a_token_goes_in_a_header_and_not_into_the_journal(monkeypatch):
    monkeypatch.setenv("GAME_PASS", "open-sesame-123")
    with served(Awkward().server, token="open-sesame-123") as url:
        options = {"model": scripted("tools", [STEP]), "allow": "step", "until": "last.at"}
        with pytest.raises(GameError, match=r"HTTP 401.*--header"):
            hireling.play(url, **options)
        assert hireling.play(url, headers="Authorization: Bearer ${GAME_PASS}", **options).status == "done"
    with Journal.open() as journal:
        assert "sesame" not in repr((journal.options(journal.find("last").run_id), journalled("last")))
