"""Ways to run an agent, or a few lines that stand in for one, on the orchard."""

import asyncio
import shutil
from contextlib import asynccontextmanager

import hireling
from hireling.runtime.decisions import Decision
from hireling.runtime.journal import Journal
from hireling.runtime.shift import Ending
from tests.support.orchard import game as orchard


def gather(count):
    return f"gather fruit=apple count={count}"


def play(order=None, pack=orchard.PACK, **options):
    return hireling.play(pack, order, **{"model": "none", **options})


def drive(script, **options):
    """Run `script(job)` as the agent, and return what it returns. A failed assertion in it fails the test."""
    returned = []

    async def agent(job):
        returned.append(await script(job))
        return Ending("claimed", "the script ended")

    result = play(agent=agent, **options)
    assert result.status == "claimed", result.reason
    return returned[0]


def decision(job, tool, worker="ann", basis=None, **arguments):
    return Decision(worker, tool, arguments, "model", basis or job.basis(worker))


async def act(job, tool, worker="ann", basis=None, **arguments):
    await job.observer.observe()
    return await job.gate.act(decision(job, tool, worker, basis, **arguments))


@asynccontextmanager
async def running(pack=orchard.PACK, **options):
    """A run in the background. `run.task` gives its result, and `run.events` all that it has journalled."""
    run = hireling.Run(hireling.Options.of(game=pack, **{"model": "none", **options}))
    run.events = []
    run.listeners.append(run.events.append)
    run.task = asyncio.create_task(run.play())
    try:
        await until(lambda: run.opened.is_set() or (run.task.done() and run.task.result()))
        yield run
    finally:
        run.stop()
        await run.task


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.002)


def of_kind(events, *kinds):
    return [event for event in events if event.kind in kinds]


def journalled(run, *kinds):
    with Journal.open() as journal:
        return list(journal.events(journal.find(run).run_id, kinds))


def changed_pack(folder, *replacements, playbook=""):
    """A copy of the orchard's pack, with text replaced in its pack.toml and added to its playbook."""
    pack = shutil.copytree(orchard.PACK, folder / "orchard", ignore=shutil.ignore_patterns("__pycache__"))
    text = (pack / "pack.toml").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (pack / "pack.toml").write_text(text)
    (pack / "playbook" / "more.py").write_text(playbook)
    return pack
