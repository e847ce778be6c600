"""Compares cells two at a time, on the seeds that both have played."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from hireling.evaluation.statistics import ALPHA, Interval, holm, mean_of, paired_difference, sign_test
from hireling.evaluation.summary import Tally

ALIKE = 0.1
"""Two cells are alike if their rates of success surely differ by less than this."""
MEASURES = ("success", "score", "game_seconds", "cost_usd")

Verdict = Literal["first", "second", "alike", "too few"]


@dataclass
class Comparison:
    first: int
    second: int
    """Places in the report's list of cells."""
    measure: str
    pairs: int
    wins: int
    losses: int
    """The seeds on which the first did better, and worse."""
    difference: float
    interval: Interval | None
    p: float
    """Of the sign test, allowing for the other comparisons of this task and measure."""
    verdict: Verdict = "too few"


def compare(tallies: list[Tally]) -> list[Comparison]:
    """Cells with the same task are rivals. If there are none, those in the same game are."""
    by_task = len({tally.cell.task for tally in tallies}) < len(tallies)
    groups: dict[str, list[int]] = {}
    for place, tally in enumerate(tallies):
        groups.setdefault(tally.cell.task if by_task else tally.cell.shown["game"], []).append(place)
    found: list[Comparison] = []
    for group in groups.values():
        for measure in MEASURES:
            family = [*filter(None, (_pair(tallies, *places, measure) for places in combinations(group, 2)))]
            for comparison, p in zip(family, holm([comparison.p for comparison in family]), strict=True):
                comparison.p = p
                comparison.verdict = _verdict(comparison)
            found += family
    return sorted(found, key=lambda comparison: (comparison.first, comparison.second))


def _pair(tallies: list[Tally], first: int, second: int, measure: str) -> Comparison | None:
    one, other = tallies[first], tallies[second]
    ours, theirs = (one.done, other.done) if measure == "success" else (one.values[measure], other.values[measure])
    seeds = [seed for seed in ours if seed in theirs]
    if measure == "game_seconds":  # giving up early is not being fast
        seeds = [seed for seed in seeds if one.done[seed] and other.done[seed]]
    differences = [ours[seed] - theirs[seed] for seed in seeds]
    mean = mean_of(differences)
    if mean is None or (measure != "success" and not any(differences)):
        return None
    above, below = sum(value > 0 for value in differences), sum(value < 0 for value in differences)
    wins, losses = (above, below) if measure in ("success", "score") else (below, above)
    interval = paired_difference(wins, losses, len(seeds)) if measure == "success" else mean.interval
    return Comparison(first, second, measure, len(seeds), wins, losses, mean.mean, interval, sign_test(wins, losses))


def _verdict(comparison: Comparison) -> Verdict:
    if comparison.p < ALPHA:
        return "first" if comparison.wins > comparison.losses else "second"
    if comparison.measure == "success" and comparison.interval and max(map(abs, comparison.interval)) < ALIKE:
        return "alike"
    return "too few"
