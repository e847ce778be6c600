"""A small game for testing the runtime. Tests reach its world through `games[-1]`, and can make it misbehave."""

import asyncio
import json
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from hireling.gamekit import Host

PACK = Path(__file__).parent
games, servers = [], []
faults = {}
"""Tool name to a list of what goes wrong with its next calls: "lost" (done, no reply) or "dropped" (neither)."""


class World:
    def __init__(self, seed=0, scenario=None, workers=None):
        self.time, self.apples, self.coins, self.ladders, self.stings = 0.0, 0, 100, 0, 0
        self.pickers = ["ann", "bob", "cat", "dan"][: workers or 2]
        self.chat, self.said, self.received, self.blind = [], [], [], False

    def advance(self, to):
        self.time = max(self.time, to)

    def save(self):
        return json.dumps(vars(self))

    @classmethod
    def restore(cls, snapshot):
        world = cls()
        vars(world).update(json.loads(snapshot))
        return world


def create_server(hosted=False, speed=1.0):
    server = MCPServer("orchard", version="1", log_level="CRITICAL")
    host = Host(server, new=World, restore=World.restore, hosted=hosted, speed=speed)
    games[:], servers[:] = [host], [server]

    async def receive(tool, who, **changes):
        world, fault = host.world, faults[tool].pop(0) if faults.get(tool) else None
        if fault != "dropped":
            world.received.append([tool, who, round(world.time, 3)])
            for key, change in changes.items():
                setattr(world, key, getattr(world, key) + change)
        if fault:
            await asyncio.sleep(3600)
        return "ok"

    @server.tool()
    async def look() -> str:
        world = host.world
        hidden = {"received", "said", "blind", *(["apples", "ladders"] if world.blind else [])}
        return json.dumps({key: value for key, value in vars(world).items() if key not in hidden})

    @server.tool()
    async def pick(who: str, count: int = 1) -> str:
        """Pick apples."""
        return await receive("pick", who, apples=count)

    @server.tool()
    async def buy(who: str) -> str:
        """Buy a ladder for 30 coins."""
        if host.world.coins < 30:
            raise ToolError("too few coins")
        return await receive("buy", who, coins=-30, ladders=1)

    @server.tool()
    async def donate(who: str) -> str:
        """Give a coin away. Nothing shows that it happened."""
        return await receive("donate", who)

    @server.tool()
    async def poke_hive(who: str) -> str:
        return await receive("poke_hive", who, stings=1)

    @server.tool()
    async def soothe(who: str) -> str:
        return await receive("soothe", who, stings=-1)

    @server.tool()
    async def say(who: str, text: str) -> str:
        host.world.said.append([who, text])
        return "ok"

    @server.tool()
    async def burn_orchard() -> str:
        return await receive("burn_orchard", "")

    return server


def same_server():
    """The last server again, for a world that outlives its runs."""
    return servers[-1]


def world():
    return games[-1].world


def received(tool=None):
    return [call for call in world().received if tool in (None, call[0])]
