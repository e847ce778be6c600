"""How far the embedded model gets where it must decide for itself: python -m benchmarks.embedded [NAME ...]

One seed each. A reply can take nine minutes on 2 cores, so the workshop's runs get few calls.
"""

import argparse
import os
import tempfile

import hireling
from hireling.runtime.journal import Journal

AXES = {"game": "workshop", "order": "Craft 3 stone axes", "no_playbook": True, "max_calls": 1}
WRITING = {"game": "workshop", "agent": "voyager", "no_playbook": "all", "max_calls": 2}
STORED = "sum(s.goods.get('wood', 0) for s in structures if s.kind == 'container') >= 40"
FARM = {"game": "workshop", "goals": "farm_trees", "until": STORED, "scenario": "no-trees", "max_calls": 2}
RUNS = {
    "bare": {**AXES, "scenario": "bare"},
    "no-trees": {**AXES, "scenario": "no-trees"},
    "spear": {**WRITING, "order": "Make a copper spear"},
    "curriculum": WRITING,
    "peers": {**FARM, "agent": "peers", "workers": 3},
    **{agent: {"game": "gengo", "agent": agent, "max_turns": 15} for agent in ("single", "memory", "tools", "sdk")},
    "whole-game": {"game": "gengo", "agent": "memory"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(RUNS))
    parser.add_argument("--max-time", type=float, help="seconds for each run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        for name in args.names or RUNS:
            result = hireling.play(**RUNS[name], seed=1, library=name, max_time=args.max_time)
            with Journal.open() as journal:
                said = [event.data.get("message", "") for event in journal.events(result.run_id, ["outcome"])]
            malformed = sum("validation error" in text or "must be" in text for text in said)
            print(
                f"{name}: {result.status} after {result.turns} turns, {result.model_calls} calls and "
                f"{result.wall_seconds:.0f} s; {result.refused} refused, {malformed} malformed. {result.reason}",
                flush=True,
            )


if __name__ == "__main__":
    main()
