"""A report's figures and verdicts in words, for the terminal and the page alike."""

from hireling.evaluation.comparison import ALIKE, Comparison
from hireling.evaluation.report import Report
from hireling.evaluation.statistics import Mean
from hireling.evaluation.summary import Summary

NOTHING = "–"
_BETTER = {
    "success": "succeeds more often",
    "score": "scores higher",
    "game_seconds": "is faster",
    "cost_usd": "costs less",
}
MEASURES = {"success": "success", "score": "score", "game_seconds": "game seconds", "cost_usd": "cost"}


def number(value: float | None) -> str:
    """Three figures are as many as a few trials can bear."""
    if value is None:
        return NOTHING
    if abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:.3g}" if abs(value) >= 0.001 else f"{value:.6f}".rstrip("0").rstrip(".")


def percent(share: float | None) -> str:
    if share is None:
        return NOTHING
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"  # 999 of 1,000 are not all


def dollars(value: float | None) -> str:
    return NOTHING if value is None else f"${number(value)}"


def margin(mean: Mean | None) -> str:
    half = mean.interval[1] - mean.mean if mean and mean.interval else 0.0
    return f"±{number(float(f'{half:.2g}'))}" if half > 1e-9 else ""


def mean_of(cell: Summary, measure: str) -> str:
    mean = cell.means[measure]
    return (dollars if measure == "cost_usd" else number)(mean.mean if mean else None)


def span(cell: Summary) -> str:
    return f"{percent(cell.interval[0])[:-1]}–{percent(cell.interval[1])}"


def others(cell: Summary) -> str:
    """The trials that were not done."""
    names = ("claimed", "failed", "limit", "unclear", "errors", "pending")
    return ", ".join(
        f"{count} {name.rstrip('s') if count == 1 else name}" for name in names if (count := getattr(cell, name))
    )


def deciders(counts: dict[str, int]) -> str:
    total = sum(counts.values())
    shares = [who if count == total else f"{who} {percent(count / total)}" for who, count in counts.items() if count]
    return ", ".join(shares) or NOTHING


def chance(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.2g}"


def verdict(report: Report, comparison: Comparison) -> str:
    if comparison.verdict == "alike":
        return f"alike, to within {100 * ALIKE:g} points"
    if comparison.verdict == "too few":
        return "too few trials to tell"
    winner = comparison.first if comparison.verdict == "first" else comparison.second
    return f"{report.name(winner)} {_BETTER[comparison.measure]}"


def difference(comparison: Comparison) -> str:
    scale, unit = (100, " points") if comparison.measure == "success" else (1, "")

    def signed(value: float) -> str:
        return f"{'−' if value < 0 else '+' if value else ''}{number(abs(round(value * scale) if unit else value))}"

    within = f" ({' to '.join(map(signed, comparison.interval))})" if comparison.interval else ""
    return f"{signed(comparison.difference)}{unit}{within}"
