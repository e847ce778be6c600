"""Crafter as an MCP server."""

from importlib.metadata import version
from importlib.util import find_spec

from mcp.server.mcpserver import MCPServer
lazy from crafter.constants import actions

from hireling.errors import UsageError
from hireling.gamekit.gym import gym_server
lazy from hireling.games.crafter.env import CrafterEnv
lazy from hireling.games.crafter.sight import describe

INSTRUCTIONS = (
    "Survive, and unlock the 22 achievements. `look` shows the 9x7 tiles around you; `act` takes one step. "
    "A move also turns you. `do` gathers, drinks, eats or strikes what you face, and `place_` puts a thing there. "
    "`make_` needs a table next to you, and for iron a furnace too. An action that cannot work wastes its step."
)


def create_server(*, hosted: bool = False, seed: int = 0, scenario: str | None = None, speed: float = 1.0) -> MCPServer:
    """Crafter's time moves only with the player's actions, so `speed` changes nothing."""
    if find_spec("crafter") is None:
        raise UsageError('Crafter is not installed. Add it with: pip install "crafter>=1.8.3,<1.9"')
    return gym_server(
        "crafter",
        {"survival": CrafterEnv},
        actions,
        describe=describe,
        instructions=INSTRUCTIONS,
        version=f"1+crafter.{version('crafter')}",
        frames=True,
        hosted=hosted,
        seed=seed,
        scenario=scenario,
    )
