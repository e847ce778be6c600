"""Give an order in plain words, and a crew of agents carries it out in the game."""

from hireling.errors import HirelingError, UsageError

# The runtime takes a second to import, which `hireling --help` and game servers should not pay.
lazy from hireling.api import Options, Result, Run, play, play_async, resume, resume_async

__all__ = ["HirelingError", "Options", "Result", "Run", "UsageError", "play", "play_async", "resume", "resume_async"]
