"""Game servers that others wrote, each installed in an environment of its own, and played from the command line."""

import json
import shlex
import subprocess
import sys

import pytest
from filelock import FileLock
from platformdirs import user_cache_path

from tests.support.chat_server import ChatServer
from tests.support.runs import journalled
from tests.support.turns import call

pytestmark = [pytest.mark.outside, pytest.mark.timeout(900)]

# The best way across the slippery 4x4 lake, by square: 0 is left, 1 down, 2 right and 3 up.
POLICY = {0: 0, 1: 3, 2: 3, 3: 3, 4: 0, 6: 0, 8: 3, 9: 1, 10: 0, 13: 2, 14: 1}


def installed(requirement, only=()):
    """The folder of its programs. `only` stands in for its dependencies. Both servers were written for mcp 1."""
    folder = user_cache_path("hireling-tests", ensure_exists=True) / requirement
    with FileLock(f"{folder}.lock"):
        if not (folder / "ready").exists():
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            install = [folder / "bin/pip", "install", "--quiet", "--no-compile"]
            subprocess.run([*install, "mcp<2", *(only or [requirement])], check=True)
            if only:
                subprocess.run([*install, "--no-deps", requirement], check=True)
            (folder / "ready").touch()
    return folder / "bin"


def play(command, order, script, *flags):
    with ChatServer(script) as model:
        game = f"stdio:{shlex.join(map(str, command))}"
        words = ["play", game, order, "--model", "any", "--base-url", model.url, "--max-rate", "9999", "--json", *flags]
        done = subprocess.run([sys.executable, "-m", "hireling", *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout), [request.body for request in model.requests]


def test_frozen_lake_is_crossed():
    def decide(body):
        results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
        if not results:
            return call("step_env", action=0)  # before a reset, which fails with "done": true
        if "rejected" in results[-1]:
            return call("reset_env", seed=1)
        seen = json.loads(results[-1])
        return call("reset_env") if seen["done"] else call("step_env", action=POLICY[seen["observation"]])

    # It also asks for pygame, which has no build for Python 3.15 and only draws.
    programs = installed("gym-mcp-server==0.2.1", only=["gymnasium", "pillow"])
    command = [programs / "python", "-m", "gym_mcp_server", "--env", "FrozenLake-v1"]
    flags = ["--allow", "*_env", "--deny", "close_env", "--until", "last.reward == 1"]
    result, _ = play(command, "Cross the lake", decide, *flags)
    assert (result["status"], result["state"]["last"]["observation"]) == ("done", 15)


def test_chess_is_played_to_mate():
    moves = [call("make_move", move_san=move) for move in ("f3", "e5", "Ke9", "g4", "Qh4#")]
    flags = ["--allow", "make_move", "--allow", "get_valid_moves", "--until", "last.game_over"]
    flags += ["--observe", "get_turn", "--observe", "get_board_visualization"]
    script = [call("get_valid_moves"), *moves]
    result, requests = play([installed("mcp-chess==0.1.9") / "mcp-chess"], "Play both sides to mate", script, *flags)
    assert (result["status"], result["state"]["last"]["move_san"]) == ("done", "Qh4#")
    assert [event.data["status"] for event in journalled("last", "outcome")].count("rejected") == 1
    words, picture = requests[-1]["messages"][-1]["content"]
    assert '"get_turn":"black"' in words["text"]
    assert picture["image_url"]["url"].startswith("data:image/png")
    assert "e2e4" in requests[1]["messages"][3]["content"]
