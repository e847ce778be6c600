"""How many orders are read rightly, asked back and read wrongly.

    python benchmarks/orders.py [--model embedded] [--show] [FILE.jsonl ...]

A line has a `game`, an `order` and what should follow: a `gain` in the state, a value to `reach` or to `equal`, or
`unclear`. Asking back is right for an unclear order, and a safe miss for any other.
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from hireling.models import Mind, Model, Prompts, open_model
from hireling.planning.orders import Reading, read_order
from hireling.runtime.budget import Budget, Limits
from hireling.runtime.clock import Clock
from hireling.runtime.journal import Journal
from hireling.runtime.log import Log
from hireling.runtime.pack import PackFile

DATA = Path(__file__).parent.parent / "tests" / "orders" / "data"
EFFECTS = {
    "make": ("gain", "stock.{item}", "{count}"),
    "reach": ("reach", "stock.{item}", "{count}"),
    "build": ("gain", "buildings.{building}", "{count}"),
    "build_up_to": ("reach", "buildings.{building}", "{count}"),
    "summon": ("gain", "helpers", "{count}"),
    "summon_up_to": ("reach", "helpers", "{count}"),
    "ensure_helper": ("reach", "helpers", "1"),
    "find_container": ("equal", "found.{item}", "{count}"),
    "farm_trees": ("equal", "standing", "farm_trees"),
    "train": ("reach", "skills.{skill}", "{level}"),
    "train_by": ("gain", "skills.{skill}", "{points}"),
    "go": ("equal", "place", "{place}"),
    "buy": ("gain", "backpack.{item}", "{count}"),
    "buy_up_to": ("reach", "backpack.{item}", "{count}"),
    "withdraw": ("gain", "backpack.gold", "{count}"),
    "withdraw_up_to": ("reach", "backpack.gold", "{count}"),
    "deposit": ("gain", "bank_gold", "{count}"),
    "deposit_all": ("equal", "backpack.gold", "0"),
    "equip": ("equal", "weapon", "{item}"),
    "hunt": ("gain", "kills", "{count}"),
}
"""What each goal does to the state, in the terms of the data."""


@cache
def words(game: str) -> PackFile:
    text = (files(f"hireling.games.{game}") / "pack" / "words.toml").read_text(encoding="utf-8")
    return PackFile.model_validate({"name": game, "connection": {"server": game}, **tomllib.loads(text)})


def lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


async def read(game: str, order: str, mind: Mind | None = None, **options: Any) -> Reading:
    return await read_order(order, goals=words(game).goals, vocabulary=words(game).vocabulary, mind=mind, **options)


def verdict(line: dict[str, Any], reading: Reading) -> str:
    if not reading.goals:
        return "right" if line.get("unclear") else "asked back"
    expected = [(how, key, str(to)) for how in ("gain", "reach", "equal") for key, to in line.get(how, {}).items()]
    found = [tuple(part.format_map(goal.arguments) for part in EFFECTS[goal.name]) for goal in reading.goals]
    return "right" if sorted(found) == sorted(expected) else "wrong"


@asynccontextmanager
async def mind_of(model: Model) -> AsyncIterator[Mind]:
    with tempfile.TemporaryDirectory() as folder, Journal.open(Path(folder)) as journal:
        run, _lock = journal.create("orders", {})
        clock = Clock()
        log = Log(journal, run, clock)
        try:
            yield Mind(model, budget=Budget(Limits()), log=log, clock=clock, prompts=Prompts())
        finally:
            log.close()
            await model.aclose()


async def score(paths: list[Path], mind: Mind | None, show: bool) -> None:
    seconds = defaultdict(list)
    for path in paths:
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for line in lines(path):
            started = time.perf_counter()
            reading = await read(line["game"], line["order"], mind)
            seconds[reading.by].append(time.perf_counter() - started)
            result = verdict(line, reading)
            tallies[line["game"]].update([result, reading.by])
            if show and (result != "right" or reading.by == "model"):
                said = "; ".join(map(str, reading.goals)) or str(reading.question)[:70]
                print(f"  {result} by {reading.by}: {line['order']} -> {said}")
        for game, tally in tallies.items():
            figures = ", ".join(f"{tally[result]} {result}" for result in ("right", "asked back", "wrong"))
            print(f"{path.stem} {game}: {figures}; the model was asked about {tally['model']}")
    for reader, times in seconds.items():
        print(f"Median time of an order read by {reader}: {statistics.median(times) * 1000:.0f} ms")


async def run(paths: list[Path], model: str | None, base_url: str | None, show: bool) -> None:
    if model is None:
        await score(paths, None, show)
    else:
        async with mind_of(open_model(model, base_url)) as mind:
            await score(paths, mind, show)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=sorted(DATA.glob("*.jsonl")))
    parser.add_argument("--model", help="without it, the rules read alone")
    parser.add_argument("--base-url")
    parser.add_argument("--show", action="store_true", help="print the misses, and the orders that the model read")
    asyncio.run(run(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
