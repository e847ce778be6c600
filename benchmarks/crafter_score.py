"""Plays Crafter through the whole runtime, and scores it as its paper does: python -m benchmarks.crafter_score"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from typing import Any

from crafter.constants import achievements, actions

import hireling
from hireling.planning.job import Job
from hireling.runtime.decisions import Decision
from hireling.runtime.journal import Journal
from hireling.runtime.shift import Ending


async def at_random(job: Job) -> Ending:
    dice = random.Random(job.options.seed)
    while True:
        await job.gate.act(Decision(job.lead, "act", {"action": dice.choice(actions)}, "rule", job.basis(job.lead)))


PLAYERS: dict[str, dict[str, Any]] = {
    "playbook": {},
    "random": {"agent": at_random},
    "single": {"agent": "single", "no_playbook": "all", "max_rate": 10_000},
}


def crafter_score(rates: list[float]) -> float:
    """The geometric mean of the achievements' rates of success, in percent."""
    return math.exp(statistics.mean(math.log(1 + rate) for rate in rates)) - 1


def cpu_seconds() -> float:
    """With that of the sandbox's processes."""
    return sum(os.times()[:4])


def story(run_id: str) -> list[tuple[float, str, Any]]:
    with Journal.open() as journal:
        return [(event.time, event.kind, event.data) for event in journal.events(run_id, ["action", "state", "change"])]


def replays(result: hireling.Result) -> bool:
    """Whether another process, with other hashes, takes the same actions and sees the same states."""
    command = [sys.executable, "-m", "hireling", "play", "crafter", "--seed", str(result.seed), "--json"]
    again = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "random"}, capture_output=True, text=True)
    return story(json.loads(again.stdout)["run_id"]) == story(result.run_id)


def report(results: list[hireling.Result], cpu: list[float]) -> None:
    unlocked = Counter(name for result in results for name in result.state["achievements"])
    rates = {name: 100 * unlocked[name] / len(results) for name in achievements}
    shares = [100 * len(result.state["achievements"]) / len(achievements) for result in results]
    error = statistics.stdev(shares) / math.sqrt(len(shares)) if len(shares) > 1 else math.nan
    steps, wall = [result.actions for result in results], [result.wall_seconds for result in results]
    by_model = sum(result.decided_by["model"] for result in results)
    deaths = sum(not result.state["health"] for result in results)
    print(f"Share of the achievements: {statistics.mean(shares):.1f}%, with a standard error of {error:.1f}")
    print(f"Crafter score: {crafter_score(list(rates.values())):.1f}")
    print(f"Of {len(results)} episodes, {shares.count(100)} unlocked everything and {deaths} ended in death")
    print(f"Actions decided by a model: {by_model} of {sum(steps)}")
    print(f"Model calls an episode: {statistics.mean(result.model_calls for result in results):.0f}")
    print(f"Tokens an episode: {statistics.mean(result.input_tokens + result.output_tokens for result in results):.0f}")
    for name, values in (("Steps", steps), ("Wall seconds", wall), ("CPU seconds", cpu)):
        print(f"{name}: median {statistics.median(values):.1f}, most {max(values):.1f}")
    print("Rates:", ", ".join(f"{name} {rate:.0f}%" for name, rate in rates.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", choices=PLAYERS, default="playbook")
    parser.add_argument("--first-seed", type=int, default=1001, help="the playbook was tuned on seeds below 100")
    parser.add_argument("--episodes", type=int, default=50)
    parser.add_argument("--max-turns", type=int)
    args = parser.parse_args()
    results, cpu = [], []
    with tempfile.TemporaryDirectory() as os.environ["HIRELING_HOME"]:
        for seed in range(args.first_seed, args.first_seed + args.episodes):
            began = cpu_seconds()
            result = hireling.play("crafter", seed=seed, max_turns=args.max_turns, **PLAYERS[args.player])
            results.append(result)
            cpu.append(cpu_seconds() - began)
            line = f"{result.score} in {result.actions} steps, {result.wall_seconds:.1f} s ({cpu[-1]:.1f} of CPU)"
            print(f"Seed {seed}: {line}; {result.reason}", flush=True)
        report(results, cpu)
        if args.player == "playbook" and not args.max_turns:
            longest = max(results, key=lambda result: result.actions)
            print(f"The longest episode (seed {longest.seed}) is the same in a second process: {replays(longest)}")


if __name__ == "__main__":
    main()
