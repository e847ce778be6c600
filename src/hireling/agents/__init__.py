"""The agent designs. Each is one short file, put together from the parts in `planning` and `skills`."""

import pkgutil
from importlib.metadata import entry_points
from typing import Protocol, cast

from hireling.errors import UsageError, suggest
lazy from hireling.planning.job import Job
lazy from hireling.runtime.shift import Ending

BUNDLED = ("crew", "two-speed", "voyager", "peers", "single", "memory", "tools", "sdk", "person")
EXPLORERS = ("voyager",)
"""Without an order, these find their own tasks and do not take the pack's default."""


class Agent(Protocol):
    async def __call__(self, job: Job, /) -> Ending:
        """Work on the job. The run cancels this when the goal holds, so return only to give up or to claim success."""


def agent_names() -> list[str]:
    return [*BUNDLED, *sorted(entry_points(group="hireling.agents").names)]


def find_agent(name: str) -> Agent:
    if name in BUNDLED:
        return cast(Agent, pkgutil.resolve_name(f"hireling.agents.{name.replace('-', '_')}:play"))
    for entry in entry_points(group="hireling.agents", name=name):
        return cast(Agent, entry.load())
    raise UsageError(f"There is no agent {name!r}. {suggest(name, agent_names())}")
