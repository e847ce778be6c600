"""The few statistics that a report needs. The tests hold each against scipy's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, fmean, stdev

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)

Interval = tuple[float, float]


@dataclass(frozen=True)
class Mean:
    mean: float
    interval: Interval | None
    """Student's. One value has none."""


def wilson(successes: int, trials: int) -> Interval:
    if not trials:
        return 0.0, 1.0
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    half = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return (centre - half if successes else 0.0), (centre + half if successes < trials else 1.0)


def mean_of(values: Sequence[float]) -> Mean | None:
    if len(values) < 2:
        return Mean(values[0], None) if values else None
    mean, half = fmean(values), _student(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return Mean(mean, (mean - half, mean + half))


def percentile(values: Sequence[float], share: float) -> float | None:
    if not values:
        return None
    ordered, place = sorted(values), share * (len(values) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return below + (above - below) * (place % 1)


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p. On paired successes, this is McNemar's test."""
    count = wins + losses
    whole = math.lgamma(count + 1) - count * math.log(2)
    tail = (math.exp(whole - math.lgamma(k + 1) - math.lgamma(count - k + 1)) for k in range(min(wins, losses) + 1))
    return min(1.0, 2 * math.fsum(tail))


def paired_difference(wins: int, losses: int, pairs: int) -> Interval:
    """Of two rates of success on the same seeds, by Bonett and Price's method."""
    count, difference = pairs + 2, wins - losses
    half = Z * math.sqrt(wins + losses + 2 - difference**2 / count) / count
    return max(difference / count - half, -1.0), min(difference / count + half, 1.0)


def holm(chances: Sequence[float]) -> list[float]:
    """These p values, allowing for how many there are."""
    adjusted, highest = list(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        highest = adjusted[index] = max(highest, min(1.0, chances[index] * (len(chances) - rank)))
    return adjusted


@cache
def _student(freedom: int) -> float:
    """The t within which 1 - ALPHA of the distribution lies."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - ALPHA else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| < tan(angle) * sqrt(freedom), which is a finite series for whole degrees of freedom."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
