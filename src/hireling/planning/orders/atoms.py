"""Cuts text into its smallest pieces: words, figures, marks and single Japanese characters."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from hireling.planning.orders.language import JAPANESE_SCRIPT

FIGURE = re.compile(r"[-−–]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?")
_LETTER = rf"[^\W\d_{JAPANESE_SCRIPT}]"
_SMILEY = r"[:;]-?[()dp](?!\w)|<3(?!\s*\w)|\^_*\^"
_BULLET = r"(?m:^\d[.)] (?=\S))"
_HYPHEN = rf"(?<={_LETTER})[-‐](?={_LETTER})"
_DECORATION = r"""["'’‘“”「」『』`@•~♪\ufe0f\u200b-\u200d\ufeff]|[☀-➿😀-🙏🤝-🤩👋-👏💪🔥🎉](?<![❌🙅])"""
_ATOM = re.compile(
    rf"(?P<skip>{_BULLET}|{_SMILEY}|{_HYPHEN}|{_DECORATION})|{FIGURE.pattern}|{_LETTER}+(?:['’]{_LETTER}+)*|[^\W_]|[^\w\s]|\n",
    re.IGNORECASE,
)
_FOLD = str.maketrans({chr(code): chr(code - 0x60) for code in range(0x30A1, 0x30F7)} | {"'": "", "’": ""})


class Atom(NamedTuple):
    key: str
    """In lower case and hiragana, without apostrophes."""
    start: int
    end: int


def normalise(text: str) -> str:
    """One width for letters and figures. Every position that the reader records is one in this form."""
    return unicodedata.normalize("NFKC", text).strip()


def atoms(text: str) -> list[Atom]:
    found = (match for match in _ATOM.finditer(text) if not match["skip"])
    return [Atom(match[0].casefold().translate(_FOLD), *match.span()) for match in found]


@lru_cache(maxsize=2**14)
def key_of(phrase: str) -> tuple[str, ...]:
    return tuple(atom.key for atom in atoms(normalise(phrase)))
