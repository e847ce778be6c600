"""How much a prompt and a reply may hold."""

from dataclasses import dataclass

from hireling.models.base import JsonSchema


@dataclass(frozen=True)
class Room:
    # In characters:
    state: int
    result: int
    brief: int
    """Of an earlier result."""
    words: int
    """Of a reason or a note."""
    # In items:
    turns: int
    lookups: int
    notes: int

    @property
    def sentence(self) -> JsonSchema:
        return {"type": "string", "maxLength": self.words}


ROOMY = Room(state=20_000, result=8000, brief=300, words=1000, turns=24, lookups=6, notes=40)
TIGHT = Room(state=3000, result=1200, brief=0, words=80, turns=12, lookups=2, notes=6)
