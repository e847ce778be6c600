"""What a seed decides: the hidden era and each day's challenge."""

from collections import Counter
from functools import cache
from itertools import permutations
from random import Random
from typing import NamedTuple

from hireling.games.gengo.tables import dictionary, era_kanji, past_eras, rules

MIN_KANA = 3  # The compasses need a second and a third.


class Era(NamedTuple):
    kanji: str
    reading: str


@cache
def possible_eras() -> list[Era]:
    """Every pair of kanji from past eras that is not itself one."""
    reading = era_kanji()
    eras = (Era(first + second, reading[first] + reading[second]) for first, second in permutations(reading, 2))
    return [era for era in eras if era.kanji not in past_eras() and len(era.reading) >= MIN_KANA]


SCENARIOS = {
    "default": lambda seed: Random(f"era {seed}").choice(possible_eras()),
    "reiwa": lambda seed: Era("令和", "れいわ"),
}


def min_strokes(day: int) -> int:
    return min(rules().base_strokes + day, rules().max_strokes)


def challenge_reading(seed: int, day: int) -> str:
    return Random(f"challenge {seed} {day}").choice(_fair_readings(min_strokes(day)))


@cache
def _fair_readings(strokes: int) -> list[str]:
    """Readings with a full day's worth of joyo answers. Only a kanji's main reading counts, as few know the rest."""
    answers = (kanji for kanji in dictionary().values() if kanji.joyo and kanji.strokes >= strokes)
    counts = Counter(reading for kanji in answers for reading in kanji.readings[:1])
    return [reading for reading, count in counts.items() if count >= rules().answers_a_day]
