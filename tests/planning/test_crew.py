"""The manager, its board and the worker loop, on plans that a scripted planner gives."""

from collections import Counter

import pytest

import hireling
from hireling.models import ScriptedModel
from hireling.planning.steps import Task
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack, gather, journalled, play

FINISHED = {"finished": "that is all"}
PICK, BUY = {"tool": "pick"}, {"tool": "buy"}


def step(name, *candidates, **more):
    return {"id": name, "candidates": list(candidates or [PICK]), **more}


def follow(*plans, latency=0, **options):
    replies = iter(plans)
    model = ScriptedModel(lambda _: next(replies, FINISHED), latency=latency)
    return play("juggle for the king", planner=model, **options), model


def times(tool="pick"):
    return [moment for *_, moment in orchard.received(tool)]


def test_workers_act_at_the_same_time():
    assert play(goals=gather(8), workers=4).game_seconds * 4 < play(goals=gather(8), workers=1).game_seconds * 1.1


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {}, [0, 0]),
        ({}, {"after": ["a"]}, [0, 2]),
        ({"uses": ["tree"]}, {"uses": ["tree"]}, [0, 2]),
        ({"needs": {"coins": 60}}, {"needs": {"coins": 60}}, [0, 2]),
        ({"needs": {"coins": 60}}, {"needs": {"coins": 40}}, [0, 0]),
        ({"worker": "bob"}, {"worker": "bob"}, [0, 2]),
        ({}, {"when": "time >= 7"}, [0, 7]),
    ],
)
def test_a_step_waits_for_what_it_needs(first, second, expected):
    follow({"steps": [step("a", **first), step("b", **second)]}, {"keep": True})
    assert times() == expected


def test_a_step_in_hand_is_not_handed_out_again():
    long = step("long", {"skill": "fill_basket", "arguments": {"count": 5}})
    follow({"steps": [long, step("short")]}, {"steps": [long]})
    assert Counter(event.data["step"] for event in journalled("last", "command")) == {"long": 1, "short": 1}


def test_a_step_that_ends_while_the_planner_thinks_is_not_done_again():
    slow = step("slow", {"skill": "fill_basket", "arguments": {"count": 2}})
    follow({"steps": [slow, step("quick")]}, {"steps": [slow]}, latency=10)
    assert len(times()) == 3


@pytest.mark.parametrize("options", [{}, {"max_turns": 3}], ids=["to the end", "cut short"])
def test_every_command_gets_one_response_even_from_a_worker_that_crashes(monkeypatch, options):
    take_turn, crashes = Task._take_turn, [ZeroDivisionError()]

    async def flaky(self, step):
        if crashes:
            raise crashes.pop()
        return await take_turn(self, step)

    monkeypatch.setattr(Task, "_take_turn", flaky)
    play(goals=gather(6), **options)
    responses = journalled("last", "response")
    assert sorted(event.data["command"] for event in responses) == [e.seq for e in journalled("last", "command")]
    assert "crashed" in responses[0].data["text"]


def test_a_failure_drops_the_steps_after_it_and_reaches_the_planner():
    buys = [step(f"buy{n}", BUY, after=[f"buy{n - 1}"] if n else []) for n in range(4)]
    _, model = follow({"steps": [*buys, step("then", after=["buy3"])]})
    assert "too few coins" in model.requests[1].messages[-1].text
    assert times() == []


def test_a_once_only_candidate_is_not_repeated_to_reach_its_condition():
    follow({"steps": [step("a", BUY, done="ladders >= 2")]})
    assert orchard.world().ladders == 1
    assert journalled("last", "response")[0].data["status"] == "failed"


def test_the_same_failure_again_and_again_ends_the_run_with_its_cause(tmp_path):
    pack = changed_pack(tmp_path, ('"ladders > start.ladders"', '"ladders > 5"\nprogress = "ladders"'))
    result = play(pack=pack, goals="equip")
    assert result.status == "failed"
    assert "too few coins" in result.reason


def test_a_goals_once_only_action_is_not_done_again_without_progress(tmp_path):
    result = play(pack=changed_pack(tmp_path, ("ladders > start.ladders", "ladders > 5")), goals="equip")
    assert (result.status, orchard.world().ladders) == ("failed", 1)


def test_nor_is_it_done_again_after_a_resume(tmp_path):
    both = '[{ tool = "buy" }, { tool = "pick", repeat = true }]'
    pack = changed_pack(tmp_path, ('[{ tool = "buy" }]', both), ("ladders > start.ladders", "apples >= 5"))
    play(pack=pack, goals="equip", max_turns=3)
    assert (hireling.resume("last", max_turns=9).status, orchard.world().ladders) == ("done", 1)


def test_an_action_that_takes_no_time_and_gets_nowhere_is_a_stall(tmp_path):
    idle = ('[{ tool = "buy" }]', '[{ tool = "donate", repeat = true }]\nstall = 1')
    assert "no progress" in play(pack=changed_pack(tmp_path, idle), goals="equip").reason


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (step("a", {"tool": "burn_orchard"}), "not an allowed tool"),
        (step("a", {"skill": "fill_basket"}), "needs a value for 'count'"),
        (step("a", {"tool": "buy", "repeat": True}), "cannot have repeat"),
        (step("a", done="aples > 1"), "Did you mean 'apples'?"),
        (step("a", worker="zed"), "no worker 'zed'"),
        (step("a", after=["a"]), "wait for each other"),
    ],
)
def test_a_faulty_plan_goes_back_to_the_planner_unused(bad, words):
    _, model = follow({"steps": [step("fine"), bad]})
    assert words in model.requests[1].messages[-1].text
    assert orchard.received() == []


@pytest.mark.parametrize("forever", [{**PICK, "repeat": True}, {"skill": "fill_basket", "arguments": {"count": 99}}])
def test_nobody_acts_on_an_expired_plan(forever):
    follow({"steps": [step("a", forever)], "lasts": 10}, {"keep": True, "lasts": 10}, latency=30, always_review=True)
    assert times() == [30, 32, 34, 36, 38, 66, 68, 70, 72, 74]


def test_reflexes_come_first_inside_a_skill_and_while_the_planner_thinks(tmp_path):
    pack = changed_pack(
        tmp_path, playbook="def blunder(bot):\n    bot.poke_hive()\n    bot.pick()\n    bot.poke_hive()"
    )
    follow({"steps": [step("a", {"skill": "blunder"})]}, pack=pack, workers=1, latency=30)
    assert [call[0] for call in orchard.received()] == ["poke_hive", "soothe", "pick", "poke_hive", "soothe"]
    assert times("soothe") == [32, 38]


def test_memory_outlives_a_skill_and_conditions_read_it():
    one = {"skill": "fill_basket", "arguments": {"count": 1}, "repeat": True}
    follow({"steps": [step("a", one, done="memory.picked >= 3")]})
    assert len(times()) == 3


def test_one_seed_gives_the_same_journal():
    def story():
        play(goals=gather(12), workers=4, seed=3)
        return [(event.time, event.kind, event.worker) for event in journalled("last")]

    assert story() == story()
