"""The workshop as an MCP server."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from hireling.gamekit import Host
from hireling.games.workshop.actions import Started, Turn
from hireling.games.workshop.rules import RULES_FILE, Handbook, load_rules
from hireling.games.workshop.scenarios import new_world
from hireling.games.workshop.terrain import Terrain
from hireling.games.workshop.things import Line, State
from hireling.games.workshop.world import Refused, World

INSTRUCTIONS = """\
A crafting town. The avatar and its helpers act at the same time, each doing one thing at once and carrying one stack.
An action returns at once, with the seconds until it ends. Walk to a thing before you use it.
To craft: put one craft's materials on a station, craft, then take the product off. To build: lay out a site, put the
materials on it, then build. Only what is in containers and hands counts as stock."""

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
MOVES = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)
ACTS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=False, open_world_hint=False)

Name = Annotated[str, Field(description='Who acts: "avatar" or a helper\'s name.')]
Count = Annotated[int, Field(ge=1)]
Text = Annotated[str, Field(min_length=1, max_length=1000)]


class Chart(BaseModel):
    rows: list[str] = Field(description="rows[y][x] is a tile's symbol.")
    legend: dict[str, str]
    deposits: dict[str, str] = Field(description="The ore that a mine on each symbol yields.")


def create_server(
    *,
    hosted: bool = False,
    seed: int = 0,
    scenario: str | None = None,
    speed: float = 1.0,
    rules_file: Path = RULES_FILE,
) -> MCPServer:
    rules = load_rules(rules_file)
    terrain = Terrain(rules.map)
    server = MCPServer("workshop", version=rules.version, instructions=INSTRUCTIONS, log_level="WARNING")
    host = Host(
        server,
        new=partial(new_world, rules, terrain),
        restore=partial(World.restore, rules, terrain),
        hosted=hosted,
        seed=seed,
        scenario=scenario,
        speed=speed,
    )
    _add_readings(server, host)
    _add_actions(server, host)
    _add_chat(server, host)
    return server


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise ToolError(str(refusal)) from refusal


def _add_readings(server: MCPServer, host: Host[World]) -> None:
    @server.tool(annotations=READS)
    async def get_state() -> State:
        """The town now: stock, actors, buildings, sites, trees and piles, with the ids that actions take."""
        return host.world.state()

    @server.tool(annotations=READS)
    async def get_rules() -> Handbook:
        """Recipes, building costs, sizes and times. They do not change during a game."""
        return Handbook.model_validate(host.world.rules.model_dump(include=set(Handbook.model_fields)))

    @server.tool(annotations=READS)
    async def get_map() -> Chart:
        """The terrain, with the ground that buildings can stand on. It does not change during a game."""
        world = host.world
        return Chart(rows=world.terrain.rows, legend=world.rules.map.legend, deposits=world.rules.map.deposits)


def _add_actions(server: MCPServer, host: Host[World]) -> None:
    @contextmanager
    def turn_of(actor: str) -> Iterator[Turn]:
        with _refusals():
            yield Turn(host.world, actor)

    @server.tool(annotations=MOVES)
    async def walk_to(actor: Name, target: str) -> Started:
        """Walk until a building, site, tree or pile, given by its id, is in reach (at most one tile away)."""
        with turn_of(actor) as turn:
            return turn.walk_to(target)

    @server.tool(annotations=MOVES)
    async def walk(actor: Name, x: int, y: int) -> Started:
        """Walk onto a tile of grass or woodland."""
        with turn_of(actor) as turn:
            return turn.walk((x, y))

    @server.tool(annotations=ACTS)
    async def fell(actor: Name, tree: str) -> Started:
        """Fell a grown tree in reach. Its wood and seeds land in a pile on its tile, and stay there until taken."""
        with turn_of(actor) as turn:
            return turn.fell(tree)

    @server.tool(annotations=ACTS)
    async def mine(actor: Name, mine: str, count: Count = 1) -> Started:
        """Dig pieces of ore from a mine in reach, into hands that are empty or hold that ore. Mines refill slowly."""
        with turn_of(actor) as turn:
            return turn.mine(mine, count)

    @server.tool(annotations=ACTS)
    async def take(actor: Name, source: str, item: str, count: Count = 1) -> Started:
        """Take goods from a pile, container, station or site in reach. Hands hold one stack of one item."""
        with turn_of(actor) as turn:
            return turn.take(source, item, count)

    @server.tool(annotations=ACTS)
    async def put(actor: Name, target: str, count: Count | None = None) -> Started:
        """Put what is carried (all of it, unless counted) into a container, station or site in reach.

        A station (workbench or furnace) takes no more than the materials of one craft.
        """
        with turn_of(actor) as turn:
            return turn.put(target, count)

    @server.tool(annotations=ACTS)
    async def drop(actor: Name, count: Count | None = None) -> Started:
        """Drop what is carried (all of it, unless counted) in a pile underfoot. It then no longer counts as stock."""
        with turn_of(actor) as turn:
            return turn.drop(count)

    @server.tool(annotations=MOVES)
    async def label(actor: Name, container: str, item: str | None = None) -> Started:
        """Make a container in reach take only this item, or anything if none is given."""
        with turn_of(actor) as turn:
            return turn.label(container, item)

    @server.tool(annotations=ACTS)
    async def craft(actor: Name, station: str, item: str) -> Started:
        """Craft one item at a station in reach that holds exactly its materials. It stays there until taken."""
        with turn_of(actor) as turn:
            return turn.craft(station, item)

    @server.tool(annotations=ACTS)
    async def lay_out(
        actor: Name, kind: str, ore: str | None = None, x: int | None = None, y: int | None = None
    ) -> Started:
        """Mark a site for a building, from anywhere, and return its id. `ore` chooses what a mine is to yield.

        It takes the free, suitable ground nearest to x, y, or else to the actor. Next, put its materials on it.
        """
        with turn_of(actor) as turn:
            return turn.lay_out(kind, ore, (turn.actor.x if x is None else x, turn.actor.y if y is None else y))

    @server.tool(annotations=ACTS)
    async def build(actor: Name, site: str) -> Started:
        """Finish a site in reach that holds all its materials. The building keeps the site's id."""
        with turn_of(actor) as turn:
            return turn.build(site)

    @server.tool(annotations=ACTS)
    async def plant(actor: Name, garden: str) -> Started:
        """Plant one carried seed in a free field of a garden in reach. Its fields are the 8 tiles around it."""
        with turn_of(actor) as turn:
            return turn.plant(garden)

    @server.tool(annotations=ACTS)
    async def summon(actor: Name) -> Started:
        """Call up one more helper, and return its name as the id. Only the avatar can."""
        with turn_of(actor) as turn:
            return turn.summon()


def _add_chat(server: MCPServer, host: Host[World]) -> None:
    @server.tool(annotations=ACTS)
    async def say(actor: Name, text: Text) -> Started:
        """Speak to the players. It takes no time, and a busy actor can do it."""
        world = host.world
        with _refusals():
            world.add_line(world.town.replies, world.actor(actor).name, text)
        return Started(seconds=0)

    @server.tool(annotations=ACTS)
    async def player_say(player: Annotated[str, Field(min_length=1, max_length=40)], text: Text) -> Line:
        """For people, not agents: write a line in the chat as this player."""
        world = host.world
        return world.add_line(world.town.chat, player, text)
