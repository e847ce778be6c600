"""What the reader knows of English and Japanese, from the files in `languages/`."""

import re
import tomllib
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache
from itertools import product
from pathlib import Path

from pydantic import BaseModel, ConfigDict

FOLDER = Path(__file__).parent / "languages"
JAPANESE_SCRIPT = "\u3005-\u3007\u3041-\u30fa\u30fc\u3400-\u9fff"


class Role(StrEnum):
    """What a word does in an order, whatever the game."""

    # Words that change nothing.
    FILLER = auto()
    PLEASE = auto()
    DETERMINER = auto()
    UNIT = auto()
    AGAIN = auto()
    PARTICLE = auto()
    ENDING = auto()
    # Asking, without saying how.
    WANT = auto()
    GET = auto()
    GO = auto()
    # Signs of a statement.
    SUBJECT = auto()
    BE = auto()
    HAVE = auto()
    AUXILIARY = auto()
    PAST = auto()
    PRONOUN = auto()
    REPORT = auto()
    GREETING = auto()
    DUTY = auto()
    # Amounts.
    NUMBER = auto()
    MULTIPLIER = auto()
    MINUS = auto()
    ARTICLE = auto()
    SOME = auto()
    VAGUE = auto()
    ALL = auto()
    EACH = auto()
    MORE = auto()
    POINTS = auto()
    LESS = auto()
    STEER = auto()
    """A verb that means "bring" only before "to" and a number."""
    TOTAL = auto()
    UP_TO = auto()
    # How a thing takes part.
    TO = auto()
    AT = auto()
    INTO = auto()
    SOURCE = auto()
    # Joints between clauses.
    PAUSE = auto()
    JOIN = auto()
    ALSO = auto()
    CLOSING = auto()
    REASON = auto()
    PURPOSE = auto()
    SEQUENCE = auto()
    # Saying no: a prohibition, a thing no longer wanted, "not this but that", and the bare word.
    DONT = auto()
    DROP = auto()
    CONTRAST = auto()
    NO = auto()
    # Second thoughts.
    INSTEAD = auto()
    CORRECTION = auto()
    CANCEL = auto()
    # What no goal can express.
    QUESTION = auto()
    CONDITION = auto()
    LIMIT = auto()
    ONLY = auto()
    EITHER = auto()
    LATER = auto()
    DURATION = auto()
    REFUSED = auto()
    """A common verb that is no way of saying any other. A pack that has the verb overrides this."""
    # Words whose neighbours decide: "tell" before a worker, "count" or "nice" at the head of a clause.
    DELEGATE = auto()
    SOMEONE = auto()
    MEASURE = auto()
    PRAISE = auto()
    PERSIST = auto()
    """After "don't stop", "before" gives a total."""
    # One of the workers.
    NAME = auto()


class Language(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    stops: str
    roles: dict[Role, str]
    numbers: dict[str, int]
    multipliers: dict[str, int]
    questions: dict[str, str]
    past_forms: dict[str, str] = {}
    stems: dict[str, list[tuple[str, str, str, str, str]]] = {}
    forms: dict[Role, str] = {}
    endings: dict[str, re.Pattern[str]] = {}


@cache
def english() -> Language:
    return _load("english")


@cache
def japanese() -> Language:
    return _load("japanese")


def is_japanese(text: str) -> bool:
    return re.search(f"[{JAPANESE_SCRIPT}]", text) is not None


@cache
def phrases(listing: str) -> tuple[str, ...]:
    """Every phrase of a listing, with its `{a|b}` alternatives spelt out."""
    entries = ([part.split("|") for part in re.split(r"[{}]", entry)] for entry in re.split(r"[,\n]", listing))
    return tuple(filter(None, ("".join(parts).strip() for entry in entries for parts in product(*entry))))


def plurals(noun: str) -> list[str]:
    """Spellings of the plural, wrong ones among them: players write those too."""
    if is_japanese(noun) or noun.endswith("s"):
        return []
    irregular = [re.sub(ending, plural, noun) for ending, plural in (("y$", "ies"), ("fe?$", "ves"), ("man$", "men"))]
    regular = [f"{noun}s", *([f"{noun}es"] if noun.endswith(("ch", "sh", "x", "z", "o")) else [])]
    return [form for form in regular + irregular if form != noun]


def verb_forms(verb: str) -> Iterator[tuple[str, Role | None]]:
    """Each form of a verb, with the role that the form adds."""
    if is_japanese(verb):
        yield from _japanese_forms(verb)
        return
    yield verb, None
    head, space, rest = verb.partition(" ")
    if space:
        yield verb.replace(" ", ""), None
    for stem in english_stems(head):
        yield f"{stem}ing{space}{rest}", None
        if rest.startswith("and "):
            yield from ((f"{stem}ing and {form}", role) for form, role in verb_forms(rest.removeprefix("and ")))
        yield f"{stem}ed{space}{rest}", Role.PAST
    if past := english().past_forms.get(head):
        yield f"{past}{space}{rest}", Role.PAST


def english_stems(verb: str) -> list[str]:
    """What may stand before -ing and -ed."""
    doubles = re.search(r"[^aeiou][aeiou][^aeiouwxy]$", verb)
    return [verb.removesuffix("e"), *([verb + verb[-1]] if doubles else [])]


def _japanese_forms(verb: str) -> Iterator[tuple[str, Role | None]]:
    yield verb, None
    for stems in japanese().stems.get(verb[-1], []):
        a, i, e, o, te = (verb[:-1] + stem for stem in stems)
        ta, to = (te[:-1] + kana for kana in ("たと" if te.endswith("て") else "だど"))
        parts = {"plain": verb, "a": a, "i": i, "e": e, "o": o, "te": te, "ta": ta, "to": to}
        for role, listing in japanese().forms.items():
            for form in phrases(listing):
                stem, ending = form.removeprefix("<").split(">")
                if len(spelt := parts[stem] + ending) > 1:
                    yield spelt, None if role is Role.FILLER else role


def _load(name: str) -> Language:
    return Language.model_validate(tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))
