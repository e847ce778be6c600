"""Model calls in the journal. A message that recent calls already stored is kept as its digest alone."""

import hashlib
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from hireling.models.base import Message, Model, Reply, Request
lazy from hireling.runtime.journal import Event
lazy from hireling.runtime.log import Log

REMEMBERED = 1000
MESSAGE = TypeAdapter(Message)


class Transcript:
    def __init__(self, log: Log, model: Model) -> None:
        self._log = log
        self._model = model
        self._stored: OrderedDict[str, None] = OrderedDict()
        self._latest: dict[int, tuple[Message, str]] = {}
        """The last request's messages by identity, with their digests: a conversation sends most of them again."""

    def add(self, request: Request, seconds: float, *, reply: Reply | None = None, error: str | None = None) -> None:
        outcome = {"error": error} if reply is None else _reply_fields(reply)
        self._latest = {id(m): self._latest.get(id(m)) or (m, digest(m)) for m in request.messages}
        self._log.add(
            "model",
            worker=request.worker,
            purpose=request.purpose,
            model=self._model.name,
            capable=self._model.capable,
            latency=self._model.latency,
            messages=[self._entry(*self._latest[id(message)]) for message in request.messages],
            seconds=round(seconds, 4),
            **outcome,
        )
        if reply and reply.note:
            self._log.add("note", worker=request.worker, text=reply.note)

    def _entry(self, message: Message, key: str) -> dict[str, Any] | str:
        if key in self._stored:
            self._stored.move_to_end(key)
            return key
        self._stored[key] = None
        if len(self._stored) > REMEMBERED:
            self._stored.popitem(last=False)
        entry = {"id": key, **MESSAGE.dump_python(message, exclude_defaults=True, exclude={"images", "stable"})}
        return entry | {"images": len(message.images)} if message.images else entry


def digest(message: Message) -> str:
    """Stands for what a message says. Call ids are left out: providers make them up anew in each run."""
    call = message.tool_call and (message.tool_call.name, message.tool_call.arguments)
    return hashlib.sha256(f"{message.role} {call!r} {message.text}".encode(errors="replace")).hexdigest()[:12]


def _reply_fields(reply: Reply) -> dict[str, Any]:
    extras = {
        "tool_call": reply.tool_call and {"name": reply.tool_call.name, "arguments": reply.tool_call.arguments},
        "cut_off": reply.cut_off,
        "probabilities": reply.probabilities,
    }
    return {
        "reply": reply.text,
        **{key: value for key, value in extras.items() if value},
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost": reply.cost,
    }


def restore(events: Iterable[Event]) -> Iterator[Event]:
    """A run's events from its start, with the messages of each model call written out in full."""
    known: dict[str, dict[str, Any]] = {}
    for event in events:
        if event.kind == "model":
            entries = event.data["messages"]
            known |= {entry["id"]: entry for entry in entries if not isinstance(entry, str)}
            messages = [known[entry] if isinstance(entry, str) else entry for entry in entries]
            event = replace(event, data={**event.data, "messages": messages})
        yield event
