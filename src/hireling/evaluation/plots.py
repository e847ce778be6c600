"""Works out where things go in a report's plots. The template draws them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hireling.evaluation import wording
from hireling.evaluation.report import Report
from hireling.evaluation.summary import Summary

LEFT, RIGHT, TOP, BOTTOM = 48, 420, 12, 196

Point = tuple[float, float]
Tick = tuple[float, str]


@dataclass(frozen=True)
class Series:
    colour: int
    title: str
    points: Sequence[Point]


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    """Of the horizontal axis."""
    across: list[Tick]
    up: list[Tick]
    lines: list[Series]
    dots: list[Series]


@dataclass(frozen=True)
class _Axis:
    end: float
    step: float
    spell: Callable[[float], str]

    @classmethod
    def reaching(cls, most: float, spell: Callable[[float], str] = wording.number, least_step: float = 0) -> _Axis:
        """From 0, in at most five round steps."""
        most = most or 1
        unit = 10.0 ** math.floor(math.log10(most / 5))
        step = max(next(unit * factor for factor in (1, 2, 5, 10, 20) if 5 * unit * factor >= most), least_step)
        return cls(step * math.ceil(most / step - 1e-9), step, spell)

    def place(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * value / self.end, 1)

    def ticks(self, start: float, end: float) -> list[Tick]:
        values = [self.step * number for number in range(round(self.end / self.step) + 1)]
        return [(self.place(value, start, end), self.spell(value)) for value in values]


_SHARES = _Axis(1, 0.25, wording.percent)


def plots_of(report: Report, places: list[int]) -> list[Plot]:
    """For the cells of one task."""
    cells = [report.cells[place] for place in places]
    return [*filter(None, [_against_cost(cells), _over_time(cells), _learning(report, places)])]


def _against_cost(cells: list[Summary]) -> Plot | None:
    """Where there are no dollars to compare, the next best measure of effort stands in."""
    efforts = {"cost_usd": "dollars", "tokens": "tokens", "model_calls": "model calls", "turns": "turns"}
    for measure, unit in efforts.items():
        means = {colour: cell.means[measure] for colour, cell in enumerate(cells) if cell.trials}
        costs = {colour: mean.mean for colour, mean in means.items() if mean}
        if len(costs) == len(means) and any(costs.values()):
            spell = wording.dollars if measure == "cost_usd" else wording.number
            bars = [Series(n, cells[n].label, [(cost, end) for end in cells[n].interval]) for n, cost in costs.items()]
            dots = [Series(n, cells[n].label, [(cost, cells[n].success or 0)]) for n, cost in costs.items()]
            across = _Axis.reaching(max(costs.values()), spell)
            return _plot("Success against cost", f"mean {unit} a trial", across, _SHARES, bars, dots)
    return None


def _over_time(cells: list[Summary]) -> Plot | None:
    if not (end := max((cell.progress[-1][0] for cell in cells if cell.progress), default=0)):
        return None
    lines = [
        Series(colour, cell.label, [*cell.progress, (end, cell.progress[-1][1])])
        for colour, cell in enumerate(cells)
        if cell.progress
    ]
    return _plot("Progress towards the goal", "game seconds", _Axis.reaching(end), _SHARES, lines, [])


def _learning(report: Report, places: list[int]) -> Plot | None:
    lines, dots = [], []
    for colour, place in enumerate(places):
        lessons = [lesson for lesson in report.learning if lesson.cell == place]
        points = [(number, lesson.model_calls) for number, lesson in enumerate(lessons, 1)]
        done = [point for point, lesson in zip(points, lessons, strict=True) if lesson.done]
        lines.append(Series(colour, report.cells[place].label, points))
        dots.append(Series(colour, report.cells[place].label, done))
    if not (calls := [calls for line in lines for _, calls in line.points]):
        return None
    across, up = _Axis.reaching(len(report.seeds), least_step=1), _Axis.reaching(max(calls), least_step=1)
    return _plot(
        "Model calls as skills are learned", "trials, with a dot for each that was done", across, up, lines, dots
    )


def _plot(title: str, caption: str, across: _Axis, up: _Axis, lines: list[Series], dots: list[Series]) -> Plot:
    def placed(series: Series) -> Series:
        points = [(across.place(x, LEFT, RIGHT), up.place(y, BOTTOM, TOP)) for x, y in series.points]
        return Series(series.colour, series.title, points)

    ticks = across.ticks(LEFT, RIGHT), up.ticks(BOTTOM, TOP)
    return Plot(title, caption, *ticks, [*map(placed, lines)], [*map(placed, dots)])
