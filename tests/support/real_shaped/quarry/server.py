"""Shaped like a Minecraft bridge: a process for each bot, prose for answers, and failures reported as successes.

The world is a folder, which the processes share.
"""

import sys
from pathlib import Path

from mcp.server.mcpserver import MCPServer

world, bot = Path(sys.argv[1]), sys.argv[2]
server = MCPServer("quarry", log_level="CRITICAL")
bag = world / f"{bot}.bag"
calls = {"look": 0, "dig": 0}


@server.tool(name="list-inventory", structured_output=False)
def list_inventory() -> str:
    calls["look"] += 1
    if calls["look"] < 3:
        return "Bot is still connecting. Please wait a moment and try again."
    items = bag.read_text().split() if bag.exists() else []
    lines = [f"- {item} (x{items.count(item)})" for item in dict.fromkeys(items)]
    return "\n".join([f"Found {len(lines)} items in inventory:", *lines]) if lines else "Inventory is empty"


@server.tool(name="dig-block", structured_output=False)
def dig_block(block: str) -> str:
    calls["dig"] += 1
    if calls["dig"] % 3 == 0:
        return f"Failed: no {block} within reach"
    with bag.open("a") as file:
        print(block, file=file)
    return f"Dug {block}"


server.run()
