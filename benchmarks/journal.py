"""`runs` and `show` on a journal of 10,000 runs and a million events, made by copying one real run."""

import os
import tempfile
from statistics import median

import hireling
from benchmarks.startup import REPEATS, timed
from hireling.runtime.journal import Journal

RUNS, EVENTS_EACH, LONG_RUN = 10_000, 50, 500_000


def fill(model: str) -> None:
    """Half of the events are spread over all the runs, and half are in the last."""
    with Journal.open() as journal, journal.store.transaction() as db:
        (length,) = db.execute("SELECT count(*) FROM events WHERE run = ?", [model]).fetchone()
        for number in range(RUNS):
            names = {"new": f"{number:010x}", "model": model}
            db.execute(
                'INSERT INTO runs SELECT NULL, :new, created, game, "order", agent, status, reason, options '
                "FROM runs WHERE id = :model",
                names,
            )
            db.execute("INSERT INTO kept SELECT :new, name, data FROM kept WHERE run = :model", names)
            for offset in range(0, LONG_RUN, length) if number == RUNS - 1 else [0]:
                db.execute(
                    "INSERT INTO events SELECT :new, seq + :offset, time, wall, kind, worker, "
                    "iif(kind = 'outcome', json_set(data, '$.action', json_extract(data, '$.action') + :offset), data) "
                    "FROM events WHERE run = :model AND seq <= :most",
                    names | {"offset": offset, "most": length if number == RUNS - 1 else EVENTS_EACH},
                )
        print(f"{RUNS + 1:,} runs, {db.execute('SELECT count(*) FROM events').fetchone()[0]:,} events")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        fill(hireling.play("workshop", goals="make item=torch count=5", model="none").run_id)
        for command in ("runs", "runs --json", f"show {RUNS // 2:010x}", "show last", "show last --json"):
            print(f"{command}: {median(timed(*command.split()) for _ in range(REPEATS)):.2f} s")


if __name__ == "__main__":
    main()
