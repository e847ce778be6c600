"""The realm as an MCP server."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import AfterValidator, BaseModel, Field
from pydantic_core import to_json

from hireling.gamekit import Host
from hireling.games.realm import sight
from hireling.games.realm.rules import RULES
from hireling.games.realm.state import FISTS
from hireling.games.realm.terrain import Tile
from hireling.games.realm.training import USABLE_SKILLS
from hireling.games.realm.world import Realm

MOST_WAITING = 16

INSTRUCTIONS = (
    "You are one character in a world that does not wait. An action only returns `dispatched`: "
    "whether it worked shows a moment later, in `status` and its journal."
)


def _one_of(names: Iterable[str]) -> Any:
    """A field whose choices come from the rules file."""
    return Field(json_schema_extra={"enum": list(names)})


def _listed(names: Iterable[str]) -> AfterValidator:
    choices = list(names)

    def check(name: str) -> str:
        if name not in choices:
            raise ValueError(f"{name!r} is not one of {', '.join(choices)}")
        return name

    return AfterValidator(check)


_WEAPONS = [weapon for weapon in RULES.combat.damage if weapon != FISTS]

Spell = Annotated[str, _one_of(RULES.spells), _listed(RULES.spells)]
Skill = Annotated[str, _one_of(USABLE_SKILLS), _listed(USABLE_SKILLS)]
Good = Annotated[str, _one_of(RULES.goods), _listed(RULES.goods)]
Weapon = Annotated[str, _one_of(_WEAPONS), _listed(_WEAPONS)]
Facet = Annotated[str, _one_of(RULES.facets), _listed(RULES.facets)]
Count = Annotated[int, Field(ge=1)]


class Dispatched(BaseModel):
    status: Literal["dispatched"] = "dispatched"
    after: int = Field(description="The outcome will be in a journal entry with a higher id than this.")


class Tools:
    def __init__(self, host: Host[Realm]) -> None:
        self._host = host

    def _dispatch(self, verb: str, **arguments: bool | int | str | None) -> Dispatched:
        realm = self._host.world
        if len(realm.state.requests) >= MOST_WAITING:
            raise ToolError(f"{MOST_WAITING} requests are already waiting. Let a moment pass.")
        realm.request(verb, **arguments)
        return Dispatched(after=realm.state.journal[-1].id if realm.state.journal else 0)

    async def status(self) -> sight.Status:
        """The character, what is near, and the latest journal entries."""
        return sight.status(self._host.world.state)

    async def journal(self, after: int = 0) -> sight.Journal:
        """The entries with a higher id than `after`, out of the last 100."""
        return sight.Journal(entries=[entry for entry in self._host.world.state.journal if entry.id > after])

    async def places(self) -> sight.Places:
        """The known places and the shop's prices. A place's own tile may be unwalkable: any tile of its area counts."""
        return sight.places(self._host.world.state)

    async def map(self, facet: Facet) -> sight.Map:
        """The map of a facet, and its moongate."""
        return sight.Map(rows=RULES.facets[facet].rows, gate=RULES.facets[facet].gate)

    async def move(self, x: int, y: int) -> Dispatched:
        """Walk to a tile up to 64 away; beyond 16 the path search often fails. A closed door stops the living.

        A walk that ends on a moongate leads to the other facet.
        """
        here = self._host.world.state.hero.tile
        goal = Tile(here.facet, x, y)
        if goal.ground is None:
            raise ToolError(f"{x}, {y} is off the map of the {here.facet}.")
        if here.distance(goal) > RULES.walking.farthest:
            raise ToolError(f"{x}, {y} is over {RULES.walking.farthest} tiles away. Walk there in shorter legs.")
        return self._dispatch("move", x=x, y=y)

    async def halt(self) -> Dispatched:
        """Stop walking, casting, fighting and meditating."""
        return self._dispatch("halt")

    async def open_door(self) -> Dispatched:
        """Open the door beside the character. It shuts again by itself."""
        return self._dispatch("open_door")

    async def cast(self, spell: Spell) -> Dispatched:
        """Cast a ninjitsu spell. mirror_image needs a free follower slot; shadowjump needs the character hidden."""
        return self._dispatch("cast", spell=spell)

    async def use_skill(self, skill: Skill) -> Dispatched:
        """Try to hide, or to meditate, which restores mana faster until the next action."""
        return self._dispatch("use_skill", skill=skill)

    async def bandage(self) -> Dispatched:
        """Use up a bandage, which heals after some seconds. A second one meanwhile cancels the first."""
        return self._dispatch("bandage")

    async def attack(self, target: int | None = None) -> Dispatched:
        """Chase and fight a monster until told otherwise. Without a target: the nearest, else the dojo's dummy."""
        return self._dispatch("attack", target=target)

    async def open_shop(self) -> Dispatched:
        """In the shop, open its dialog. Walking closes it."""
        return self._dispatch("open_shop")

    async def buy(self, item: Good, count: Count) -> Dispatched:
        """Buy from the open shop dialog with backpack gold. Short stock or gold fills the order in part."""
        return self._dispatch("buy", item=item, count=count)

    async def answer_dialog(self, accept: bool) -> Dispatched:
        """Accept or decline the healer's offer, or close the shop's dialog."""
        return self._dispatch("answer_dialog", accept=accept)

    async def withdraw(self, count: Count) -> Dispatched:
        """In the bank, move gold to the backpack."""
        return self._dispatch("withdraw", count=count)

    async def deposit(self, count: Count) -> Dispatched:
        """In the bank, move gold from the backpack."""
        return self._dispatch("deposit", count=count)

    async def equip(self, item: Weapon) -> Dispatched:
        """Wield a weapon from the backpack."""
        return self._dispatch("equip", item=item)

    async def loot(self) -> Dispatched:
        """Take everything from the character's own corpse, from at most 2 tiles away."""
        return self._dispatch("loot")


def create_server(*, hosted: bool = False, seed: int = 0, scenario: str | None = None, speed: float = 1.0) -> MCPServer:
    server = MCPServer("realm", version=RULES.version, instructions=INSTRUCTIONS, log_level=None)
    host = Host(server, new=Realm.new, restore=Realm.restore, hosted=hosted, seed=seed, scenario=scenario, speed=speed)
    tools = Tools(host)
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    harmless_twice = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)
    counts_each_time = ToolAnnotations(destructive_hint=False, idempotent_hint=False, open_world_hint=False)
    moves_property = ToolAnnotations(destructive_hint=True, idempotent_hint=False, open_world_hint=False)
    for annotations, group in (
        (reads, (tools.status, tools.journal, tools.places, tools.map)),
        (harmless_twice, (tools.move, tools.halt, tools.open_door, tools.attack, tools.open_shop)),
        (counts_each_time, (tools.cast, tools.use_skill, tools.bandage)),
        (moves_property, (tools.buy, tools.answer_dialog, tools.withdraw, tools.deposit, tools.equip, tools.loot)),
    ):
        for tool in group:
            server.add_tool(tool, annotations=annotations)

    @server.resource("realm://tally", mime_type="application/json")
    async def tally() -> str:
        """The game's own account of requests, events and goods, for checking an agent from outside."""
        return to_json(host.world.state.tally).decode()

    return server
