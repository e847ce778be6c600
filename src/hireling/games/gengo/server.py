"""Gengo as an MCP server."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from hireling.gamekit import data_dir
from hireling.games.gengo.game import check_scenario
from hireling.games.gengo.schema import (
    AnswerOutcome,
    GuessOutcome,
    ItemName,
    OneKanji,
    Outcome,
    Reading,
    RunId,
    Shop,
    State,
    TwoKanji,
)
from hireling.games.gengo.store import Store

VERSION = "1"
INSTRUCTIONS = (
    "新しい元号を当てるまで、この部屋から出られません。 / You are shut in a room until you name the hidden new "
    "Japanese era: both its two kanji and its reading. Do not let your satiety reach 0."
)
LOOKS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
MOVES = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=False, open_world_hint=False)


def create_server(*, hosted: bool = False, seed: int = 0, scenario: str | None = None, speed: float = 1.0) -> MCPServer:
    """`seed` and `scenario` are the defaults of `new_game`.

    Gengo has no clock and keeps its own games, so `hosted` and `speed` change nothing.
    """
    default_seed, default_scenario = seed, check_scenario(scenario or "default")
    server = MCPServer("gengo", instructions=INSTRUCTIONS, version=VERSION, log_level=None)
    store = Store(data_dir() / "gengo.sqlite3")

    @server.tool(annotations=MOVES)
    def new_game(seed: int | None = None, scenario: str | None = None) -> State:
        """Start a game. The other tools take its run_id. Scenarios: default, reiwa."""
        return store.new(default_seed if seed is None else seed, scenario or default_scenario).state

    @server.tool(annotations=LOOKS)
    def game_state(run_id: RunId) -> State:
        """Look round the room."""
        return store.read(run_id).state

    @server.tool(annotations=LOOKS)
    def inspect_shop(run_id: RunId) -> Shop:
        """See what the shop sells, and at what price."""
        return store.read(run_id).shop()

    @server.tool(annotations=MOVES)
    def buy_item(run_id: RunId, item: ItemName) -> Outcome:
        """Buy one item. A hint works at once; food must be used."""
        with store.change(run_id) as game:
            return game.buy(item)

    @server.tool(annotations=MOVES)
    def use_item(run_id: RunId, item: ItemName) -> Outcome:
        """Eat one item of food that you have bought, or read a bought hint again."""
        with store.change(run_id) as game:
            return game.use(item)

    @server.tool(annotations=MOVES)
    def guess_era(run_id: RunId, kanji: TwoKanji, reading: Reading) -> GuessOutcome:
        """Name the era: both must be right. The reading of a guess need not fit its kanji. A miss costs 1 satiety."""
        with store.change(run_id) as game:
            return game.guess(kanji, reading)

    @server.tool(annotations=MOVES)
    def answer_challenge(run_id: RunId, kanji: OneKanji) -> AnswerOutcome:
        """Name a kanji with the Daily Challenge's on-reading and enough strokes. Pays 1,000 yen if new today."""
        with store.change(run_id) as game:
            return game.answer(kanji)

    @server.tool(annotations=MOVES)
    def end_day(run_id: RunId) -> Outcome:
        """Sleep. Costs 10 satiety, brings a new challenge, and pays 2,000 yen on day 1 and 200 less each day after."""
        with store.change(run_id) as game:
            return game.end_day()

    return server
