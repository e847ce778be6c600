"""Turns that have been played, in the words that a model is shown."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from hireling.models import Image, ToolCall
from hireling.models.prompts import compact_json
from hireling.runtime.decisions import Outcome, spell
from hireling.runtime.log import Log
from hireling.runtime.replies import Picture, shorten

VERDICTS = {
    "confirmed": "",
    "rejected": "The game rejected it: ",
    "refused": "Refused, and not sent: ",
    "unknown": "It is unknown whether this took effect: ",
}


@dataclass(frozen=True, slots=True)
class Turn:
    call: ToolCall
    status: str
    """As in `Outcome`."""
    result: str
    images: tuple[Image, ...] = ()
    missed: bool = False
    """Whether it was a guess, and wrong."""

    def __str__(self) -> str:
        return spell(self.call.name, self.call.arguments)

    def brief(self, limit: int) -> str:
        """The call and the start of its result, on one line. With no room for that, only whether it worked."""
        if not limit:
            return str(self) if self.status == "confirmed" else f"{self} -> {self.status}"
        result = " ".join(self.result[: limit + 1].split())
        return f"{self} -> {result[:limit]}{'...' if len(self.result) > limit else ''}"


def show(value: Any, hidden: Collection[str], limit: int) -> str:
    """A state or a result as text, without the keys that are the harness's business."""
    if isinstance(value, dict):
        value = {key: item for key, item in value.items() if key not in hidden}
    return shorten(value if isinstance(value, str) else compact_json(value), limit)


def as_images(pictures: Iterable[Picture]) -> tuple[Image, ...]:
    return tuple(Image(picture.media_type, picture.data) for picture in pictures)


def turn_of(call: ToolCall, outcome: Outcome, hidden: Collection[str], limit: int) -> Turn:
    reply = outcome.reply
    said = show(reply.value if reply and outcome.ok else outcome.message, hidden, limit)
    images = as_images(reply.pictures) if reply else ()
    return Turn(call, outcome.status, VERDICTS[outcome.status] + (said or ("[image]" if images else "Done.")), images)


def recall(log: Log, worker: str, count: int, hidden: Collection[str], limit: int) -> Iterator[tuple[Turn, Any]]:
    """The last turns in the journal, whoever played them, each with its result as data."""
    events = [e for e in log.recent(["action", "outcome", "lookup", "refusal"], 3 * count) if e.worker == worker]
    outcomes = {event.data["action"]: event.data for event in events if event.kind == "outcome"}
    for event in events:
        if event.kind != "outcome":
            told = outcomes.get(event.seq, {"status": "unknown"}) if event.kind == "action" else event.data
            status, said = told.get("status", "refused"), told.get("message") or told.get("result")
            call = ToolCall(event.data["tool"], event.data["arguments"])
            yield Turn(call, status, VERDICTS[status] + show(said or "no reply was kept", hidden, limit)), said


def renamed(turn: Turn, name: str) -> Turn:
    return replace(turn, call=replace(turn.call, name=name))
