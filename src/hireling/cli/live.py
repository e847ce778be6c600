"""The view of a run in a terminal: its goals, its plan, what each worker is doing, and the cost."""

from collections import deque
from dataclasses import asdict
from typing import Any, Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from hireling.api import Run
from hireling.cli import printable
from hireling.cli.lines import WHO, clock_time, describe, is_headline, limits_of, progress_of, usage_of
from hireling.runtime.decisions import spell
from hireling.runtime.journal import Event

NEXT_STEPS_SHOWN = 4
NEWS_SHOWN = 5


class LiveView:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._live = Live(self, refresh_per_second=8, redirect_stdout=False, redirect_stderr=False)
        self._head: dict[str, Any] = {}
        self._order = self._read_by = self._plan = ""
        self._goals: dict[int, list[dict[str, Any]]] = {}
        self._next: dict[str, str] = {}
        self._steps: dict[str, str] = {}
        self._doing: dict[str, str] = {}
        self._news: deque[str] = deque(maxlen=NEWS_SHOWN)

    def __enter__(self) -> Self:
        self._run.listeners.append(self._take)
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def _take(self, event: Event) -> None:
        data, worker = event.data, event.worker or ""
        match event.kind:
            case "run":
                self._head = data
            case "order":
                self._order = data["text"]
            case "goals":
                self._goals = {**(self._goals if worker else {}), data["order"]: data["goals"]}
                self._read_by = data["by"]
                self._live.start()  # not before: reading the order may show a download's progress
            case "progress":
                self._goals[data["order"]] = data["goals"]
            case "plan" if "steps" in data:
                self._plan = f"by {WHO[data['by']]}. {data.get('reason', '')}"
                steps = [step for step in data["steps"] if _label(step) not in self._steps.values()]
                self._next = {step["id"]: _label(step) for step in steps}
            case "command":
                self._next.pop(data["step"], None)
                self._steps[worker] = data["title"]
            case "action":
                self._doing[worker] = spell(data["tool"], data["arguments"])
            case "response":
                self._steps[worker], self._doing[worker] = "", ""
        if event.kind == "run" or (event.kind == "order" and not self._live.is_started):
            self._live.console.print(_text(describe(event) or "", "dim"))
        elif event.kind not in ("order", "goals", "command", "progress", "plan", "finished") and is_headline(event):
            self._news.extend(filter(None, [describe(event)]))

    def __rich__(self) -> RenderableType:
        """Called from the refreshing thread, so it copies whatever it loops over."""
        stage = self._run.stage
        parts: list[RenderableType] = [_text(self._order, "bold"), self._goal_table(), Text(), self._crew_table()]
        if self._plan:
            upcoming = list(self._next.values())
            parts += [Text(), _text(f"Plan {self._plan}", "cyan")]
            parts += [_text(f"  next: {title}", "dim") for title in upcoming[:NEXT_STEPS_SHOWN]]
            if len(upcoming) > NEXT_STEPS_SHOWN:
                parts.append(_text(f"  and {len(upcoming) - NEXT_STEPS_SHOWN} more", "dim"))
        if news := list(self._news):
            parts += [Text(), *(_text(line, "yellow") for line in news)]
        parts += [Text(), _text(f"{usage_of(asdict(stage.budget.usage))}  (limits: {limits_of(self._head['limits'])})")]
        speed = f"{stage.speed:g}x" if stage.speed else "full speed"
        title = _text(f"{self._head['game']} · {self._head['agent']} · {clock_time(stage.clock.now())} · {speed}")
        return Panel(Group(*parts), title=title, subtitle=_text("Ctrl-C stops", "dim"), border_style="blue", width=100)

    def _goal_table(self) -> Table:
        table = Table.grid(padding=(0, 2))
        for goal in [goal for goals in list(self._goals.values()) for goal in goals]:
            share = goal["progress"] / goal["target"] if goal["target"] and goal["progress"] else 0
            bar = ProgressBar(1, 1 if goal["done"] else share, width=20, complete_style="green")
            table.add_row(
                _text(goal["title"]), bar, _text(progress_of(goal)), _text(f"read by {WHO[self._read_by]}", "dim")
            )
        return table

    def _crew_table(self) -> Table:
        table = Table.grid(padding=(0, 2), expand=True)
        table.add_column(no_wrap=True)
        table.add_column(ratio=1)
        table.add_column(ratio=1)
        for name in dict.fromkeys([*self._run.stage.observer.crew(), *self._steps.copy(), *self._doing.copy()]):
            step, doing = self._steps.get(name, ""), self._doing.get(name, "")
            table.add_row(
                _text(name, "magenta"), _text(step) if step or doing else _text("idle", "dim"), _text(doing, "dim")
            )
        return table


def _label(step: dict[str, Any]) -> str:
    return str(step.get("title") or step.get("order") or step["id"])


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words).replace("\n", " "), style=style, no_wrap=True, overflow="ellipsis")
