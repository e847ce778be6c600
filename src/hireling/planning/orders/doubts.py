"""Why an order cannot be acted on, and how to say so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from hireling.planning.orders.language import Language, english, is_japanese, japanese
from hireling.planning.orders.tokens import Token
from hireling.runtime.vocabulary import GoalWords, Number, Vocabulary

MOST_DOUBTS, MOST_OPTIONS, LONGEST_QUOTE = 2, 20, 80


class Kind(StrEnum):
    """Each is a key of a language's `[questions]`."""

    NOTHING = auto()
    QUESTION = auto()
    NEGATIVE = auto()
    WITHDRAWN = auto()
    UNKNOWN = auto()
    CONDITION = auto()
    CONFLICT = auto()
    WHICH = auto()
    WHAT = auto()
    HOW_MANY = auto()
    RISE_OR_TOTAL = auto()
    OUT_OF_RANGE = auto()


@dataclass(frozen=True, slots=True)
class Doubt:
    kind: Kind
    start: int = 0
    end: int = 0
    options: tuple[str, ...] = ()
    """The things that the words could mean."""
    bounds: Number | None = None

    @classmethod
    def about(
        cls, kind: Kind, tokens: Sequence[Token], options: Sequence[str] = (), bounds: Number | None = None
    ) -> Doubt:
        start, end = min(token.start for token in tokens), max(token.end for token in tokens)
        return cls(kind, start, end, tuple(options), bounds)


def question(doubts: Sequence[Doubt], text: str, goals: Mapping[str, GoalWords], vocabulary: Vocabulary) -> str:
    """What to ask back, in the order's own language."""
    language = japanese() if is_japanese(text) else english()
    sentences = list(dict.fromkeys(_sentence(doubt, text, language, vocabulary) for doubt in doubts))[:MOST_DOUBTS]
    if any(doubt.kind in (Kind.NOTHING, Kind.QUESTION, Kind.UNKNOWN, Kind.NEGATIVE) for doubt in doubts) and goals:
        sentences.append(language.questions["known"].format(goals=_known(goals, vocabulary, language)))
    return ("" if language is japanese() else " ").join(sentences)


def _sentence(doubt: Doubt, text: str, language: Language, vocabulary: Vocabulary) -> str:
    words = " ".join("".join(c if c.isprintable() else " " for c in text[doubt.start : doubt.end]).split())
    if len(words) > LONGEST_QUOTE:
        words = f"{words[:LONGEST_QUOTE]}…"
    if doubt.bounds:
        options = language.questions["range"].format(min=doubt.bounds.min, max=doubt.bounds.max)
    else:
        options = _listing(doubt.options, language, vocabulary)
    return language.questions[doubt.kind].format(words=words, options=options)


def _known(goals: Mapping[str, GoalWords], vocabulary: Vocabulary, language: Language) -> str:
    """Each goal's verb with its things, leaving out the goals that only vary another."""
    entries = []
    for name, goal in goals.items():
        kinds = [kind for kind in goal.parameters.values() if isinstance(kind, str)]
        things = _listing([thing for kind in kinds for thing in vocabulary.get(kind, {})], language, vocabulary)
        label = _in_language(name, (*goal.verbs, *goal.phrases) if kinds else (*goal.phrases, *goal.verbs), language)
        if not goal.like:
            entries.append(f"{label} ({things})" if things and not goal.nouns else label)
    return "; ".join(entries)


def _listing(things: Sequence[str], language: Language, vocabulary: Vocabulary) -> str:
    aliases = {name: thing.aliases for kind in reversed(vocabulary.values()) for name, thing in kind.items()}
    labels = [_in_language(thing, aliases.get(thing, ()), language) for thing in things[:MOST_OPTIONS]]
    return language.questions["separator"].join([*labels, *(["…"] if len(things) > MOST_OPTIONS else [])])


def _in_language(name: str, aliases: Sequence[str], language: Language) -> str:
    translations = filter(is_japanese, aliases if language is japanese() else ())
    return next(translations, name.replace("_", " "))
