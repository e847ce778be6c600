import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from hireling.cli import COMMANDS, main
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack, gather, journalled

PACK = str(orchard.PACK)
FIXED_KEYS = """run_id status reason turns actions refused unknown model_calls input_tokens output_tokens cost_usd
    decided_by game_seconds wall_seconds start state"""


def ask(capsys, *words):
    code = main([*map(str, words), "--json"])
    return code, json.loads(capsys.readouterr().out)


def test_play_runs_and_show_agree(capsys):
    code, result = ask(capsys, "play", PACK, "--workers", 1, "pick 2 apples")
    assert code == 0
    assert set(FIXED_KEYS.split()) <= result.keys()
    assert result.items() <= ask(capsys, "show", result["run_id"][:6])[1].items()
    assert [(run["run_id"], run["status"]) for run in ask(capsys, "runs")[1]["runs"]] == [(result["run_id"], "done")]
    assert ask(capsys, "stop", "last") == (0, ask(capsys, "runs")[1]["runs"][0])


@pytest.mark.parametrize(
    ("words", "code"), [(["pick 9 apples", "--max-turns", 2], 1), (["juggle for the king", "--model", "none"], 2)]
)
def test_exit_codes(capsys, words, code):
    assert ask(capsys, "play", PACK, *words)[0] == code


def test_piped_output_is_plain_lines_with_the_goals_before_the_work(capsys):
    main(["play", PACK, "pick 2 apples \x1b[2J", "--goal", gather(2), "--speed", "max"])
    out = capsys.readouterr().out
    assert out.index("Limits: 500 model calls") < out.index("gather 2 apple") < out.index("ann: Pick")
    assert out.endswith("Order read by a person; planned by a rule; actions decided by a rule 2.\n")
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ply"], "Did you mean 'play'?"),
        (["play"], "required: GAME"),
        (["play", "workshp"], "Did you mean 'workshop'?"),
        (["play", PACK, "  "], "The order is empty"),
        (["play", PACK], "no default order"),
        (["play", PACK, "x" * 2001], "limit is 2,000"),
        (["play", PACK, "pick", "2", "apples"], "Put quotes"),
        (["play", PACK, "x", "--wokers", "2"], "Did you mean '--workers'?"),
        (["play", PACK, "x", "--workers", "0"], "workers: Input should be greater"),
        (["play", PACK, "x", "--speed", "fast"], "speed: give a number above 0, or max"),
        (["play", PACK, "x", "--agent", "crow"], "Did you mean 'crew'?"),
        (["play", PACK, "x", "--model", "embeded"], "Did you mean 'embedded'?"),
        (["play", PACK, "x", "--model", "openai:gpt-5"], "OPENAI_API_KEY"),
        (["play", PACK, "x", "--base-url", "http://127.0.0.1:1/v1"], "Add --model"),
        (["play", PACK, "x", "--until", "apples >"], "not a Python expression"),
        (["play", PACK, "x", "--deny", "bye"], "Did you mean 'buy'?"),
        (["play", PACK, "--goal", "gather fruit=pear count=1"], "no fruit 'pear'"),
        (["play", "workshop", "x", "--scenario", "cmap"], "Did you mean 'camp'?"),
        (["play", "stdio:"], "is no address"),
        (["show", "last"], "no runs yet"),
        (["resume", "abc"], "no run 'abc'"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_run(capsys, monkeypatch, words, message):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert ask(capsys, "runs")[1] == {"runs": []}


def test_a_slip_in_a_condition_is_refused_before_any_action(capsys):
    assert main(["play", PACK, "pick 2 apples", "--until", "aples > 1"]) == 2
    assert "Did you mean 'apples'?" in capsys.readouterr().err
    assert orchard.received() == []


def test_a_broken_pack_is_named_with_its_line(capsys, tmp_path):
    pack = changed_pack(tmp_path, ("[time]", "[time]\nturns = 1"))
    assert main(["play", str(pack), "x"]) == 2
    assert "pack.toml:8: time.turns: there is no key 'turns'. Did you mean 'turn'?" in capsys.readouterr().err


def test_a_pack_saved_on_windows_plays_the_same(capsys, tmp_path):
    pack = changed_pack(tmp_path)
    for path in [pack / "pack.toml", *pack.glob("playbook/*.py")]:
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert (
        ask(capsys, "play", pack, "pick 2 apples")[1]["state"] == ask(capsys, "play", PACK, "pick 2 apples")[1]["state"]
    )


def test_the_config_file_holds_defaults(capsys, home):
    home.mkdir()
    (home / "config.toml").write_text("max-turns = 1\n")
    assert ask(capsys, "play", PACK, "pick 2 apples")[1]["status"] == "limit"
    assert ask(capsys, "play", PACK, "pick 2 apples", "--max-turns", 5)[1]["status"] == "done"
    (home / "config.toml").write_text("\nmax_trns = 1\n")
    assert "config.toml:2: max_trns" in ask(capsys, "play", PACK, "pick 2 apples")[1]["reason"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"hireling {command}" in capsys.readouterr().out


def test_help_imports_nothing_heavy():
    code = (
        "import sys, hireling.cli; hireling.cli.main(['--help']); sys.exit(bool({'mcp', 'pydantic'} & {*sys.modules}))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_the_live_view_shows_the_crew_and_ctrl_c_stops_cleanly():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "hireling", "play", PACK, "pick 900 apples [bold]", "--goal", gather(900)]
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    shown = b""
    while b"pick()" not in shown:
        shown += os.read(screen, 65536)
    process.send_signal(signal.SIGINT)
    with suppress(OSError):  # how a terminal says that its program has ended
        while more := os.read(screen, 65536):
            shown += more
    os.close(screen)
    assert process.wait() == 1
    for words in ("apples [bold]", "gather 900 apple", "bob", "Plan by a rule", "model calls", "stopped by a person"):
        assert words.encode() in shown
    assert b"Traceback" not in shown
    assert journalled("last")[-1].data["status"] == "stopped"
