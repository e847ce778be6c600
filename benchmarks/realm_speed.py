"""How quickly two-speed agents act, alone or many in one process: python -m benchmarks.realm_speed [--agents 100]

The time runs from the game's reply to the observation that a decision was made on, until its action is sent. The
journal's write is part of it. Each agent has a world of its own in the same process.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time

import psutil

from hireling.api import Options, Run


class Stopwatch:
    def __init__(self, run: Run) -> None:
        self.delays: list[tuple[float, bool]] = []  # milliseconds, and whether a skill sent it
        self._in_skill = False
        self._replied = self._observed = 0.0
        self._arrivals: dict[float, float] = {}
        stage = run.stage
        link = stage.game.link(stage.game.lead)
        self._call, self._act, self._tools = link.call, stage.gate.act, stage.game.toolbox.tools
        link.call, stage.gate.act = self.call, self.act
        stage.observer.watchers.insert(0, self.observe)

    async def call(self, tool, *arguments):
        if self._observed and tool in self._tools and not self._tools[tool].reads:
            self.delays.append((1000 * (time.perf_counter() - self._observed), self._in_skill))
            self._observed = 0.0
        reply = await self._call(tool, *arguments)
        self._replied = time.perf_counter()
        return reply

    async def observe(self, view):
        self._arrivals[view.time] = self._replied

    async def act(self, decision):
        self._observed = self._arrivals.get(decision.basis.observed, 0.0)
        self._in_skill = bool(decision.skill)
        return await self._act(decision)


async def measure(agents: int, seconds: float, speed: float) -> None:
    runs, tasks = [], []
    for seed in range(agents):
        runs.append(Run(Options.of(game="realm", model="none", seed=seed, speed=speed)))
        tasks.append(asyncio.create_task(runs[-1].play()))
        await runs[-1].opened.wait()
    watches, me = [Stopwatch(run) for run in runs], psutil.Process()
    began = time.process_time()
    await asyncio.sleep(seconds)
    busy = (time.process_time() - began) / seconds
    memory = [process.memory_full_info().pss for process in [me, *me.children(recursive=True)]]
    for run in runs:
        run.stop()
    results = await asyncio.gather(*tasks)
    assert all(result.status == "stopped" for result in results), {result.reason for result in results}
    print(f"{agents} agents at speed {speed:g} for {seconds:g} s, at load {os.getloadavg()[0]:.1f}")
    for title, kinds in {"all": (False, True), "selected": (False,), "in skills": (True,)}.items():
        delays = [delay for watch in watches for delay, in_skill in watch.delays if in_skill in kinds]
        if len(delays) > 1:
            cuts = statistics.quantiles(delays, n=100, method="inclusive")
            print(f"{title}: {len(delays)} actions, median {cuts[49]:.1f} ms, p95 {cuts[94]:.1f} ms")
    print(f"{busy:.0%} of one core; {sum(memory) / 1e6:.0f} MB PSS in {len(memory)} processes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--speed", type=float, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        asyncio.run(measure(args.agents, args.seconds, args.speed))


if __name__ == "__main__":
    main()
