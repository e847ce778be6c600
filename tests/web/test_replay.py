import io
import json

import pytest

import hireling
from hireling.cli import main
from hireling.models import ScriptedModel
from tests.support.orchard import game as orchard


@pytest.fixture
def replay(capsys):
    model = ScriptedModel(lambda _: {"reason": "ripe \x1b[2J", "action": {"tool": "pick", "arguments": {}}})
    assert hireling.play(orchard.PACK, "pick 2 apples", agent="single", model=model).status == "done"

    def run(*flags, code=0):
        assert main(["replay", "last", *map(str, flags)]) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    run.requests = model.requests
    return run


def test_json_has_every_prompt_in_full(replay):
    told = json.loads(replay("--json"))
    prompts = [[m["text"] for m in event["data"]["messages"]] for event in told["events"] if event["kind"] == "model"]
    assert told["status"] == "done"
    assert prompts == [[message.text for message in request.messages] for request in replay.requests]


def test_the_terminal_tells_actions_and_prompts_as_plain_text(replay):
    assert replay().count("pick() [model]") == 2
    assert "[system]" not in replay()
    told = replay("--prompts", "--speed", 1000)
    assert told.count("[system]") == told.count("[reply]") == 2
    assert "\x1b" not in told


def test_one_event_is_shown_with_the_state_of_its_time(replay):
    second = [event["seq"] for event in json.loads(replay("--json"))["events"] if event["kind"] == "action"][1]
    shown = json.loads(replay("--at", second, "--json"))
    assert (shown["event"]["data"]["tool"], shown["state"]["apples"]) == ("pick", 1)
    assert '"apples": 1' in replay("--at", second)
    assert "no event 9999" in replay("--at", 9999, code=2)


def test_stepping_ends_at_q(replay, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nq\n"))
    told = replay("--step")
    assert "Order: pick 2 apples" in told and "pick()" not in told


def test_a_page_is_saved_or_the_fault_is_named(replay, tmp_path):
    replay("--html", tmp_path / "run.html")
    assert "<title>pick 2 apples" in (tmp_path / "run.html").read_text()
    assert "Cannot write" in replay("--html", tmp_path / "no" / "run.html", code=2)
