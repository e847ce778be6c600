"""What is kept of one trial, read from its run in the journal."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import BaseModel

from hireling.evaluation.luggage import Skills
from hireling.runtime.decisions import spell
from hireling.runtime.journal import Event, Journal
from hireling.runtime.pack import Pack
from hireling.runtime.toolbox import named

SUITE_IS_SPENT = "the suite's budget is spent"
CURVE_STEP = 0.02  # a smaller gain in progress is not kept as a point of its own
LAST_LINES = 6


class Measures(BaseModel):
    status: str
    """A result's status; or `error` if something broke down, or `cut` if the trial was ended from outside."""
    reason: str
    run_id: str | None = None
    score: float | None = None
    turns: int = 0
    actions: int = 0
    game_seconds: float = 0.0
    wall_seconds: float = 0.0
    repeated_guesses: int = 0
    invalid: int = 0
    """Replies that failed their checks, and calls with a tool or arguments that are not allowed."""
    refused: int = 0
    rejected: int = 0
    unknown: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    decided_by: dict[str, int] = {}
    read_by: str | None = None
    planned_by: list[str] = []
    latencies: list[float] = []
    progress: list[tuple[float, float]] = []
    """Game seconds, and the share of the goals that was reached by then."""
    last_lines: list[str] = []
    skills: Skills = []
    """For the next trial of a learning curve."""

    @property
    def counts(self) -> bool:
        """Whether it says anything about the agent. If not, it is played again when the suite is resumed."""
        return self.status not in ("error", "cut")


def measure(journal: Journal, run_id: str, pack: Pack) -> Measures | None:
    """None if the run never came to its end."""
    if not (result := journal.kept(run_id, "result")):
        return None
    if result["outage"]:
        result["status"] = "error"
    elif result["status"] == "stopped" or SUITE_IS_SPENT in result["reason"]:
        result["status"] = "cut"
    guesses = [action for action in pack.actions if action.kind == "guess"]
    tried: Counter[str] = Counter()
    invalid = rejected = 0
    latencies: list[float] = []
    for event in journal.events(run_id, ["model", "invalid", "refusal", "outcome", *(["action"] if guesses else [])]):
        data = event.data
        if event.kind == "model" and "error" not in data:
            latencies.append(data["seconds"])
        elif event.kind in ("invalid", "refusal"):
            invalid += event.kind == "invalid" or data["guard"] in ("invalid", "denied")
        elif event.kind == "outcome":
            rejected += data["status"] == "rejected"
        elif event.kind == "action" and any(
            named(data["tool"], rule.tool) and rule.match.items() <= data["arguments"].items() for rule in guesses
        ):
            tried[json.dumps([data["tool"], data["arguments"]], sort_keys=True)] += 1
    return Measures(
        **result,
        repeated_guesses=tried.total() - len(tried),
        invalid=invalid,
        rejected=rejected,
        latencies=latencies,
        progress=_curve(journal.events(run_id, ["goals", "progress"])),
        last_lines=[] if result["status"] == "done" else _last_lines(journal, run_id),
    )


def _curve(events: Iterable[Event]) -> list[tuple[float, float]]:
    points: list[tuple[float, float]] = []
    first = None
    for event in events:
        first = first or event
        share = _share(event.data["goals"], first.data["goals"])
        if not points or share >= min(points[-1][1] + CURVE_STEP, 1) > points[-1][1]:
            points.append((round(event.time - first.time, 3), round(share, 3)))
    return points


def _share(goals: Sequence[dict[str, Any]], at_first: Sequence[dict[str, Any]]) -> float:
    """How far the goals have come, from where they stood at the start to their targets."""
    total = 0.0
    for goal, first in zip(goals, at_first, strict=False):
        start = first["progress"] or 0
        if goal["done"]:
            total += 1
        elif None not in (goal["progress"], goal["target"]) and goal["target"] > start:
            total += min(max((goal["progress"] - start) / (goal["target"] - start), 0), 1)
    return total / len(goals) if goals else 0.0


def _last_lines(journal: Journal, run_id: str) -> list[str]:
    """How the run ended, for a report that is read far from the journal."""
    lines: list[str] = []
    for event in journal.latest(run_id, ["action", "outcome", "refusal"], 2 * LAST_LINES):
        data = event.data
        said = " ".join(data.get("message", "").split())
        if event.kind != "outcome":
            verdict = f" was refused: {said}" if event.kind == "refusal" else ""
            lines.append(f"{event.worker}: {spell(data['tool'], data['arguments'])}{verdict}"[:240])
        elif data["status"] != "confirmed":
            lines.append(f"{event.worker}: {data['status']}: {said}"[:240])
    return lines[-LAST_LINES:]
