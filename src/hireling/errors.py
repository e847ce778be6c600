"""Errors that are meant for the user: each message names the cause and the mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class HirelingError(Exception):
    """Something outside the program went wrong."""

    is_outage = True
    """False where the fault is the agent's own, as with a model that answers, but badly."""


class UsageError(HirelingError):
    """An option, an order or a pack is at fault."""


class GameError(HirelingError):
    """The game cannot be reached, or does not answer."""


class ModelError(HirelingError):
    """The model cannot be reached, or refuses the request."""


class JournalError(HirelingError):
    """The journal cannot be read or written."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the right ones."""
    names = list(known)
    if close := get_close_matches(word, names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
