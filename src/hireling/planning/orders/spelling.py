"""Mends typing slips. A real English word is never taken for a slip, however near it is to a word of the game."""

import gzip
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from string import ascii_lowercase

from hireling.planning.orders.language import FOLDER, english_stems

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {letter: (row, column) for row, letters in enumerate(_KEYBOARD) for column, letter in enumerate(letters)}
_ALIKE = ("aeiouy", "ckq", "csz")
LIKELY, UNLIKELY, FAR = 1, 2, 3
LONGEST_WORD = 20


@cache
def dictionary() -> frozenset[str]:
    return frozenset(gzip.decompress((FOLDER / "english-words.txt.gz").read_bytes()).decode().split())


def could_be_verb(word: str) -> bool:
    return word in dictionary() and any(f"{stem}ing" in dictionary() for stem in english_stems(word))


def near_words(word: str, known: set[str]) -> dict[str, int]:
    """The known words that `word` may be a slip for, each with how unlikely the slip is."""
    if not (3 <= len(word) <= LONGEST_WORD and word.isascii() and word.isalpha()) or word in dictionary():
        return {}
    found: dict[str, int] = {}
    drawn_out = [(re.sub(r"(.)\1\1+", kept, word), LIKELY) for kept in (r"\1", r"\1\1")]
    for meant, cost in (*_edits(word), *drawn_out):
        if meant in known and len(meant) >= 3 and (cost < FAR or len(meant) >= 6):
            found[meant] = min(cost, found.get(meant, cost))
    if not found and len(word) >= 7:
        alike = (meant for meant in known if meant[0] == word[0] and abs(len(meant) - len(word)) <= 1)
        found = dict.fromkeys(get_close_matches(word, alike, cutoff=0.8), FAR)
    return found


def _edits(word: str) -> Iterator[tuple[str, int]]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from ((head + letter + tail, LIKELY) for letter in ascii_lowercase)
        if not tail:
            return
        yield head + tail[1:], LIKELY if head.endswith(tail[0]) else UNLIKELY
        yield head + tail[1:2] + tail[0] + tail[2:], LIKELY
        for letter in ascii_lowercase:
            yield head + letter + tail[1:], UNLIKELY if _confusable(letter, tail[0]) else FAR


@cache
def _confusable(one: str, other: str) -> bool:
    neighbours = all(abs(a - b) <= 1 for a, b in zip(_KEYS[one], _KEYS[other], strict=True))
    return neighbours or any(one in group and other in group for group in _ALIKE)
