"""What Crafter's screen shows, as text and numbers. Nothing beyond the 9x7 view gets through."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from hireling.games.crafter.env import CrafterEnv

Direction = Literal["left", "right", "up", "down"]

DIRECTIONS: dict[tuple[int, ...], Direction] = {(-1, 0): "left", (1, 0): "right", (0, -1): "up", (0, 1): "down"}
ARROWS = {"left": "<", "right": ">", "up": "^", "down": "v"}
SYMBOLS = {
    "player": "@",
    "grass": ".",
    "sand": ":",
    "path": "_",
    "water": "~",
    "lava": "!",
    "tree": "t",
    "stone": "#",
    "coal": "c",
    "iron": "i",
    "diamond": "d",
    "table": "T",
    "furnace": "F",
    "plant": "p",
    "ripe_plant": "P",
    "cow": "C",
    "zombie": "Z",
    "skeleton": "S",
    "edge": "X",
}
LEGEND = ", ".join(f"{symbol} {name}" for name, symbol in SYMBOLS.items()) + ", <>^v an arrow in flight"
VITALS = ("health", "food", "drink", "energy")


class Sight(BaseModel):
    view: list[str] = Field(description=f"7 rows of 9 tiles, top row first, the player in the middle: {LEGEND}.")
    sees: dict[str, int] = Field(description="Each kind of thing in view, with the steps to the nearest one.")
    facing: Direction
    ahead: str = Field(description="What is on the tile that the player faces.")
    x: int = Field(description="Steps taken to the right of the start, less those to the left.")
    y: int = Field(description="Steps taken down from the start, less those up.")
    daylight: float = Field(description="From 0 at midnight to 1 at noon. A day has 300 steps.")
    sleeping: bool
    health: int = Field(description="From 0 to 9, as are food, drink and energy. At 0 the episode ends.")
    food: int
    drink: int
    energy: int
    inventory: dict[str, int] = Field(description="What the player carries, up to 9 of each. Leaves out what is 0.")
    achievements: list[str]
    tally: dict[str, int] = Field(description="How often the player has done what each of those achievements is for.")


def _tile(material: str | None, thing: Any) -> tuple[str, str]:
    """A tile's name and symbol. A creature or a plant hides the ground."""
    if thing is None:
        name = material or "edge"
    elif thing.texture == "plant-ripe":
        name = "ripe_plant"
    else:
        name = type(thing).__name__.lower()
    return name, ARROWS[DIRECTIONS[tuple(thing.facing)]] if name == "arrow" else SYMBOLS[name]


def describe(env: CrafterEnv, observation: None) -> Sight:
    world, player = env.world, env.player
    x, y = player.pos.tolist()
    tiles = {(dx, dy): _tile(*world[x + dx, y + dy]) for dy in range(-3, 4) for dx in range(-4, 5)}
    sees: dict[str, int] = {}
    for (dx, dy), (name, _) in tiles.items():
        if name != "player":
            sees[name] = min(abs(dx) + abs(dy), sees.get(name, len(tiles)))
    tally = {name: count for name, count in player.achievements.items() if count}
    return Sight(
        view=["".join(tiles[dx, dy][1] for dx in range(-4, 5)) for dy in range(-3, 4)],
        sees=sees,
        facing=DIRECTIONS[player.facing],
        ahead=tiles[player.facing][0],
        x=x - world.area[0] // 2,
        y=y - world.area[1] // 2,
        daylight=round(float(world.daylight), 2),
        sleeping=player.sleeping,
        inventory={item: count for item, count in player.inventory.items() if count and item not in VITALS},
        achievements=list(tally),
        tally=tally,
        **{vital: player.inventory[vital] for vital in VITALS},
    )
