"""Give an order in plain words, and a crew of agents carries it out in the game."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hireling.errors import HirelingError, UsageError

if TYPE_CHECKING:
    from hireling.api import Options, Result, Run, play, play_async, resume, resume_async

__all__ = ["HirelingError", "Options", "Result", "Run", "UsageError", "play", "play_async", "resume", "resume_async"]


def __getattr__(name: str) -> Any:
    """The runtime takes a second to import, which `hireling --help` and game servers should not pay."""
    if name in __all__:
        return getattr(import_module("hireling.api"), name)
    raise AttributeError(f"module 'hireling' has no attribute {name!r}")
