import json
import shlex
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.authoring.logic import why_impossible
from hireling.cli import main
from hireling.runtime import conditions
from hireling.runtime.packs import installed_games
from tests.authoring.test_real_shaped import PACKS
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack, gather


def check(capsys, *words):
    code = main(["pack", "check", *map(str, words), "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert code == bool(answer["findings"])
    return answer["findings"]


@pytest.mark.parametrize("game", installed_games())
def test_the_bundled_packs_are_sound(capsys, game):
    assert check(capsys, game) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("interval = 3", "intervl = 3", "Did you mean 'interval'?"),
        ('tool = "buy"\nkind', 'tool = "by"\nkind', "no tool 'by'. Did you mean 'buy'?"),
        ('tool = "look"', 'tool = "lok"', "no tool 'lok'"),
        ('"coins > 0"', '"coin > 0"', "'coin' is not in the state. Did you mean 'coins'?"),
        ('"ladders > before.ladders"', '"ladders > before.ladder"', "`before` has no 'ladder'"),
        ('target = "goal.count"', 'target = "goal.number"', "`goal` has no 'number'"),
        ('"stings > 0"', '"stings > 3 and 2 > stings"', "can never hold"),
        ('"stings > 0"', "\"stings == '1'\"", "is a number and `'1'` is text"),
        ('"ladders > start.ladders"', '"ladders > ladders"', "with itself"),
        ('"stings > 0"', '"stings >"', "not a Python expression"),
        ('method = "share_out"', 'method = "share"', "Did you mean 'share_out'?"),
        ("pinned = { who", "pinned = { whom", "no argument 'whom'"),
        ('fruit = ["apple"]', 'fruit = { apple = [], pear = ["Apple"] }', "names both"),
    ],
)
def test_a_fault_is_found_with_its_line(capsys, tmp_path, old, new, words):
    pack = changed_pack(tmp_path, (old, new))
    line = (pack / "pack.toml").read_text().partition(new)[0].count("\n") + 1
    findings = [item for item in check(capsys, pack) if words in item["message"]]
    assert [item["place"] for item in findings] == [f"{pack / 'pack.toml'}:{line}"]


def test_a_skill_that_fails_the_type_check_is_found_and_nothing_is_sent(capsys, tmp_path):
    pack = changed_pack(tmp_path, playbook='def slip(bot: Bot) -> None:\n    bot.pick()\n    bot.pick("three")\n')
    assert [item["place"] for item in check(capsys, pack)] == [f"{pack / 'playbook' / 'more.py'}:3"]
    assert orchard.received() == []


def test_playing_shows_whether_a_seed_repeats(capsys, monkeypatch):
    assert check(capsys, orchard.PACK, "--play", "--goal", gather(3)) == []
    start, coins = orchard.World.__init__, iter(range(100))

    def unseeded(world, *args):
        start(world, *args)
        world.coins = next(coins)

    monkeypatch.setattr(orchard.World, "__init__", unseeded)
    assert "not deterministic" in check(capsys, orchard.PACK, "--play", "--goal", gather(3))[0]["message"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("takes = 2", 'takes = "result.secs"'), "result.secs"),
        (("apples >= start", "stings >= 9 + start"), "was failed"),
    ],
)
def test_playing_shows_a_pack_that_does_not_work(capsys, tmp_path, change, words):
    assert words in check(capsys, changed_pack(tmp_path, change), "--play", "--goal", gather(3))[0]["message"]


@given(st.lists(st.tuples(st.sampled_from(["<", "<=", "==", "!=", ">=", ">"]), st.integers(-3, 3)), min_size=1))
def test_bounds_are_called_impossible_exactly_when_nothing_meets_them(bounds):
    expression = " and ".join(f"x {sign} {bound}" for sign, bound in bounds)
    possible = any(conditions.holds(expression, {"x": half / 2}) for half in range(-8, 9))
    assert (why_impossible(expression, {}) is None) == possible


def test_a_new_pack_is_sound_allows_nothing_and_keeps_no_token(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(PACKS / "macros")
    monkeypatch.setenv("MACROS_LOG", str(tmp_path / "log"))
    monkeypatch.setenv("GAME_TOKEN", "hunter2222")
    words = ["pack", "new", f"stdio:{shlex.quote(sys.executable)} server.py --token sesame123", str(tmp_path / "new")]
    assert main(words) == 0
    text = (tmp_path / "new" / "pack.toml").read_text()
    assert tomllib.loads(text)["actions"] == [{"tool": "invoke", "allow": False, "repeat": False}]
    assert "# invoke(command, [arguments]). Run any" in text
    assert "sesame123" not in text
    assert main(words) == 2
    assert "exists already" in capsys.readouterr().err
    assert check(capsys, tmp_path / "new") == []
    assert not (tmp_path / "log").exists()
