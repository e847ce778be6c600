"""All that the player can learn about the hidden era: interviews, crackers, lamps and compasses."""

from typing import Literal

import numpy as np

from hireling.games.gengo import kana
from hireling.games.gengo.puzzle import Era
from hireling.games.gengo.tables import Theme, Vector, dictionary, rules, vector

Direction = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW", "spinning", "still"]

# By the sign of the way down the table, then of the way along it, which is leftwards.
_DIRECTIONS: dict[tuple[int, int], Direction] = {
    (-1, -1): "NE", (-1, 0): "N",       (-1, 1): "NW",
    (0, -1):  "E",  (0, 0): "spinning", (0, 1):  "W",
    (1, -1):  "SE", (1, 0): "S",        (1, 1):  "SW",
}  # fmt: skip


def interviews(era: Era) -> list[str]:
    theme, length = _themes(era)[0], len(era.reading)
    first, second = _strokes(era)
    harder = {
        1: "「一字目のほうが画数が多いね」 / 'The first character takes more strokes.'",
        0: "「画数はどちらも同じだね」 / 'Both characters take as many strokes.'",
        -1: "「二字目のほうが画数が多いね」 / 'The second character takes more strokes.'",
    }
    return [
        "「どちらの字も、元号ではおなじみだよ」 / 'Each of its characters has been in an era name before.'",
        f"「片方の字は{theme.ja}を思わせます」 / 'One of the two makes me think of {theme.en}.'",
        f"「ひらがなで書くと{length}字だった」 / 'In hiragana it came to {length} letters, small ones too.'",
        harder[_sign(first - second)],
    ]


def cracker_marks(era: Era) -> list[str]:
    """One for each senbei, in the order of eating."""
    column = kana.COLUMNS[kana.cell(era.reading[0])[0]][0]
    fewest, theme = sum(_strokes(era)) // 10 * 10, _themes(era)[1]
    return [
        f"焼き印「{column}行で始まる」 / The mark says: 'It starts in the {column} column, voiced or not.'",
        f"焼き印「合わせて{fewest}〜{fewest + 9}画」 / The mark says: '{fewest} to {fewest + 9} strokes in all.'",
        f"焼き印「一字は{theme.ja}」 / The mark says: 'One character is about {theme.en}.'",
    ]


def lamps(guess: str, answer: str) -> int:
    """How alike two names are in meaning, as wholes and place by place."""
    first, second, true_first, true_second = map(vector, guess + answer)
    whole = _cosine(first + second, true_first + true_second)
    by_place = (_cosine(first, true_first) + _cosine(second, true_second)) / 2
    return sum((whole + by_place) / 2 >= threshold for threshold in rules().lamp_thresholds)


def compasses(guess: str, answer: str) -> list[Direction]:
    """The way from the guess's second and third kana to the answer's. A kana that the guess lacks moves nothing."""
    return [_direction(guess[at], answer[at]) if at < len(guess) else "still" for at in (1, 2)]


def _direction(start: str, end: str) -> Direction:
    (column, row), (end_column, end_row) = kana.cell(start), kana.cell(end)
    return _DIRECTIONS[_sign(end_row - row), _sign(end_column - column)]


def _themes(era: Era) -> list[Theme]:
    """The themes of the two kanji, in an order that does not tell which comes first."""
    return [next(theme for theme in rules().themes if kanji in theme.kanji) for kanji in sorted(era.kanji)]


def _strokes(era: Era) -> list[int]:
    return [dictionary()[kanji].strokes for kanji in era.kanji]


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _cosine(one: Vector, other: Vector) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) or 1))
