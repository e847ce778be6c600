"""Trials a second and memory over a long suite, for one job and for two.

    python benchmarks/evaluation.py [TRIALS]

A scripted model plays `single` in the tests' small orchard, three calls and three actions a trial, so that nearly all
of the time is Hireling's own.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from hireling.evaluation import evaluate

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = 5
SUITE = f"""
game = '{ROOT / "tests/support/orchard"}'
goals = "gather fruit=apple count=3"
agents = "single"
models = "replay:script.jsonl"
max_rate = 1e9
"""
REPLY = {"reason": "Apples are wanted.", "action": {"tool": "pick", "arguments": {}}}


def megabytes() -> float:
    """Resident, of this process and all below it."""
    me = psutil.Process()
    return sum(process.memory_info().rss for process in (me, *me.children(recursive=True))) / 1e6


def measure(folder: Path, trials: int, jobs: int) -> None:
    os.environ["HIRELING_HOME"] = str(folder / f"home-{jobs}")
    memory, played = {}, 0

    def sample(*_):
        nonlocal played
        played += 1
        if played % (trials // SAMPLES) == 0:
            memory[played] = megabytes()

    began, cpu = time.perf_counter(), sum(os.times()[:4])
    report = evaluate(
        folder / "suite.toml",
        seeds=f"1-{trials}",
        jobs=jobs,
        on_start=lambda runner, _: runner.listeners.append(sample),
    )
    seconds, cpu = time.perf_counter() - began, sum(os.times()[:4]) - cpu
    print(f"--jobs {jobs}: {report.cells[0].done} of {trials} done, {trials / seconds:.1f} trials/s", end=", ")
    print(f"{1000 * cpu / trials:.0f} ms of CPU a trial, load average {psutil.getloadavg()[0]:.1f}")
    print("    memory:", ", ".join(f"{size:.1f} MB after {count}" for count, size in memory.items()), flush=True)


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    sys.path.insert(0, str(ROOT))
    os.environ["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "suite.toml").write_text(SUITE)
        (folder / "script.jsonl").write_text(3 * f"{json.dumps({'purpose': 'turn', 'reply': json.dumps(REPLY)})}\n")
        for jobs in (1, 2):
            measure(folder, trials, jobs)


if __name__ == "__main__":
    main()
