"""A model that answers as one did in a recorded run, and says where the new run departs from it."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel, ValidationError

from hireling.errors import ModelError, UsageError
from hireling.models.base import Reply, Request, ToolCall
from hireling.models.transcript import digest
from hireling.runtime.journal import Event, Journal

MARK = 4
"""How much of a message's digest a recording keeps."""


class Take(BaseModel):
    """One recorded reply, and a line of a replay file."""

    purpose: str
    worker: str | None = None
    model: str = ""
    capable: bool = True
    latency: float = 0.0
    asked: str = ""
    """A mark for each message of the request. Without any, the reply fits every request of its purpose."""
    reply: str = ""
    tool_call: ToolCall | None = None
    cut_off: bool = False
    probabilities: dict[str, float] | None = None


class ReplayModel:
    """Replies are matched by what was asked, so workers may ask in any order.

    A request that was never recorded gets the next reply of its purpose, and the first such reply bears a note.
    """

    priced = True
    takes_images = False

    def __init__(self, source: str) -> None:
        takes = _read(Path(source).expanduser()) if source.endswith(".jsonl") else _recorded(source)
        self.name = f"replay:{source}"
        self.capable = any(take.capable for take in takes)
        self.latency = takes[0].latency if takes else 0.0
        self.departure: str | None = None
        self._asked = 0
        self._unused: defaultdict[str, deque[Take]] = defaultdict(deque)
        for take in takes:
            self._unused[take.purpose].append(take)

    async def complete(self, request: Request) -> Reply:
        self._asked += 1
        unused = self._unused[request.purpose]
        if not unused:
            fault = f"{self.name} has no reply left for call {self._asked} ({request.purpose})."
            raise ModelError(
                f"{fault} {self.departure or 'Use the game, order, seed and options of the recorded run.'}"
            )
        asked = _marks(digest(message) for message in request.messages)
        take = _closest(unused, asked, request.worker)
        unused.remove(take)
        reply = Reply(take.reply, take.tool_call, cost=0.0, cut_off=take.cut_off, probabilities=take.probabilities)
        if take.asked in (asked, "") or self.departure:
            return reply
        place = f"call {self._asked} ({request.purpose})"
        self.departure = f"The run departs from the recording at {place}: {_difference(request, asked, take)}."
        return replace(reply, note=self.departure)

    async def aclose(self) -> None:
        pass


def export_replay(run: str, file: str | Path) -> int:
    """Write a run's replies to a file for `replay:FILE.jsonl`, and count them."""
    takes = _recorded(run)
    lines = "".join(f"{take.model_dump_json(exclude_defaults=True)}\n" for take in takes)
    Path(file).write_text(lines, encoding="utf-8")
    return len(takes)


def _closest(unused: deque[Take], asked: str, worker: str | None) -> Take:
    exact = next((take for take in unused if (take.asked, take.worker) == (asked, worker)), None)
    exact = exact or next((take for take in unused if take.asked == asked), None)
    return exact or next((take for take in unused if take.worker == worker), unused[0])


def _difference(request: Request, asked: str, take: Take) -> str:
    index = next(i for i, (new, old) in enumerate(zip_longest(asked.split(), take.asked.split())) if new != old)
    if index == len(request.messages):
        return "the recorded request had more messages"
    message = request.messages[index]
    return f"message {index + 1} ({message.role}, {message.text[:60]!r}) is not the recorded one"


def _marks(digests: Iterable[str]) -> str:
    return " ".join(digest[:MARK] for digest in digests)


def _recorded(run: str) -> list[Take]:
    with Journal.open() as journal:
        events = journal.events(journal.find(run).run_id, kinds=["model"])
        return [_take(event) for event in events if "reply" in event.data]


def _take(event: Event) -> Take:
    asked = _marks(entry if isinstance(entry, str) else entry["id"] for entry in event.data["messages"])
    return Take.model_validate({**event.data, "worker": event.worker, "asked": asked})


def _read(file: Path) -> list[Take]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read the replay file {file}: {error}.") from error
    takes = []
    for number, line in enumerate(lines, 1):
        try:
            takes += [Take.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            raise UsageError(f"{file}, line {number}: {' '.join([*map(str, fault['loc']), fault['msg']])}.") from error
    return takes
