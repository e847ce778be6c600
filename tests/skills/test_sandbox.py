import subprocess
import sys

import psutil
import pytest

from hireling.skills import sandbox
from tests.skills.scripts import PICK, asked, block, model, skill
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack, journalled, play


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True:\n    pass", "Look for a loop that never ends"),
        (
            "while True:\n    try:\n        while True:\n            pass\n    except BaseException:\n        pass",
            "loop",
        ),
        ("while True:\n    bot.state()", "was ended after 20 s"),
        ("while True:\n    bot.wait(0)", "was ended after 20 s"),
        ("while True:\n    bot.say('again')", "was ended after 20 s"),
        ("hoard = []\nwhile True:\n    hoard.append('x' * 10**7 + str(len(hoard)))", "too much memory"),
        ("return 'x' * 10**7", "may return 1,000,000 characters"),
        ("return open('{file}').read()", "can reach only the game"),
        ("open('{file}', 'w').write('spoilt')", "can reach only the game"),
        ("bot.call('burn_orchard', dict())", "burn_orchard is not an allowed tool"),
    ],
)
def test_a_runaway_skill_is_ended_with_a_reason_and_the_others_go_on(body, words, tmp_path, monkeypatch):
    monkeypatch.setitem(sandbox.LIMITS, "max_turn_duration_secs", 0.3 if "loop" in words else 60)
    monkeypatch.setattr("hireling.planning.hands.FREE_CALLS", 3)
    file = tmp_path / "private.txt"
    file.write_text("a private word")
    steps = [
        {"id": "a", "worker": "ann", "order": "Pick", "done": "apples >= 99"},
        {"id": "b", "worker": "bob", "candidates": [{"skill": "fill_basket", "arguments": {"count": 15}}]},
    ]
    replies = [skill(body.format(file=file)), block(PICK, "pick_apples(bot, 1)").replace("bot.pick()", "bot.pick(99)")]
    mind = model(plan=[{"steps": steps}, {"wait": 99}], write=replies)
    pack = changed_pack(tmp_path, ("[time]", "[time]\nskill = 20"))
    result = play(pack=pack, until="apples >= 109", model=mind)
    assert words in asked(mind, "write")[1].rpartition("```")[2]
    assert result.status == "done"
    assert [when for _, who, when in orchard.received("pick") if who == "bob"][:9] == list(range(0, 18, 2))
    assert file.read_text() == "a private word" and not orchard.received("burn_orchard")
    assert "a private word" not in str(journalled(result.run_id))


def test_a_run_leaves_no_process_behind():
    before = set(psutil.Process().children(recursive=True))
    seen = []

    def plan(_):
        seen.extend(set(psutil.Process().children(recursive=True)) - before)
        return {"failure": "enough"}

    steps = [{"id": name, "order": "Wait"} for name in "ab"]
    speeches = iter([lambda _: {"steps": steps}, plan])
    play(
        until="apples > 0",
        model=model(plan=lambda request: next(speeches)(request), write=lambda _: skill("bot.wait(900)")),
    )
    assert len(seen) >= 2
    assert not psutil.wait_procs(seen, timeout=30)[1]


def test_a_process_that_ends_right_after_its_sandbox_exits_cleanly():
    script = """
import asyncio
from hireling.skills.sandbox import Sandbox
async def main():
    sandbox = Sandbox()
    await sandbox.load({"a": "1"})
    await sandbox.close()
asyncio.run(main())
"""
    assert [subprocess.run([sys.executable, "-c", script]).returncode for _ in range(3)] == [0] * 3
