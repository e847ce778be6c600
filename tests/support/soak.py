"""Keeps the two-speed agent at work through a faulty proxy, kills and stops it, and audits it against the game.

The game, the agent and this are three processes. This one reads the game directly, and the agent through the proxy.
"""

import asyncio
import json
import random
import shutil
import sys
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle
from urllib.parse import urlsplit

import psutil
from mcp import Client

from hireling.games.realm.rules import RULES
from hireling.runtime.journal import Journal
from hireling.runtime.packs import find_pack
from tests.support.faulty_proxy import Faults, FaultyProxy

ONCE_ONLY = {
    "withdraw": "withdrew",
    "deposit": "deposited",
    "buy": "bought",
    "equip": "equipped",
    "loot": "looted",
    "answer_dialog": "resurrected",
}
"""Each tool, and the game's event for having carried it out."""
READINGS = ("position", "hits", "mana", "followers", "backpack", "bank_gold", "skills")
START_GOLD = 1000
_PLAY = "import hireling, json, sys; hireling.play(**json.loads(sys.argv[1]))"


@dataclass
class Findings:
    game_seconds: float = 0.0
    orders: Counter = field(default_factory=Counter)
    endings: Counter = field(default_factory=Counter)  # of the agent's process
    injected: Counter = field(default_factory=Counter)
    sent: Counter = field(default_factory=Counter)
    settled: Counter = field(default_factory=Counter)  # once-only actions whose outcome was unknown at first
    carried_out: dict = field(default_factory=dict)
    gold: dict = field(default_factory=dict)
    memory: list = field(default_factory=list)  # game seconds and resident bytes, since the last restart
    events: int = 0
    journal_bytes: int = 0
    faults: list = field(default_factory=list)


def orders(rng):
    for skill in cycle(["ninjitsu", "hiding", "meditation"]):
        yield "withdraw", {"count": rng.randint(5, 30)}
        yield "deposit", {"count": rng.randint(1, 4)}
        yield "buy", {"item": "bandage", "count": rng.randint(1, 3)}
        yield "train_by", {"skill": skill, "points": 0.5}
        yield "hunt", {"count": 4}
        yield "deposit_all", {}


class Soak:
    def __init__(self, folder, *, seconds, blows, faults: Faults, speed=None):
        """`blows` are game times, each with "kill", "kill in flight" or "stop". Without `speed`, the world waits."""
        self.found = Findings()
        self._folder, self._seconds, self._blows = folder, seconds, sorted(blows)
        self._faults, self._speed = faults, speed
        self._armed, self._seen = False, 0

    async def run(self):
        async with AsyncExitStack() as stack:
            pace = ["--speed", self._speed] if self._speed else ["--host-tools"]
            setting = ["--port", 0, "--scenario", "campaign", "--seed", self._faults.seed]
            game = await _python("-m", "hireling", "game", "realm", *setting, *pace, stdout=asyncio.subprocess.PIPE)
            stack.push_async_callback(_end, game)
            url = (await game.stdout.readline()).decode().split()[-1]
            self._game = await stack.enter_async_context(Client(url, cache=None))
            proxy = FaultyProxy(urlsplit(url).port, self._faults, on_reply=self._strike)
            await stack.enter_async_context(proxy.serving())
            self._journal = stack.enter_context(Journal.open())
            options = {"connect": proxy.url, "speed": self._speed or "max", "model": "none", "stay": True}
            options["action_timeout"] = 0.8 * self._faults.late_by
            self._agent = await _python("-c", _PLAY, json.dumps({"game": self._impatient_pack(), **options}))
            stack.push_async_callback(lambda: _end(self._agent))
            while not self._journal.runs():
                assert self._agent.returncode is None, "the agent did not start"
                await asyncio.sleep(0.05)
            self._run = self._journal.find("last").run_id
            await self._next("run")
            for name, arguments in orders(random.Random(self._faults.seed)):
                if self.found.game_seconds >= self._seconds and not (self._blows or self._armed):
                    break
                await self._order(name, arguments)
            await self._order("go", {"place": "bank"})  # out of danger, and with no gold left on a corpse
            await self._stop()
            self.found.injected = proxy.injected
            await self._audit()
        return self.found

    def _impatient_pack(self):
        pack = shutil.copytree(find_pack("realm").folder, self._folder / "realm")
        settings = pack / "pack.toml"
        settings.write_text(settings.read_text().replace("timeout = 10", "timeout = 3"))
        return str(pack)

    async def _order(self, name, arguments):
        goal = " ".join([name, *(f"{key}={value}" for key, value in arguments.items())])
        before, tally = await self._look(), await self._tally()
        self._journal.request(self._run, "order", goals=[goal])
        await self._next("goals")
        finished = await self._next("finished", self._harass)
        self.found.orders[
            finished.data["status"] if finished.data["status"] == "done" else finished.data["reason"]
        ] += 1
        after, looted = await self._look(), (await self._tally())["events"]["looted"] > tally["events"]["looted"]
        got = {
            "withdraw": before["bank_gold"] - after["bank_gold"],
            "deposit": after["bank_gold"] - before["bank_gold"],
            "buy": 0 if looted else after["backpack"]["bandage"] - before["backpack"]["bandage"],
        }
        if name in got and got[name] > arguments["count"]:
            self.found.faults.append(f"{goal!r} moved {got[name]}")

    async def _next(self, kind, meanwhile=None):
        while not (event := next(self._journal.events(self._run, [kind], after=self._seen), None)):
            if self._agent.returncode is not None:
                assert meanwhile, f"the agent ended with {self._agent.returncode} while {kind!r} was awaited"
                await self._resume("kill in flight" if self._agent.returncode < 0 else "by itself")
            elif meanwhile:
                await meanwhile()
            await asyncio.sleep(0.1)
        self._seen = event.seq
        return event

    async def _harass(self):
        now = self._journal.latest(self._run)[0].time
        if not self._blows or self._armed or now < self._blows[0][0]:
            return self._weigh(now)
        blow = self._blows.pop(0)[1]
        self._armed = blow == "kill in flight"
        if not self._armed:
            await (_end(self._agent) if blow == "kill" else self._stop())
            await self._resume(blow)
        return None

    def _strike(self, tool):
        if self._armed and tool in ONCE_ONLY:
            self._armed = False
            self._agent.kill()

    def _weigh(self, now):
        memory = self.found.memory
        if not memory or now >= memory[-1][0] + 600:
            with suppress(psutil.NoSuchProcess):  # it has just been killed
                agent = psutil.Process(self._agent.pid)
                memory.append((now, sum(process.memory_info().rss for process in [agent, *agent.children()])))

    async def _stop(self):
        self._journal.request(self._run, "stop")
        last = self._journal.latest(self._run, ["action"])
        await self._agent.wait()
        if self._journal.latest(self._run, ["action"]) != last:
            self.found.faults.append("an action came after a stop")

    async def _resume(self, cause):
        self.found.endings[cause] += 1
        self.found.memory.clear()
        last = self._journal.latest(self._run, ["run"])
        self._agent = await _python("-m", "hireling", "resume", self._run, "--json", stdout=asyncio.subprocess.DEVNULL)
        while self._journal.latest(self._run, ["run"]) == last:
            assert self._agent.returncode is None, "the run did not resume"
            await asyncio.sleep(0.05)

    async def _look(self):
        """The game's state, once it has carried out all that it was asked."""
        while (state := (await self._game.call_tool("status")).structured_content)["activity"] == "starting":
            if not self._speed:
                break
            await asyncio.sleep(0.01)
        self.found.game_seconds = state["time"]
        return state

    async def _tally(self):
        tally = json.loads((await self._game.read_resource("realm://tally")).contents[0].text)
        return {name: Counter(counts) for name, counts in tally.items()}

    async def _audit(self):
        """Whatever the journal calls confirmed, the game must have done, and nothing else."""
        found, state, tally = self.found, await self._look(), await self._tally()
        actions, confirmed, amounts = {}, Counter(), Counter()
        for event in self._journal.events(self._run, ["action", "outcome"]):
            if event.kind == "action":
                found.sent[event.data["tool"]] += 1
                actions[event.seq] = event.data
            elif (tool := actions[event.data["action"]]["tool"]) in ONCE_ONLY:
                arguments = actions[event.data["action"]]["arguments"]
                found.settled[event.data["status"]] += "settled_by" in event.data
                if event.data["status"] == "confirmed":
                    confirmed[tool] += 1
                    amounts[tool] += arguments.get("count", 0) * (
                        RULES.goods[arguments["item"]].price if tool == "buy" else 1
                    )
        found.carried_out = {tool: tally["events"][event] for tool, event in ONCE_ONLY.items()}
        found.gold = {"start": START_GOLD, "won": tally["made"]["gold"], "spent": amounts["buy"]}
        found.gold |= {"decayed": tally["gone"]["gold"], "held": state["bank_gold"] + state["backpack"]["gold"]}
        found.events, found.journal_bytes = self._journal.latest(self._run)[0].seq, self._size()
        start, won, spent, decayed, held = found.gold.values()
        checks = {
            f"the game carried out {found.carried_out}, and the journal confirms {confirmed}": (
                Counter(found.carried_out) == confirmed
            ),
            f"the game got requests that the journal lacks: {tally['requests'] - found.sent}": (
                set(tally["requests"] - found.sent) <= {"halt"}
            ),
            f"the gold does not add up: {found.gold}": held == start + won - spent - decayed,
            "the bank's balance is not the journal's": (
                state["bank_gold"] == START_GOLD - amounts["withdraw"] + amounts["deposit"]
            ),
        }
        found.faults += [fault for fault, holds in checks.items() if not holds]

    def _size(self):
        return self._journal.store.query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


async def _python(*arguments, **streams):
    return await asyncio.create_subprocess_exec(sys.executable, *map(str, arguments), **streams)


async def _end(process):
    if process.returncode is None:
        process.kill()
    await process.wait()
