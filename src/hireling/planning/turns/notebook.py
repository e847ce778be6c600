"""A working memory of bounded size: the model's notes, and the guesses that the harness saw fail."""

import json
import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Any, Literal, get_args

from pydantic import BaseModel

from hireling.models import ToolCall
from hireling.models.base import JsonSchema
from hireling.models.calls import object_of
from hireling.planning.turns.seat import Seat

LONGEST_NOTE = 400
MOST_WRONG = 500

Kind = Literal["fact", "hypothesis", "constraint", "candidate"]
Status = Literal["open", "likely", "wrong"]


class Note(BaseModel):
    kind: Kind
    text: str
    status: Status = "open"
    number: int = 0


class Miss(BaseModel):
    values: list[str]
    line: str
    """The guess, with what the game said to it."""

    def is_named_in(self, text: str) -> bool:
        """Whether the text holds every argument, and not as part of a longer word or number."""
        found = (value in text and re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text) for value in self.values)
        return bool(self.values) and all(found)


class Contents(BaseModel):
    notes: list[Note] = []
    written: int = 0
    wrong: dict[str, Miss] = {}
    """The model cannot change these."""


class Notebook:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._room = seat, seat.room
        self._owner = f"notebook/{seat.worker}"
        self._contents = Contents.model_validate(seat.job.memory(self._owner))
        self._read = 0

    def mark_misses(self) -> None:
        wrong = self._contents.wrong
        for _, turn in self._seat.turns_since(self._read):
            if turn.missed:
                values = [_plain(str(value)) for value in turn.call.arguments.values()]
                wrong[_key(turn.call)] = Miss(values=values, line=turn.brief(self._room.brief))
                if len(wrong) > MOST_WRONG:
                    del wrong[next(iter(wrong))]
                self._save()
        self._read = self._seat.played

    def objection(self, call: ToolCall) -> str | None:
        return "that guess has been tried, and was wrong" if _key(call) in self._contents.wrong else None

    def write(self, notes: Sequence[Note], forget: Collection[int]) -> None:
        contents = self._contents
        kept = {note.text: note for note in contents.notes if note.number not in forget}
        for note in notes:
            if text := " ".join(note.text.split())[:LONGEST_NOTE]:
                contents.written += text not in kept
                number = kept[text].number if text in kept else contents.written
                kept[text] = note.model_copy(update={"text": text, "number": number})
        contents.notes = list(kept.values())[-self._room.notes :]
        self._save()

    def pages(self) -> dict[str, Any]:
        """For the prompt."""
        wrong = [miss.line for miss in self._contents.wrong.values()][-self._room.notes :]
        return {"notes": self._contents.notes, "wrong": wrong, "most_notes": self._room.notes}

    def shapes(self) -> dict[str, JsonSchema]:
        """Of the parts of a reply that write here."""
        note = object_of(kind={"enum": get_args(Kind)}, text=self._room.sentence, status={"enum": get_args(Status)})
        most = max(1, self._room.notes // 5)
        return {
            "notes": {"type": "array", "items": note, "maxItems": most},
            "forget": {
                "type": "array",
                "items": {"type": "integer", "minimum": 1, "maximum": 99_999},
                "maxItems": most,
            },
        }

    def summary(self) -> dict[str, list[str]]:
        """For people: the notes by kind, and the wrong guesses."""
        headings = {"fact": "facts", "hypothesis": "hypotheses", "constraint": "constraints", "candidate": "candidates"}
        summary: dict[str, list[str]] = {heading: [] for heading in headings.values()}
        for note in self._contents.notes:
            summary[headings[note.kind]].append(note.text if note.status == "open" else f"{note.text} ({note.status})")
        return summary | {"wrong": self.pages()["wrong"]}

    def _save(self) -> None:
        for note in self._contents.notes:
            if note.kind == "candidate" and note.status != "wrong":
                text = _plain(note.text)
                if any(miss.is_named_in(text) for miss in self._contents.wrong.values()):
                    note.status = "wrong"
        self._seat.job.remember(self._owner, self._contents.model_dump())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _key(call: ToolCall) -> str:
    return _plain(json.dumps([call.name, call.arguments], sort_keys=True, ensure_ascii=False))
