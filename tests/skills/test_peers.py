from hireling.errors import ModelError
from tests.skills.scripts import asked, model
from tests.support.orchard import game as orchard
from tests.support.runs import gather, journalled, play


def peers(scripts, **options):
    """Each peer says its lines in turn."""
    lines = {name: iter(script) for name, script in scripts.items()}
    mind = model(peer=lambda request: next(lines.get(request.worker, iter(())), ModelError(f"{request.worker} woke")))
    return play(agent="peers", model=mind, **options), mind


def say(to, text):
    return {"say": [{"to": to, "text": text}]}


def pick(count, **more):
    return {"task": {"text": f"Pick {count}", "call": f"fill_basket(bot, {count})", **more}}


def test_the_first_has_the_order_and_asks_for_help_and_the_rest_cost_nothing():
    scripts = {"ann": [say("bob", "Pick two") | pick(1), {}, pick(1)], "bob": [pick(2), say("ann", "I have two")]}
    result, mind = peers(scripts, goals=gather(4), workers=4)
    assert result.status == "done"
    assert [call[1:] for call in orchard.received()] == [["ann", 0], ["bob", 0], ["bob", 2], ["ann", 4]]
    assert "ann to bob: Pick two\nbob to ann: I have two" in asked(mind, "peer")[-1]
    assert [event.data["to"] for event in journalled(result.run_id, "said")] == ["bob", "ann"]
    assert len(journalled(result.run_id, "command")) == len(journalled(result.run_id, "response")) == 3


def test_a_word_ends_a_task_that_repeats():
    scripts = {"ann": [say("bob", "Go on") | pick(5), say("bob", "Enough"), {"failure": "ok"}]}
    result, mind = peers(scripts | {"bob": [pick(1, repeat=True), {}]}, until="ladders > 0")
    assert result.reason == "ok"
    assert "stopped after" in asked(mind, "peer")[-1] and len(asked(mind, "critic")) == 2


def test_only_the_first_ends_the_order_and_strangers_cannot_be_asked():
    scripts = {"ann": [say("bobby", "Hi"), say("bob", "Hi"), {"failure": "no"}], "bob": [{"failure": "bah"}, {}]}
    result, mind = peers(scripts, goals=gather(1))
    assert "Did you mean 'bob'?" in asked(mind, "peer")[1] and "Only ann can end" in asked(mind, "peer")[3]
    assert (result.status, result.reason) == ("failed", "no")


def test_silence_and_endless_talk_both_end_the_run():
    for scripts in ({"ann": [{}] * 9}, {"ann": [say("bob", "You")] * 9, "bob": [say("ann", "No, you")] * 9}):
        result, _ = peers(scripts, goals=gather(1))
        assert (result.status, result.reason) == ("failed", "nobody takes up the work")
