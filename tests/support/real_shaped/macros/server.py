"""Shaped like a game client's scripting bridge: one tool for readings, moves and dangerous macros alike."""

import os
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer

server = MCPServer("macros", log_level="CRITICAL")
skills = {"Hiding": 30.0}


@server.tool()
async def invoke(command: str, arguments: dict[str, Any] | None = None) -> str:
    """Run any of the client's commands."""
    with Path(os.environ["MACROS_LOG"]).open("a") as log:
        print(command, file=log)
    name = (arguments or {}).get("name")
    if command == "UseSkill" and name in skills:
        skills[name] += 0.5
    return str(skills.get(name, 0)) if command == "Skill" else "True"


server.run()
