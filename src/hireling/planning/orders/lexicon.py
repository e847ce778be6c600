"""Every phrase that means something in one game: the two languages, the pack's words and the workers' names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

from hireling.planning.orders.atoms import key_of
from hireling.planning.orders.language import Role, english, is_japanese, japanese, phrases, plurals, verb_forms
from hireling.runtime.vocabulary import GoalWords, Vocabulary

Key = tuple[str, ...]

# A word that a pack claims keeps only these of its general roles: in a game about selling, "sell" is not refused.
_SHARED_ROLES = {
    Role.FILLER,
    Role.WANT,
    Role.GET,
    Role.GO,
    Role.TOTAL,
    Role.MORE,
    Role.UNIT,
    Role.SOURCE,
    Role.TO,
    Role.LESS,
}


class Verb(NamedTuple):
    goal: str
    things: frozenset[str] | None = None
    """The only things that it fits, if it is narrow."""


@dataclass(frozen=True, slots=True)
class Meaning:
    """All that a phrase can stand for. Which of it holds is settled when a clause is fitted to a goal."""

    roles: frozenset[Role] = frozenset()
    value: float | None = None
    things: frozenset[str] = frozenset()
    loose_things: frozenset[str] = frozenset()
    plural: bool = False
    verbs: frozenset[Verb] = frozenset()
    noun_of: frozenset[str] = frozenset()
    setting_of: frozenset[str] = frozenset()
    origin_of: frozenset[str] = frozenset()
    worker: str | None = None

    def __or__(self, other: Meaning) -> Meaning:
        return Meaning(
            self.roles | other.roles,
            other.value if self.value is None else self.value,
            self.things | other.things,
            self.loose_things | other.loose_things,
            self.plural or other.plural,
            self.verbs | other.verbs,
            self.noun_of | other.noun_of,
            self.setting_of | other.setting_of,
            self.origin_of | other.origin_of,
            self.worker or other.worker,
        )

    @property
    def candidates(self) -> frozenset[str]:
        """The things that it may name. A name or alias outranks a loose word."""
        return self.things or self.loose_things

    @property
    def is_thing(self) -> bool:
        return bool(self.candidates)

    @property
    def is_noun(self) -> bool:
        return self.is_thing or bool(self.noun_of or self.setting_of)

    @property
    def of_game(self) -> bool:
        return self.is_noun or bool(self.verbs)


class Lexicon:
    def __init__(
        self, text: str, goals: Mapping[str, GoalWords], vocabulary: Vocabulary, names: Sequence[str] = ()
    ) -> None:
        """Leaves out the Japanese that `text` cannot hold, as its many verb forms are slow to spell out."""
        self.meanings = dict(_general_meanings(is_japanese(text)))
        letters = set(key_of(text))
        entries = [
            (phrase, meaning)
            for phrase, meaning in (*_thing_words(vocabulary), *_goal_words(goals))
            if not is_japanese(phrase) or key_of(phrase)[0] in letters
        ]
        game = _gather(form for entry in entries for form in _forms(*entry))
        for key, meaning in game.items():
            if general := self.meanings.get(key):  # an inflection that happens to spell a general word keeps it all
                meaning |= Meaning(general.roles if meaning.roles else general.roles & _SHARED_ROLES)
            self.meanings[key] = meaning
        for name in names:
            if (key := key_of(name)) and key not in game:
                self.meanings[key] = Meaning(frozenset({Role.NAME}), worker=name)
        self.longest = max(map(len, self.meanings))
        self.words = {word for key in self.meanings for word in key}


@cache
def _general_meanings(with_japanese: bool) -> Mapping[Key, Meaning]:
    entries: list[tuple[str, Meaning]] = [(mark, _role(Role.PAUSE)) for mark in ".,;:!?()[]=-–—、。・"]
    for language in (english(), japanese()) if with_japanese else (english(),):
        for role, listing in language.roles.items():
            entries += [(phrase, _role(role)) for phrase in phrases(listing)]
        for role, values in ((Role.NUMBER, language.numbers), (Role.MULTIPLIER, language.multipliers)):
            for listing, value in values.items():
                entries += [(phrase, Meaning(frozenset({role}), value)) for phrase in phrases(listing)]
    return _gather(entries) | {("\n",): _role(Role.PAUSE)}


def _role(role: Role | None) -> Meaning:
    return Meaning(frozenset({role} if role else ()))


def _gather(entries: Iterable[tuple[str, Meaning]]) -> dict[Key, Meaning]:
    meanings: dict[Key, Meaning] = {}
    for phrase, meaning in entries:
        if key := key_of(phrase):
            meanings[key] = meanings[key] | meaning if key in meanings else meaning
    return meanings


def _thing_words(vocabulary: Vocabulary) -> Iterator[tuple[str, Meaning]]:
    for things in vocabulary.values():
        for name, thing in things.items():
            *modifiers, head = name.replace("_", " ").split() or [name]
            yield from _each((name, *thing.aliases), Meaning(things=frozenset({name})))
            if modifiers:  # "pots of clay" are clay pots
                for form in (head, *plurals(head)):
                    yield f"{form} of {' '.join(modifiers)}", Meaning(things=frozenset({name}), plural=form != head)
            loose = (*thing.shared, *([head] if modifiers else []))
            yield from _each(loose, Meaning(loose_things=frozenset({name})))


def _goal_words(goals: Mapping[str, GoalWords]) -> Iterator[tuple[str, Meaning]]:
    for name, goal in goals.items():
        only = frozenset({name})
        verb = Meaning(verbs=frozenset({Verb(name)}))
        yield from _each(goal.nouns, Meaning(noun_of=only))
        yield from _each(goal.setting, Meaning(setting_of=only))
        yield from _each(goal.origin, Meaning(setting_of=only, origin_of=only))
        yield from _each(goal.verbs, verb)
        # The name of a goal with no parameters says all there is to say.
        whole = verb | Meaning(noun_of=only)
        yield from _each(goal.phrases, whole)
        if not goal.verbs and not goal.like:
            yield from _each([name.replace("_", " ")], verb if goal.parameters else whole)
        for narrow in goal.narrow_verbs:
            yield from _each(narrow.verbs, Meaning(verbs=frozenset({Verb(name, frozenset(narrow.things))})))


def _each(words: Iterable[str], meaning: Meaning) -> Iterator[tuple[str, Meaning]]:
    return ((word.replace("_", " "), meaning) for word in words)


@lru_cache(maxsize=2**12)
def _forms(phrase: str, meaning: Meaning) -> list[tuple[str, Meaning]]:
    if meaning.verbs:
        return [(form, meaning | _role(role) if role else meaning) for form, role in verb_forms(phrase)]
    spellings = dict.fromkeys((phrase, phrase.replace(" ", "")))
    several = replace(meaning, plural=True)
    return [(word, meaning) for word in spellings] + [(form, several) for word in spellings for form in plurals(word)]
