"""With --listen, orders come from the game's chat."""

import pytest

from hireling import UsageError
from tests.support.orchard import game as orchard
from tests.support.runs import changed_pack, of_kind, play, running, until

pytestmark = pytest.mark.anyio


def write(text, speaker="Pat"):
    chat = orchard.world().chat
    chat.append({"id": len(chat), "speaker": speaker, "text": text})


async def hear(words):
    await until(lambda: any(words in text for _, text in orchard.world().said))
    return orchard.world().said.pop()[0]


async def test_the_crew_acknowledges_asks_back_and_reports_to_named_players_only():
    async with running(listen=True, speed=500) as run:
        write("buy a ladder", "Stranger")
        write("juggle for the king")
        await hear("gather")
        await run.stage.clock.sleep(300)  # far longer than a stall
        write("pick 3 apples")
        await hear("Done: gather 3 apple.")
    assert ["ann", "On it: gather 3 apple."] in orchard.world().said
    assert (orchard.world().apples, orchard.world().ladders) == (3, 0)


async def test_stop_needs_no_model_and_comes_before_the_next_action():
    async with running(listen=True, speed=100) as run:
        write("pick 900 apples")
        await until(orchard.received)
        write("STOP!")
        await hear("Stopped.")
        await run.stage.clock.sleep(10)
    (halt,) = of_kind(run.events, "control")
    assert [event.data["tool"] for event in of_kind(run.events, "action") if event.seq > halt.seq] == ["say"]


async def test_an_order_to_one_helper_replaces_only_that_helpers_work():
    async with running(listen=True, speed=100) as run:
        write("pick 900 apples")
        await until(orchard.received)
        write("Bob, buy a ladder")
        assert await hear("Done: equip") == "bob"
        write("ann stop")
        assert await hear("Stopped.") == "ann"
        so_far = len(orchard.received())
        await until(lambda: len(orchard.received()) > so_far + 3)
    assert orchard.received("buy")[0][1] == "bob"
    assert {who for _, who, _ in orchard.received()[so_far:]} == {"bob"}
    assert [event.data["status"] for event in of_kind(run.events, "finished")] == ["done"]


async def test_a_stop_also_reaches_an_order_that_has_not_been_read_yet():
    async with running(listen=True, speed=100) as run:
        for line in ("Bob, buy a ladder", "Ann, pick 2 apples", "Bob, stop"):
            write(line)
        await hear("Done: gather")
    assert [call[:2] for call in orchard.received()] == [["pick", "ann"]] * 2
    assert [event.data["status"] for event in of_kind(run.events, "finished")] == ["stopped", "done"]


def test_listening_to_everyone_is_refused(tmp_path):
    with pytest.raises(UsageError, match="--player"):
        play(pack=changed_pack(tmp_path, ('players = "Pat"', "")), listen=True)
