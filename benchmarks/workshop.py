"""How reliably and how fast the crew plays the workshop. No model is used.

python benchmarks/workshop.py [items] [crews] [scaling] [--seeds 20] [--first-seed 1001]
"""

import argparse
import os
import resource
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path
from statistics import mean, median
from typing import Any

import hireling
from hireling.games.workshop.rules import RULES_FILE, load_rules

RECIPES = load_rules().recipes
# Each has other materials than before; some have another station, a deeper tree, or more than a stack of one thing.
CHANGED_RECIPES = """\
[recipes]
plank = { station = "workbench", needs = { wood = 1, stone = 1 } }
stone_plate = { station = "furnace", needs = { stone = 12 } }
stone_axe = { station = "workbench", needs = { stone_plate = 1, plank = 2 } }
stone_pickaxe = { station = "workbench", needs = { stone = 1, iron_ingot = 1, wood = 4 } }
torch = { station = "furnace", needs = { tree_seed = 2, coal = 2 }, seconds = 3 }
copper_ingot = { station = "workbench", needs = { copper_ore = 3, coal = 1 } }
iron_ingot = { station = "furnace", needs = { iron_ore = 1, wood = 2 } }
copper_spear = { station = "workbench", needs = { copper_ingot = 1, wood = 3, torch = 1 } }
iron_sword = { station = "furnace", needs = { iron_ingot = 2, copper_spear = 1 } }

"""
SERVER = """\
from pathlib import Path
from hireling.games.workshop.server import create_server

def create(hosted):
    return create_server(hosted=hosted, rules_file=Path(__file__).with_name("rules.toml"))
"""


def changed_game(folder: Path) -> Path:
    """The same pack, on a game whose data file has other recipes."""
    shutil.copytree(str(files("hireling.games.workshop") / "pack"), folder)
    rules, pack = RULES_FILE.read_text(), (folder / "pack.toml").read_text()
    before, after = rules[: rules.index("[recipes]")], rules[rules.index("[buildings]") :]
    (folder / "rules.toml").write_text(before + CHANGED_RECIPES + after)
    (folder / "game.py").write_text(SERVER)
    (folder / "pack.toml").write_text(pack.replace("hireling.games.workshop.server:create_server", "game.py:create"))
    return folder


def make(goods: dict[str, int], game: str | Path = "workshop", **options: Any) -> float | None:
    """The game seconds that it took to make exactly this many more, or None if that was not the outcome."""
    goals = [f"make item={item} count={count}" for item, count in goods.items()]
    result = hireling.play(game, goals=goals, model="none", **options)
    made = {item: result.state["stock"][item] - result.start["stock"][item] for item in goods}
    if result.status == "done" and made == goods:
        return result.game_seconds
    print(f"  missed: {made} {options}: {result.status}, {result.reason}")
    return None


def tally(times: list[float | None]) -> str:
    done = [time for time in times if time is not None]
    return f"{len(done)}/{len(times)} in {mean(done or [0]):4.0f} s"


def items(seeds: range) -> None:
    print("One of each item in camp: as shipped | with changed recipes")
    game = changed_game(Path(os.environ["HIRELING_HOME"]) / "changed")
    for item in RECIPES:
        cells = [tally([make({item: 1}, each, seed=seed) for seed in seeds]) for each in ("workshop", game)]
        print(f"  {item:14}", " | ".join(cells), flush=True)


def crews(seeds: range) -> None:
    print("3 stone axes and a copper spear, with 1 | 4 | 16 workers")
    goods = {"stone_axe": 3, "copper_spear": 1}
    for scenario in load_rules().scenarios:
        runs = [[make(goods, scenario=scenario, workers=n, seed=seed) for seed in seeds] for n in (1, 4, 16)]
        print(f"  {scenario:9}", " | ".join(map(tally, runs)), flush=True)


def scaling(seeds: range) -> None:
    print("100 stone axes in camp, on the first 3 seeds")
    alone: list[float] = []
    for workers in (1, 4, 16):
        times, walls, cpus = [], [], []
        for seed in seeds[:3]:
            wall, cpu = os.times().elapsed, cpu_seconds()
            times.append(make({"stone_axe": 100}, workers=workers, seed=seed) or float("inf"))
            walls.append(os.times().elapsed - wall)
            cpus.append(cpu_seconds() - cpu)
        alone = alone or times
        ratios = [first / time for first, time in zip(alone, times, strict=True)]
        print(
            f"  {workers:2} workers: {mean(times):4.0f} game s, {min(ratios):.1f}x to {max(ratios):.1f}x sooner;",
            f"median {median(walls):.1f} s of wall time, {median(cpus):.1f} s of CPU",
            flush=True,
        )


def cpu_seconds() -> float:
    """With that of the sandbox's processes, which have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main() -> None:
    parts = {part.__name__: part for part in (items, crews, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1001)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HIRELING_HOME"] = home
        for name in args.parts or parts:
            parts[name](range(args.first_seed, args.first_seed + args.seeds))


if __name__ == "__main__":
    main()
