"""What a player may call: the game's allowed tools, and a few of the harness's own."""

import re

from hireling.errors import suggest
from hireling.models import ToolCall, ToolSpec
from hireling.models.calls import object_of
from hireling.planning.job import Job
from hireling.runtime.toolbox import Rule, Tool

LONGEST_WAIT = 60
LONGEST_DESCRIPTION = 2000
_REASON = object_of(reason={"type": "string", "maxLength": 300})
_SECONDS = object_of(seconds={"type": "number", "minimum": 0.1, "maximum": LONGEST_WAIT})

WAIT = Tool("wait", "Let game time pass.", _SECONDS, None, reads=True)
CLAIM = Tool("claim_done", "End the run, once the order has been carried out.", _REASON, None, reads=False)
GIVE_UP = Tool("give_up", "End the run as a failure. Only if nothing can work.", _REASON, None, reads=False)


class Menu:
    def __init__(self, job: Job) -> None:
        self._toolbox = job.game.toolbox
        self.tools: dict[str, Tool] = {}
        """By the name under which each is offered."""
        self.specs: dict[str, ToolSpec] = {}
        for tool in self._toolbox.tools.values():
            self._add(tool)
        if job.pack.time.turn is None:
            self._add(WAIT)
        if not (job.mission.provable or job.mission.standing_order):
            self._add(CLAIM)
        self._add(GIVE_UP)

    def free_name(self, wanted: str) -> str:
        """A name that no tool has, and that every provider accepts, as they do not all that MCP allows."""
        name = re.sub(r"[^\w-]", "_", wanted, flags=re.ASCII)[:56]
        while name in self.tools:
            name += "_"
        return name

    def name_of(self, tool: str) -> str:
        """Under which a tool of the game is offered."""
        return next((name for name, offered in self.tools.items() if offered.name == tool), tool)

    def is_own(self, name: str) -> bool:
        return any(self.tools.get(name) is tool for tool in (WAIT, CLAIM, GIVE_UP))

    def rule(self, call: ToolCall) -> Rule | None:
        """The pack's rule for a call to the game."""
        tool = self.tools.get(call.name)
        return self._toolbox.rule(tool.name, call.arguments) if tool and not self.is_own(call.name) else None

    def fault(self, call: ToolCall) -> str | None:
        """Why this call could never be made, whatever the state."""
        if not (tool := self.tools.get(call.name)):
            return f"There is no tool {call.name!r}. {suggest(call.name, self.tools)}"
        if not (self.is_own(call.name) or self.rule(call)):
            return self._toolbox.why_denied(tool.name)
        return tool.fault(call.arguments)

    def _add(self, tool: Tool) -> None:
        name = self.free_name(tool.name)
        self.tools[name] = tool
        self.specs[name] = ToolSpec(name, tool.description[:LONGEST_DESCRIPTION], tool.schema)
