import itertools

import hireling
from tests.skills.scripts import PICK, asked, block, kept, model, one_task, skill, stock
from tests.support.orchard import game as orchard
from tests.support.runs import gather, journalled, play


def voyage(tasks, **options):
    mind = model(task=tasks, write=options.pop("write", []))
    return play(agent="voyager", model=mind, **options), mind


def picking(count, **more):
    return {"task": {"text": f"Pick {count}", "call": f"fill_basket(bot, {count})", **more}}


def test_each_next_task_is_picked_from_the_results_so_far():
    result, mind = voyage([picking(1) | {"later": ["Pick the rest"]}, picking(2)], goals=gather(3))
    assert result.status == "done"
    assert "Task done: Pick 1 [fill_basket(bot, count=1)] Returned 1" in asked(mind, "task")[1]
    assert "Pick the rest" in asked(mind, "task")[1] and "discover" not in asked(mind, "task")[1]


def test_helpers_work_at_the_same_time_and_their_skills_are_kept():
    share = skill("for name in bot.idle_helpers():\n    bot.set_helper(name, 'pick_apples', {'count': 2})")
    result, _ = one_task([share.replace("def work", f"{PICK}\ndef work")], done="apples >= 6", workers=4)
    assert sorted(call[1:] for call in orchard.received()) == [
        [who, t] for who in ("bob", "cat", "dan") for t in (0, 2)
    ]
    assert list(kept()) == ["pick_apples", "work"]
    assert [event.data["status"] for event in journalled(result.run_id, "response")] == ["done"] * 4


def test_a_helpers_failure_fails_the_skill_and_calls_the_others_off():
    stock('def trip(bot: Bot):\n    """Fall over."""\n    bot.wait(3)\n    raise RuntimeError("fell over")')
    share = skill("bot.set_helper('bob', 'trip', {})\nbot.set_helper('cat', 'fill_basket', {'count': 50})")
    result, mind = one_task([share, skill("bot.wait(60)\nbot.buy()")], done="ladders > 0", workers=3)
    assert "bob failed at trip(): fell over" in asked(mind, "write")[1]
    assert orchard.world().apples == 2
    statuses = {event.worker: event.data["status"] for event in journalled(result.run_id, "response")}
    assert statuses == {"ann": "done", "bob": "failed", "cat": "cancelled"}


def test_a_helper_has_one_skill_at_a_time_and_cannot_set_others():
    stock('def boss(bot: Bot):\n    """Pass it on."""\n    bot.set_helper("cat", "fill_basket", {"count": 1})')
    twice = skill("bot.set_helper('bob', 'fill_basket', {'count': 1})\n" * 2)
    replies = [
        twice,
        skill("bot.set_helper('bob', 'boss', {})"),
        skill("bot.set_helper('bo', 'boss', {})"),
        skill("pass"),
    ]
    _, mind = one_task(replies, workers=3)
    last = asked(mind, "write")[3]
    assert all(words in last for words in ("bob is busy", "cannot be used here", "Did you mean 'bob'?"))


def test_the_avatar_summons_a_helper_and_sets_it_to_work():
    stock('def look(bot: Bot):\n    """Speak."""\n    bot.say("here")', "workshop")
    code = skill("bot.set_helper(bot.summon()['id'], 'look', {})")
    mind = model(task=[{"task": {"text": "Summon"}}], write=[code])
    result = hireling.play("workshop", until="replies", agent="voyager", scenario="alone", model=mind)
    assert result.state["replies"][0]["speaker"] == result.state["helpers"][0]["name"]


def test_the_curriculum_drops_a_task_that_keeps_failing():
    hard = {"task": {"text": "Grow wings", "done": "coins > 999"}}
    result, mind = voyage([hard, hard, hard, picking(1), {"finished": "all"}], write=lambda _: skill("pass"))
    assert "discover" in asked(mind, "task")[0]
    assert "has been dropped" in asked(mind, "task")[3]
    assert asked(mind, "task")[4].count("Task failed: Grow wings") == 2
    assert (result.status, len(asked(mind, "write")), orchard.world().apples) == ("claimed", 8, 1)


def test_failure_after_failure_ends_the_run_with_its_cause():
    numbers = itertools.count()
    result, _ = voyage(lambda _: {"task": {"text": f"Try {next(numbers)}"}}, write=lambda _: "no idea at all")
    assert result.status == "failed" and "5 tasks in a row failed" in result.reason


def test_tasks_that_pass_but_bring_the_goal_no_nearer_end_the_run():
    result, _ = voyage(lambda _: picking(0), goals=gather(1))
    assert result.status == "failed" and "no progress in 25 tasks" in result.reason


def test_a_task_that_proves_nothing_goes_back():
    bad = [picking(1, done="apples >= 0"), picking(1, done="aples > 0")]
    worse = [{"finished": "surely"}, {"task": {"text": "Pick", "call": "fil_basket(bot, 1)"}}]
    result, mind = voyage([*bad, picking(1), *worse, picking(1)], goals=gather(2))
    faults = asked(mind, "task")[2] + asked(mind, "task")[5]
    assert all(words in faults for words in ("holds already", "mean 'apples'", "not finished", "mean 'fill_basket'"))
    assert result.status == "done"


def test_a_task_that_repeats_costs_no_more_calls():
    result, mind = voyage([picking(1, repeat=True)], goals=gather(12))
    assert result.status == "done" and [request.purpose for request in mind.requests] == ["task", "critic"]


def test_a_repeating_task_that_leads_nowhere_is_ended():
    result, mind = voyage([picking(0, repeat=True), {"failure": "stuck"}], goals=gather(1))
    assert "has made no progress for 60 s" in asked(mind, "task")[1] and result.reason == "stuck"


def test_a_resumed_run_remembers_its_tasks():
    first, _ = voyage([picking(1, done="apples >= 1"), picking(9)], goals=gather(3), max_calls=1)
    mind = model(task=[picking(2)])
    assert first.status == "limit"
    assert hireling.resume(first.run_id, model=mind, max_calls=9).status == "done"
    assert "Task done: Pick 1" in asked(mind, "task")[0]


def test_a_replay_repeats_a_run_and_says_where_another_departs():
    tasks = [{"task": {"text": "Pick 3 apples"}}, {"finished": "picked"}]
    first, _ = voyage(tasks, write=[block(PICK, "pick_apples(bot, 3)")])
    again = play(agent="voyager", model=f"replay:{first.run_id}")
    assert (again.status, again.state, again.model_calls) == (first.status, first.state, first.model_calls)
    assert not journalled(again.run_id, "note")
    other = play(agent="voyager", model=f"replay:{first.run_id}", workers=3)
    assert "departs from the recording at call 1 (task)" in journalled(other.run_id, "note")[0].data["text"]
