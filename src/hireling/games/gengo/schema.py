"""What the player sends and sees, the same over MCP and REST."""

from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field
from pydantic.config import JsonDict

from hireling.games.gengo.hints import Direction
from hireling.games.gengo.tables import rules

KANJI = "[\u3400-\u9fff\uf900-\ufad9𠮟]"  # 𠮟 is the one joyo kanji beyond the basic plane
KANA = "[ぁ-ゖァ-ヶｦ-ｯｱ-ﾟ\u3099\u309a]"
MAX_KANA = 16


class Refused(ToolError):
    """The rules do not allow this now. Nothing has changed."""


class BadInput(Refused):
    """An argument is not of the kind asked for."""


class NoSuchRun(Refused):
    """No game has this id."""


def _list_items(schema: JsonDict) -> None:
    schema["enum"] = [*rules().items]


def _shaped(pattern: str) -> JsonDict:
    """Tells clients the pattern, but leaves the check to the rules, whose message is clearer."""
    return {"pattern": f"^{pattern}$"}


RunId = Annotated[str, Field(description="From new_game")]
ItemName = Annotated[str, Field(json_schema_extra=_list_items)]
OneKanji = Annotated[str, Field(description="One kanji", json_schema_extra=_shaped(KANJI))]
TwoKanji = Annotated[str, Field(description="Two kanji", json_schema_extra=_shaped(f"{KANJI}{{2}}"))]
Reading = Annotated[
    str, Field(description="Hiragana or katakana", json_schema_extra=_shaped(f"{KANA}{{1,{MAX_KANA}}}"))
]
Status = Literal["playing", "cleared", "game_over"]


class Guess(BaseModel):
    kanji: str
    reading: str
    correct: bool
    lamps: int | None = Field(description="How many of the five lit, once they are bought")
    compasses: list[Direction] | None = Field(description="The two needles, once they are bought")


class Challenge(BaseModel):
    """The Daily Challenge: name kanji with this on-reading and at least this many strokes."""

    on_reading: str
    min_strokes: int
    answers_left: int
    answered: list[str] = []


class Vitals(BaseModel):
    status: Status
    day: int
    money: int = Field(description="Yen")
    satiety: int = Field(description="The game is over at 0")
    answer: str | None = Field(description="The era and its reading, once the game has ended")


class State(Vitals):
    run_id: str
    challenge: Challenge
    inventory: dict[str, int] = Field(description="Food in hand")
    purchases: dict[str, int] = Field(description="How many of each item were ever bought")
    hints: list[str] = Field(description="All that has been heard and read")
    guesses: int = Field(description="How many were made")
    last_guess: Guess | None


class Outcome(Vitals):
    message: str


class GuessOutcome(Outcome, Guess):
    pass


class AnswerOutcome(Outcome):
    correct: bool
    answers_left: int


class Offer(BaseModel):
    item: str
    price: int
    label: str
    satiety: int = Field(description="Gained by eating it")
    stock: int | None = Field(description="How many are left; null if it never runs out")


class Shop(BaseModel):
    items: list[Offer]
