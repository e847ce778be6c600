"""From the start of a command to its first action, with the embedded model on disk."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from hireling.runtime.journal import Journal

HIRELING = [sys.executable, "-m", "hireling"]
REPEATS = 5
ORDERS = {
    "a typed goal": ["--goal", "make item=torch count=2"],
    "an order that the rules read": ["Craft 3 stone axes"],
    "an order that needs the model": ["generate 4 torches"],
}


def timed(*words: str) -> float:
    began = time.perf_counter()
    subprocess.run([*HIRELING, *words], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def first_action(words: list[str]) -> tuple[float, int]:
    began = time.time()
    subprocess.run([*HIRELING, "play", "workshop", *words, "--max-turns", "1"], stdout=subprocess.DEVNULL, check=False)
    with Journal.open() as journal:
        run = journal.find("last")
        return next(journal.events(run.run_id, ["action"])).wall - began, journal.summary(run)["model_calls"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        timed("setup")
        print(f"--help: {median(timed('--help') for _ in range(REPEATS)):.2f} s")
        for name, words in ORDERS.items():
            seconds, calls = zip(*(first_action(words) for _ in range(REPEATS)), strict=True)
            print(f"{name}: {median(seconds):.2f} s, {max(calls)} model calls")


if __name__ == "__main__":
    main()
