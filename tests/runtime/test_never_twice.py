"""An action whose outcome is unknown is not sent again until that is settled."""

from tests.support.orchard import game as orchard
from tests.support.runs import act, drive, journalled, play

QUICK = {"action_timeout": 0.2}


def test_the_intent_is_on_disk_before_the_game_hears_of_it():
    async def script(job):
        link, seen = job.game.link("ann"), []
        send = link.call

        async def spy(tool, *args):
            if tool == "buy":
                seen.extend(journalled(job.log.run_id, "action"))
            return await send(tool, *args)

        link.call = spy
        await act(job, "buy")
        return seen

    assert [event.data["tool"] for event in drive(script)] == ["buy"]


def test_a_tool_that_nothing_describes_is_never_resent_by_anyone():
    orchard.faults["donate"] = ["lost"]

    async def script(job):
        outcomes = [await act(job, "donate")]
        for worker in ("ann", "bob"):
            await job.clock.sleep(100)
            job.news()
            outcomes.append(await act(job, "donate", worker))
        return outcomes, await act(job, "pick")

    (first, *later), other = drive(script, **QUICK)
    assert first.status == "unknown"
    assert [outcome.guard for outcome in later] == ["unknown", "unknown"]
    assert other.ok
    assert len(orchard.received("donate")) == 1


def test_a_repeatable_action_may_be_sent_again():
    orchard.faults["pick"] = ["dropped"]

    async def script(job):
        return [(await act(job, "pick")).status for _ in range(2)]

    assert drive(script, **QUICK) == ["unknown", "confirmed"]


def test_the_state_settles_a_lost_reply():
    orchard.faults["buy"] = ["lost"]
    result = play(goals="equip", **QUICK)
    assert (result.status, result.unknown, orchard.world().ladders) == ("done", 1, 1)


def test_a_request_that_never_arrived_is_sent_again_once_that_is_known():
    orchard.faults["buy"] = ["dropped"]
    result = play(goals="equip", **QUICK)
    assert (result.status, result.actions) == ("done", 2)
    assert orchard.received()[0][2] >= 10


def test_the_agent_must_hear_of_a_late_verdict_before_it_buys_another():
    orchard.faults["buy"] = ["lost"]

    async def script(job):
        await job.observer.observe()
        orchard.world().blind = True
        unknown = await act(job, "buy")
        orchard.world().blind = False
        await job.clock.sleep(5)
        untold = await act(job, "buy")
        return unknown, untold, job.news(), await act(job, "buy")

    unknown, untold, news, told = drive(script, **QUICK)
    assert (unknown.status, untold.guard, told.status) == ("unknown", "unknown", "confirmed")
    assert news == ["ann's earlier buy() did take effect"]
    assert orchard.world().ladders == 2


def test_a_person_can_settle_it():
    orchard.faults["donate"] = ["dropped"]

    async def script(job):
        job.gate.ledger.settle((await act(job, "donate")).action, happened=False)
        return job.news(), await act(job, "donate")

    news, again = drive(script, **QUICK)
    assert "did not take effect" in news[0]
    assert again.ok
    assert journalled("last", "outcome")[1].data["settled_by"] == "person"
