"""Notices play that leads nowhere."""

from collections import Counter, deque
from collections.abc import Hashable

from hireling.planning.turns.history import Turn

REMEMBERED = 200
WARN_AFTER = 2
END_AFTER = 20


class Rut:
    """The latest run of fruitless turns: those that failed, and those that only brought back what was seen before."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._seen: deque[int] = deque(maxlen=REMEMBERED)

    def note(self, turn: Turn, state: Hashable) -> None:
        """`state` is the one after the turn."""
        mark = hash((str(turn), turn.result, state))
        if turn.status == "confirmed" and mark not in self._seen:
            self.turns.clear()
        else:
            self.turns.append(turn)
        self._seen.append(mark)

    @property
    def depth(self) -> int:
        """How many turns the model should be warned of."""
        return len(self.turns) if len(self.turns) >= WARN_AFTER else 0

    def worn_out(self) -> set[str]:
        """The tools that it has tried more than once."""
        return {name for name, count in Counter(turn.call.name for turn in self.turns).items() if count > 1}

    def cause(self) -> str | None:
        """Why the run must end, if it must."""
        if len(self.turns) < END_AFTER:
            return None
        return f"stalled: {END_AFTER} turns in a row brought nothing new. The last: {self.turns[-1].brief(300)}"
