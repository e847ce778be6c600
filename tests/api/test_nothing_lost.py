"""A run survives a kill, a limit, a dead game and a journal in trouble; secrets never enter the journal."""

import shlex
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import psutil
import pytest

import hireling
from hireling.cli import main
from hireling.errors import GameError, JournalError, UsageError
from hireling.runtime import store
from hireling.runtime.journal import Journal
from hireling.runtime.shift import Ending
from tests.support.orchard import game as orchard
from tests.support.runs import act, changed_pack, drive, gather, journalled, play

HIRELING = [sys.executable, "-m", "hireling"]
SERVED = f"stdio:{shlex.join([*HIRELING, 'game', str(orchard.PACK), '--host-tools'])}"


@pytest.fixture(autouse=True)
def importable(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))


def script(code):
    return f"stdio:{shlex.join([sys.executable, '-c', code])}"


@contextmanager
def playing(*words):
    """A run in another process, once it is well under way."""
    with subprocess.Popen([*HIRELING, "play", str(orchard.PACK), *words], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("5 of" in line for line in process.stdout)
            yield process
        finally:
            process.kill()


def test_a_killed_run_resumes_with_its_world_and_leaves_no_process():
    with playing("--goal", gather(60), "--connect", SERVED) as process:
        children = psutil.Process(process.pid).children(recursive=True)
        with pytest.raises(UsageError, match="going on in another process"):
            hireling.resume("last")
    assert len(children) >= 2  # the game and the sandbox
    while any(child.is_running() and child.status() != "zombie" for child in children):
        time.sleep(0.05)
    with Journal.open() as journal:
        assert journal.find("last").status == "interrupted"
    result = hireling.resume("last", speed="max")
    assert (result.status, result.start["apples"], result.state["apples"]) == ("done", 0, 60)
    assert result.actions == len(journalled("last", "action")) == 60


def test_the_stop_command_ends_a_run_in_another_process(capsys):
    with playing("--goal", gather(900)) as process:
        assert main(["stop", "last"]) == 0
        assert process.wait() == 1
    assert "is stopped" in capsys.readouterr().out


def test_a_stop_that_comes_while_the_world_is_restored_is_heeded(monkeypatch):
    play(goals=gather(9), max_turns=4)
    restore = orchard.World.restore

    def slowly(snapshot):
        with Journal.open() as journal:
            assert journal.find("last").status == "running"
            journal.request(journal.find("last").run_id, "stop")
        return restore(snapshot)

    monkeypatch.setattr(orchard.World, "restore", slowly)
    result = hireling.resume("last", max_turns=20)
    assert (result.status, result.actions) == ("stopped", 4)


def test_workers_who_were_busy_stay_busy_and_none_is_invented(tmp_path):
    pack = changed_pack(tmp_path, ("takes = 2", "takes = 60"), ('lead = "ann"', ""), ("stall = 60", ""))

    async def hasty(job):
        job.shift.spawn(act(job, "poke_hive", "ann"))
        job.shift.spawn(act(job, "pick", "bob"))
        await job.clock.sleep(1)
        return Ending("failed", "called away")

    play(pack=pack, goals=gather(2), agent=hasty)
    assert hireling.resume("last", agent="crew").status == "done"
    assert min(time for _, _, time in orchard.received()[2:]) == 60
    assert {who for _, who, _ in orchard.received()} == {"ann", "bob"}


def test_a_world_that_is_gone_is_not_resumed_as_a_new_one(tmp_path):
    play(pack=changed_pack(tmp_path, ('save = "save"', "")), goals=gather(9), max_turns=2, connect=SERVED)
    with pytest.raises(UsageError, match="world ended with its run"):
        hireling.resume("last", max_turns=20)


def test_a_restored_world_has_had_its_halts(tmp_path):
    pack = changed_pack(tmp_path, ('load = "load"', 'load = "load"\non_stop = "donate"'))
    play(pack=pack, goals=gather(9), max_turns=4)
    before = orchard.received()
    hireling.resume("last", max_turns=20)
    assert before[-1][0] == "donate"
    assert orchard.received()[: len(before)] == before


def test_a_run_at_its_limit_goes_on_with_a_higher_one():
    assert play(goals=gather(9), max_turns=4).status == "limit"
    result = hireling.resume("last", max_turns=20)
    assert (result.status, result.actions, orchard.world().apples) == ("done", 9, 9)
    with pytest.raises(UsageError, match="nothing to resume"):
        hireling.resume("last")


def test_an_unknown_outcome_outlives_the_run_until_a_person_settles_it(tmp_path, capsys):
    pack = changed_pack(
        tmp_path, ('save = "save"', ""), ('reset = "reset"', 'reset = { tool = "look", keep = "coins" }')
    )
    orchard.faults["donate"] = ["lost"]
    outcomes = []

    async def donor(job):
        job.news()
        outcomes.append(await act(job, "donate"))
        return Ending("failed", "that is enough")

    play(pack=pack, agent=donor, action_timeout=0.2)
    hireling.resume("last", agent=donor)
    main(["show", "last"])
    assert f"action {outcomes[0].action}, donate(), is unknown" in capsys.readouterr().out
    assert main(["settle", "last", str(outcomes[0].action), "happened"]) == 0
    hireling.resume("last", agent=donor)
    assert [outcome.status for outcome in outcomes] == ["unknown", "refused", "confirmed"]


def test_a_game_that_dies_fails_the_run_which_then_resumes():
    async def assassin(job):
        await act(job, "pick", count=4)
        for child in psutil.Process().children():
            if "--host-tools" in child.cmdline():
                child.kill()
        while True:
            await act(job, "soothe")

    result = play(goals=gather(6), agent=assassin, connect=SERVED)
    assert (result.status, result.outage) == ("failed", "game")
    assert "The game has died" in result.reason
    assert hireling.resume("last", agent="crew").state["apples"] == 6


def test_a_game_that_is_not_there_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(GameError, match=r"Cannot reach the game at .*\[hidden\]"):
            play("x", connect=f"http://127.0.0.1:{closed.getsockname()[1]}/mcp?token=sesame123")
    with pytest.raises(GameError, match=r"did not start.*no such world"):
        play("x", connect=script("raise SystemExit('no such world')"))


def test_a_game_that_never_answers_is_given_up(tmp_path):
    pack = changed_pack(tmp_path, ("[connection]", "[connection]\ntimeout = 0.3\npatience = 0"))
    with pytest.raises(GameError, match="did not answer in time"):
        play("x", pack=pack, connect=script("import sys; sys.stdin.read()"))


def test_nothing_is_sent_once_the_disk_is_full():
    async def chatterbox(job):
        job.log.flush()
        pages = job.log.journal.store.query("PRAGMA page_count")[0][0]
        job.log.journal.store.query(f"PRAGMA max_page_count = {pages + 10}")
        while True:
            await act(job, "say", text="la" * 2000)

    result = play(agent=chatterbox)
    assert (result.status, result.outage) == ("failed", "journal")
    assert "the disk is full" in result.reason
    assert len(orchard.world().said) == len(journalled("last", "action")) > 0


@pytest.mark.parametrize("trouble", ["locked", "damaged", "upgrade"])
def test_a_journal_in_trouble_is_named_and_left_as_it_is(home, monkeypatch, trouble):
    play(goals=gather(1))
    path = home / "journal.sqlite"
    monkeypatch.setattr(store, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        if trouble == "damaged":
            path.write_bytes(b"not a database" * 100 + path.read_bytes()[1400:])
        else:
            other.execute("BEGIN EXCLUSIVE" if trouble == "locked" else "PRAGMA user_version = 99")
        before = path.stat()
        with pytest.raises(JournalError, match=trouble):
            play(goals=gather(1))
        assert (path.stat().st_size, path.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)


def test_keys_and_tokens_never_enter_the_journal(home, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-open-sesame")
    drive(lambda job: act(job, "say", text="sk-open-sesame, hunter2222"), headers="Authorization: Bearer hunter2222")
    stored = b"".join(path.read_bytes() for path in home.glob("journal*"))
    assert b"[hidden], [hidden]" in stored
    assert b"sesame" not in stored
    assert b"hunter2222" not in stored


def test_nothing_is_contacted_but_the_game():
    watch = "sys.addaudithook(lambda event, args: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(9))"
    code = f"import os, sys, hireling; {watch}; print(hireling.play(sys.argv[1], 'pick 2 apples').status)"
    assert subprocess.check_output([sys.executable, "-c", code, orchard.PACK], text=True) == "done\n"
