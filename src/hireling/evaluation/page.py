"""A report as one web page, which runs no script and loads nothing."""

from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from hireling.evaluation import plots, wording
from hireling.evaluation.report import Report

MOST_COMPARISONS = 40  # for each task
MOST_CAUSES = 20


def render(report: Report) -> str:
    tasks: dict[str, list[int]] = {}
    for place, cell in enumerate(report.cells):
        tasks.setdefault(cell.task, []).append(place)
    sections = [
        {
            "task": task,
            "cells": [report.cells[place] for place in places],
            "plots": plots.plots_of(report, places),
            "comparisons": sorted(
                (item for item in report.comparisons if item.first in places), key=lambda item: item.p
            ),
        }
        for task, places in tasks.items()
    ]
    jinja = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return jinja.get_template("report.html").render(
        report=report,
        when=f"{datetime.fromtimestamp(report.created, UTC):%Y-%m-%d %H:%M} UTC",
        sections=sections,
        causes=report.causes()[:MOST_CAUSES],
        most_comparisons=MOST_COMPARISONS,
        words=wording,
        frame=plots,
    )
