import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.cli import main
from hireling.skills.drafts import Unfit, read_draft
from hireling.skills.functions import skills_in
from hireling.skills.library import nearest
from tests.skills.scripts import PICK, kept, library, one_task, stock

SHOP = '''import math

PRICE = 30
UNUSED = 1


def _affordable(coins):
    return math.floor(coins / PRICE)


def buy_ladders(bot: Bot) -> None:
    """Buy as many ladders as the coins allow."""
    for _ in range(_affordable(bot.state()["coins"])):
        bot.buy()


def prepare(bot: Bot) -> None:
    """Get ready for the harvest."""
    buy_ladders(bot)
'''


def command(capsys, *words):
    code = main(["skills", *map(str, words)])
    return code, "".join(capsys.readouterr())


def test_a_skill_takes_along_what_it_uses_and_no_more():
    skills = skills_in(SHOP)
    assert all(part in skills["buy_ladders"].source for part in ("import math", "PRICE = 30", "def _affordable"))
    assert "UNUSED" not in skills["buy_ladders"].source and "PRICE" not in skills["prepare"].source
    assert (skills["prepare"].needs, skills["buy_ladders"].methods) == ({"buy_ladders"}, {"state", "buy"})


def test_versions_and_libraries_stay_apart():
    assert [stock(PICK), stock(PICK), stock(PICK.replace("some", "ripe"))] == [["pick_apples"], [], ["pick_apples"]]
    stock(SHOP, name="other")
    stock(SHOP, game="mine")
    with library() as skills:
        assert [entry.version for entry in skills.versions("pick_apples")] == [1, 2]
        assert [skills.search(word) for word in ("ripe", "some", "ladders")] == [["pick_apples"], [], []]


def test_a_skill_is_found_by_the_tasks_that_it_has_done_until_it_is_removed():
    stock(PICK + SHOP)
    with library() as skills:
        assert skills.search("Purchase ladder")[0] == "buy_ladders" and not skills.search("fruit")
        skills.record("pick_apples", True, "Get some fruit")
        assert skills.search("fruits") == ["pick_apples"]
        skills.remove(["pick_apples"])
        assert not skills.search("fruit apples")


def test_successes_buy_patience():
    stock(PICK)
    with library() as skills:
        for worked in (True, False, False, False):
            skills.record("pick_apples", worked)
        assert not skills.entries()["pick_apples"].retired
        skills.record("pick_apples", False)
        assert skills.entries()["pick_apples"].retired


@given(st.text() | st.lists(st.sampled_from(['"', "*", "NEAR(", " OR ", "name:", "-", "apples", "\0"])).map("".join))
def test_any_task_is_only_words_to_the_search(task):
    assert nearest(skills_in(PICK).values(), f"{task} apples") == ["pick_apples"]


@given(
    st.lists(
        st.sampled_from([*SHOP.split("\n"), "```python", "```", "prepare(bot)", "x = 1; prepare(**x)", "\0", "\f"])
    )
)
def test_any_reply_is_a_draft_or_unfit(lines):
    with suppress(Unfit):
        assert read_draft("\n".join(lines), skills_in(SHOP)).name in ("prepare", "buy_ladders", "_affordable")


def test_the_command_lists_shows_and_removes(capsys):
    assert "No skills" in command(capsys)[1]
    stock(PICK.replace("some", "\x1b[2J") + SHOP)
    listing = command(capsys)[1]
    assert "v1, 0 passed" in listing and "\x1b" not in listing
    assert json.loads(command(capsys, "list", "harvest", "--json")[1])["skills"][0]["name"] == "prepare"
    assert "def _affordable" in command(capsys, "show", "buy_ladders")[1]
    assert command(capsys, "remove", "buy_ladders") == (
        2,
        "hireling: prepare calls buy_ladders. Remove both, or neither.\n",
    )
    assert "Did you mean 'prepare'?" in command(capsys, "remove", "pick_apples", "prepar")[1]
    assert command(capsys, "remove", "buy_ladders", "prepare")[0] == 0
    assert list(kept()) == ["pick_apples"]
    stock(PICK, "mine")
    assert "--game mine" in command(capsys, "remove", "pick_apples")[1]
    assert command(capsys, "remove", "pick_apples", "--game", "mine")[0] == 0
    assert kept() and not kept("mine")


def test_exported_skills_can_be_imported_and_used(capsys, tmp_path):
    stock(PICK + SHOP)
    folder = tmp_path / "out"
    assert command(capsys, "export", folder, "prepare")[0] == 0
    assert sorted(path.name for path in folder.iterdir()) == ["buy_ladders.py", "prepare.py"]
    assert command(capsys, "import", folder, "--library", "copy", "--game", "orchard")[0] == 0
    assert kept(name="copy")["buy_ladders"].source == kept()["buy_ladders"].source
    result, _ = one_task(["prepare(bot)"], done="ladders == 3", library="copy")
    assert result.state["ladders"] == 3
    (folder / "prepare.py").write_text("# mine")
    assert command(capsys, "export", folder)[0] == 2
    assert (folder / "prepare.py").read_text() == "# mine"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def broken(:", "Line 1 is not Python"),
        (PICK + "print('hello')", "outside a function"),
        ("def bare(bot):\n    pass", "needs a docstring"),
        (PICK + "    any(bot.pick() for _ in 'ab')", "b.py:6: A generator"),
        (PICK.replace("some", "other"), "has a different pick_apples"),
    ],
)
def test_one_bad_file_imports_nothing(text, words, capsys, tmp_path):
    (tmp_path / "a.py").write_text(PICK)
    (tmp_path / "b.py").write_text(text)
    code, said = command(capsys, "import", tmp_path, "--game", "workshop")
    assert code == 2 and words in said and not kept("workshop")
