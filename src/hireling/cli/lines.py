"""A run's events and result as plain lines."""

from typing import Any

from hireling.cli import printable
from hireling.runtime.decisions import spell
from hireling.runtime.journal import Event

WHO = {"rule": "a rule", "model": "a model", "person": "a person", None: "nobody"}
HEADLINES = [
    "run",
    "order",
    "goals",
    "plan",
    "command",
    "response",
    "progress",
    "finished",
    "control",
    "note",
    "said",
    "code",
]
DETAILS = ["action", "outcome", "refusal", "lookup", "reflex", "model", "task"]
LONGEST_LINE = 500


def clock_time(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def line_for(event: Event, *, details: bool = False) -> str | None:
    text = describe(event) if details or is_headline(event) else None
    return text and f"{clock_time(event.time):>7}  {text}"


def is_headline(event: Event) -> bool:
    """A playbook's single actions are too many to list, but each that a model or a person chose is news."""
    if event.kind in ("action", "refusal", "lookup"):
        return bool(event.data["by"] != "rule" and "skill" not in event.data)
    return event.kind in HEADLINES or (event.kind == "outcome" and event.data["status"] == "unknown")


def describe(event: Event) -> str | None:
    text = _text(event.kind, event.data)
    who = f"{event.worker}: " if event.worker else ""
    return text and printable(" ".join(f"{who}{text}".split())[:LONGEST_LINE])


def progress_of(goal: dict[str, Any]) -> str:
    if goal["progress"] is None:
        return "done" if goal["done"] else ""
    return f"{goal['progress']:g}" + ("" if goal["target"] is None else f" of {goal['target']:g}")


def limits_of(limits: dict[str, Any]) -> str:
    forms = {
        "calls": "{} model calls",
        "rate": "{:g} a minute",
        "cost": "${:g}",
        "turns": "{} turns",
        "seconds": "{:g} s",
        "game_seconds": "{:g} game seconds",
    }
    return ", ".join(form.format(limits[name]) for name, form in forms.items() if limits[name] is not None)


def usage_of(usage: dict[str, Any]) -> str:
    tokens, cost = usage["input_tokens"] + usage["output_tokens"], usage["cost_usd"]
    parts = [_counted(usage["actions"], "action"), _counted(usage["model_calls"], "model call")]
    parts += [f"{usage[name]} {name}" for name in ("refused", "unknown") if usage[name]]
    return ", ".join([*parts, *([f"{tokens:,} tokens"] if tokens else []), *([f"${cost:.4f}"] if cost else [])])


def closing_lines(result: dict[str, Any]) -> list[str]:
    lines = [printable(f"{result['status']}: {result['reason']}")]
    if result["status"] != "unclear":
        planners = " and ".join(WHO[who] for who in result["planned_by"] or [None])
        actors = ", ".join(f"{WHO[who]} {count}" for who, count in result["decided_by"].items() if count) or "none"
        times = f"{clock_time(result['game_seconds'])} in the game, {result['wall_seconds']:.1f} s here"
        score = "" if result["score"] is None else f", score {result['score']:g}"
        lines.append(f"Run {result['run_id']}: {usage_of(result)}{score}; {times}.")
        lines.append(f"Order read by {WHO[result['read_by']]}; planned by {planners}; actions decided by {actors}.")
    return lines


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _text(kind: str, data: dict[str, Any]) -> str | None:
    match kind:
        case "run":
            players = f"{data['agent']} plays {data['game']} with model {data['model'] or 'none'}"
            return f"Run {data['run_id']}: {players}. Limits: {limits_of(data['limits'])}."
        case "order" if data["text"]:
            return f"Order{' from ' + data['player'] if data.get('player') else ''}: {data['text']}"
        case "goals" if data["goals"]:
            return f"Goals, read by {WHO[data['by']]}: {'; '.join(goal['title'] for goal in data['goals'])}"
        case "progress":
            return "; ".join(f"{goal['title']}: {progress_of(goal)}" for goal in data["goals"] if progress_of(goal))
        case "plan" if data["by"] == "model" or (data["why"] == "start" and "steps" in data):
            steps = _counted(len(data.get("steps", [])), "step")
            return f"Plan by {WHO[data['by']]}, {steps}. {data.get('reason', '')}"
        case "command":
            return str(data["title"])
        case "response" if data["status"] not in ("done", "cancelled"):
            return f"{data['status']}: {data['title']}. {data['text']}"
        case "finished":
            return f"Order {data['status']}."
        case "control":
            return f"A person's control: {data['name']} {data.get('speed', '')}"
        case "note" | "said":
            return str(data["text"])
        case "action" | "lookup":
            return f"{spell(data['tool'], data['arguments'])} [{data['by']}] {data.get('skill') or data['reason']}"
        case "refusal":
            return f"refused {spell(data['tool'], data['arguments'])}: {data['message']}"
        case "outcome" if data["status"] != "confirmed" or "settled_by" in data:
            return f"action {data['action']} {data['status']}. {data.get('message', '')}"
        case "code" if data["verdict"] != "accepted":
            return f"Skill {data['name'] or 'without a name'} {data['verdict']}. {data['message']}"
        case "task":
            return f"Task: {data['text']} ({data['reason']})"
        case "reflex":
            return f"reflex {data['name']}"
        case "model":
            answer = data.get("error") or data.get("tool_call") or data["reply"]
            return f"{data['model']} on {data['purpose']}, {data['seconds']:.1f} s: {answer}"
    return None
