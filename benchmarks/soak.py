"""A day in the realm through a faulty proxy, with the agent killed and resumed: python -m benchmarks.soak"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
from pathlib import Path

from tests.support.faulty_proxy import Faults
from tests.support.soak import ONCE_ONLY, READINGS, Soak

STOPS = 5
ROUGH_SHARE = 0.6  # of the time, in which the blows fall; the rest shows whether one process's memory grows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=24)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--speed", type=float, default=45)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, seconds = random.Random(args.seed), args.hours * 3600
    kinds = [("kill", "kill in flight")[number % 2] for number in range(args.kills)] + ["stop"] * STOPS
    blows = [(rng.uniform(0, ROUGH_SHARE * seconds), kind) for kind in kinds]
    chances = dict.fromkeys(ONCE_ONLY, 0.25) | dict.fromkeys(["move", "cast", "use_skill", "attack", "bandage"], 0.01)
    faults = Faults(chances | {"status": 0.001}, 0.02, READINGS, late_by=1.2, seed=args.seed)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        found = asyncio.run(Soak(Path(folder), seconds=seconds, blows=blows, faults=faults, speed=args.speed).run())

    hours = found.game_seconds / 3600
    print(f"{hours:.1f} game hours at speed {args.speed:g}, {found.sent.total()} actions")
    print(f"orders: {dict(found.orders)}")
    print(f"restarts: {dict(found.endings)}")
    print(f"faults of the wire: {dict(found.injected)}")
    print(f"once-only actions carried out: {found.carried_out}; unknown, then settled: {dict(+found.settled)}")
    print(f"gold: {found.gold}")
    samples = found.memory[:: max(len(found.memory) // 8, 1)] + found.memory[-1:]
    print("resident memory:", ", ".join(f"{size / 1e6:.0f} MB at {moment / 3600:.1f} h" for moment, size in samples))
    print(f"journal: {found.events} events, {found.journal_bytes / 1e6 / hours:.1f} MB a game hour")
    print("\n".join(found.faults) or "Nothing was doubled, nothing came after a stop, and the gold adds up.")
    sys.exit(bool(found.faults))


if __name__ == "__main__":
    main()
