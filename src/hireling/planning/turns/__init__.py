"""Playing one turn at a time: what `single`, `memory`, `tools`, `sdk` and `hireling gate` share."""

from hireling.planning.turns.history import Turn
from hireling.planning.turns.loop import Action, Move, take_turns
from hireling.planning.turns.seat import ACTION, Seat

__all__ = ["ACTION", "Action", "Move", "Seat", "Turn", "take_turns"]
