import pytest

from hireling.models import Reply
from tests.skills.scripts import NO, PICK, YES, asked, block, kept, model, one_task, skill, stock, verdicts
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack, gather, journalled, play

GOOD = block(PICK, "pick_apples(bot, 3)")


def test_a_skill_is_written_reviewed_run_and_kept():
    result, mind = one_task([GOOD])
    assert [request.purpose for request in mind.requests] == ["task", "write", "review", "task"]
    assert (result.status, result.decided_by["model"], result.planned_by) == ("claimed", 3, ["model"])
    entry = kept()["pick_apples"]
    assert (entry.description, entry.successes, entry.origin) == ("Pick some apples.", 1, result.run_id)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (skill("bot.pick()\nif:"), "is not Python"),
        (skill("bot.pick()\nbot.pik()"), "no attribute `pik`"),
        (skill("bot.pick()\nbot.pick(count='two')"), "Expected `int`"),
        (skill("bot.pick()\nbot.burn_orchard()"), "no attribute `burn_orchard`"),
        (skill("bot.pick()\nbot.pik()").replace("bot: Bot", "bot"), "no attribute `pik`"),
        (skill("any(bot.pick() for _ in range(3))"), "Write a for loop"),
        (skill("any(fill_basket(bot, 1) for _ in range(3))"), "Write a for loop"),
        (skill("bot.pick()\nsorted([1, 2], key=lambda _: bot.state()['apples'])"), "from key="),
        (skill("bot.pick()\nnext(n for n in [1])"), "next() cannot take it"),
        (skill("bot.pick()\n[*row for row in [[1], [2]]]"), "unpacking in a list comprehension"),
        (skill("bot.pick()\nyield 1"), "yield"),
        (skill("bot.pick()\nimport heapq"), "not possible in the sandbox"),
        (skill("bot.pick()\nshare_out([], {}, {})"), "`share_out` used when not defined"),
        (skill("bot.pick()", "pick_3_apples"), "not general"),
        (skill("bot.pick()", "fill_basket"), "playbook already has"),
        (block(PICK, "pick_apples(bot, '3')"), "Expected `int`"),
        (block(PICK, "pick_apples(bot)"), "needs a value for 'count'"),
        (block(PICK, "pick_apples(bot, 1 + len('ab'))"), "plain values"),
        (block(PICK + "bot.pick()", "pick_apples(bot, 3)"), "outside a function"),
        (block(PICK, ""), "End the code with one call"),
        (Reply(GOOD, cut_off=True), "cut off"),
    ],
)
def test_unfit_code_never_runs_and_its_writer_hears_why(reply, words):
    result, mind = one_task([reply, GOOD])
    assert words in asked(mind, "write")[1].partition("Attempt 1 was rejected")[2]
    assert verdicts(result) == ["rejected", "accepted", "kept"]
    assert len(orchard.received()) == 3
    assert len(asked(mind, "review")) == 1


def test_the_reviewer_can_refuse_four_times_at_most():
    result, mind = one_task([GOOD] * 9, scripts={"review": [NO] * 9})
    assert len(asked(mind, "write")) == 4
    assert "The reviewer says: not like that" in journalled(result.run_id, "response")[0].data["text"]
    assert not orchard.received() and not kept()


def test_errors_and_the_games_messages_feed_the_next_attempt():
    greedy = skill(
        "for _ in range(4):\n    try:\n        bot.buy()\n    except RuntimeError:\n        print('oh')\n[][1]"
    )
    result, mind = one_task([greedy, GOOD])
    second = asked(mind, "write")[1]
    for words in ("too few coins]\noh", "IndexError", "at `[][1]`", '"coins":100'):
        assert words in second.rpartition("```")[2]
    assert verdicts(result) == ["accepted", "failed", "accepted", "kept"]
    assert list(kept()) == ["pick_apples"]


def test_the_done_condition_decides_whatever_a_critic_would_say():
    _, mind = one_task([skill("return 'all picked'"), GOOD])
    assert "`apples >= 3` is false" in asked(mind, "write")[1]
    assert not asked(mind, "critic") and list(kept()) == ["pick_apples"]


def test_without_a_condition_the_critic_compares_the_states():
    _, mind = one_task([skill("bot.pick()"), GOOD], done=None, scripts={"critic": [NO, YES]})
    before, after = asked(mind, "critic")[0].split("Before:")[1].split("After:")
    assert '"apples":0' in before and '"apples":1' in after and "coins" not in after
    assert "The critic says: not like that" in asked(mind, "write")[1]
    assert list(kept()) == ["pick_apples"]


@pytest.mark.parametrize(("done", "expected"), [("apples >= 3", True), (None, True), ("ladders > 0", False)])
def test_a_skill_that_is_cut_short_by_the_goal_is_kept_if_its_task_is_done(done, expected):
    result, _ = one_task([GOOD], done=done, goals=gather(3))
    assert result.status == "done"
    assert bool(kept()) == expected


def test_the_same_task_again_needs_no_writer():
    one_task([GOOD])
    result, mind = one_task([], "pick 3 apples.")
    assert verdicts(result) == ["reused", "passed"]
    assert [request.purpose for request in mind.requests] == ["task", "task"]
    assert kept()["pick_apples"].successes == 2


def test_a_call_with_arguments_that_the_task_does_not_name_is_not_repeated_blindly():
    one_task([GOOD], "Fill the basket")
    _, mind = one_task(["pick_apples(bot, count=3)"], "Fill the basket")
    assert "for _ in range(count)" in asked(mind, "write")[0]
    assert not asked(mind, "review")


def test_skills_call_skills_and_keep_their_own_helpers():
    for name, number in (("one", 1), ("two", 2)):
        stock(f'def _n():\n    return {number}\ndef {name}(bot: Bot):\n    """Pick."""\n    fill_basket(bot, _n())')
    one_task([skill("one(bot)\ntwo(bot)")])
    assert orchard.world().apples == 3 and "work" in kept()


def test_a_new_version_must_suit_the_callers_of_the_old():
    stock(PICK + 'def harvest(bot: Bot):\n    """Pick all."""\n    pick_apples(bot, 9)')
    wider = block(PICK.replace("count: int", "count: int, slowly: bool = False"), "pick_apples(bot, 3)")
    _, mind = one_task([skill("bot.pick(3)", "pick_apples"), wider])
    assert "harvest calls pick_apples" in asked(mind, "write")[1]
    assert kept()["pick_apples"].version == 2


def test_a_skill_that_keeps_failing_is_retired():
    stock('def rotten(bot: Bot):\n    """Pick apples."""\n    raise RuntimeError("no")')
    _, mind = one_task(["rotten(bot)"] * 4)
    assert kept()["rotten"].retired and kept()["rotten"].failures == 3
    assert ["- rotten(" in text for text in asked(mind, "write")] == [True, True, True, False]


def test_no_examples_and_no_review():
    _, mind = one_task([GOOD], library="a")
    assert 'bot.memory["picked"]' in asked(mind, "write")[0]
    _, mind = one_task([GOOD], library="b", no_examples=True, no_review=True)
    assert 'bot.memory["picked"]' not in asked(mind, "write")[0] and "fill_basket" in asked(mind, "write")[0]
    assert not asked(mind, "review") and kept(name="b") and not kept()


def test_with_the_whole_playbook_hidden_none_of_it_is_seen_or_called():
    stock('def lean(bot: Bot):\n    """Pick apples."""\n    fill_basket(bot, 3)')
    by_name = skill("bot.set_helper('bob', 'fill_' + 'basket', {'count': 3})")
    by_text = skill("eval('fill_' + 'basket(bot, 3)')")
    result, mind = one_task([by_name, by_text, "lean(bot)", skill("fill_basket(bot, 3)")], no_playbook="all")
    assert verdicts(result) == ["accepted", "failed", "accepted", "failed", "rejected", "rejected"]
    assert not orchard.received()
    first = asked(mind, "task")[0] + asked(mind, "write")[0]
    assert "fill_basket" not in first and "lean(" not in first


def test_a_skill_that_needs_a_denied_tool_is_not_offered():
    stock(PICK)
    _, mind = one_task([skill("bot.buy()")], done="ladders > 0", deny="pick", no_playbook="all")
    assert "pick_apples" not in asked(mind, "write")[0]


def test_a_crew_writes_a_skill_for_an_order_and_later_plans_name_it():
    mind = model(plan=[{"steps": [{"id": "a", "order": "Pick 3 apples", "done": "apples >= 3"}]}], write=[GOOD])
    assert play(goals=gather(3), model=mind, no_playbook=True).status == "done"
    mind = model(plan=[{"steps": [{"id": "a", "candidates": [{"skill": "pick_apples", "arguments": {"count": 2}}]}]}])
    result = play(goals=gather(2), model=mind, no_playbook=True)
    assert (result.status, result.model_calls, result.decided_by["model"]) == ("done", 1, 2)
    assert "- pick_apples(bot: Bot, count: int)" in asked(mind, "plan")[0]


def test_a_later_attempt_repeats_a_lost_action_only_once_it_is_settled_and_the_writer_has_heard(tmp_path, monkeypatch):
    monkeypatch.setitem(orchard.faults, "buy", ["lost"])
    pack = changed_pack(tmp_path, ('kind = "purchase"', 'kind = "purchase"\ntimeout = 0.5'))
    attempts = iter([(True, "bot.buy()"), (True, "bot.buy()"), (False, "bot.wait(1)\nbot.buy()"), (False, "bot.buy()")])

    def write(_):
        orchard.world().blind, body = next(attempts)
        bought.append(len(orchard.received("buy")))
        return skill(body)

    bought = []
    _, mind = one_task(write, done="ladders >= 2", pack=pack)
    assert ["Settled: " in text for text in asked(mind, "write")] == [False, False, False, True]
    assert bought == [0, 1, 1, 1] and len(orchard.received("buy")) == 2


def test_a_failed_skill_keeps_its_memory_and_says_who_called_whom():
    stock('LIMIT = 2\ndef inner(bot: Bot, n: int = LIMIT):\n    """Fail."""\n    bot.memory["n"] = n\n    return {}[n]')
    _, mind = one_task([skill("inner(bot)"), skill("bot.pick(bot.memory['n'] + 1)")])
    assert "(in inner, at `return {}[n]`; called by work, at `inner(bot)`)" in asked(mind, "write")[1]
    assert orchard.world().apples == 3


def test_no_secret_enters_the_library(monkeypatch):
    monkeypatch.setenv("ORCHARD_TOKEN", "open-sesame")
    result, _ = one_task([skill("bot.say('open-sesame')\nbot.pick(3)")])
    assert verdicts(result) == ["accepted", "passed"] and not kept()


@pytest.mark.parametrize(("done", "apples", "status"), [("apples >= 3", 3, "done"), (None, 2, "interrupted")])
def test_a_skill_that_a_reflex_breaks_off_starts_again_only_if_it_has_a_condition(done, apples, status, tmp_path):
    pack = changed_pack(tmp_path, ('when = "stings > 0"', 'when = "stings > 0"\ninterrupts = true'))
    result, mind = one_task(
        [skill("bot.pick()\nbot.pick()\nbot.poke_hive()\nbot.pick()")], done=done, pack=pack, workers=1
    )
    assert (orchard.world().apples, journalled(result.run_id, "response")[0].data["status"]) == (apples, status)
    assert bool(kept()) == ("starts again" in asked(mind, "write")[0]) == bool(done)
