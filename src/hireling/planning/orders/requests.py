"""A clause taken apart: the game's words in it, its number, and what is left over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal

from hireling.planning.orders.clauses import IDLE, Clause, Link
from hireling.planning.orders.doubts import Doubt, Kind
from hireling.planning.orders.language import Role
from hireling.planning.orders.tokens import Token

Mode = Literal["rise", "total", "all"]
_LIMITS = (Role.CONDITION, Role.LIMIT, Role.EITHER, Role.LATER, Role.DURATION)
_TRANSPARENT = (Role.DETERMINER, Role.SOME, Role.ALL, Role.ONLY)


class Case(Enum):
    """How a thing takes part in its clause."""

    OBJECT = auto()
    SOURCE = auto()
    PLACE = auto()
    TARGET = auto()


@dataclass(frozen=True, slots=True)
class Mention:
    """A word of the game, with what stands around it."""

    token: Token
    case: Case = Case.OBJECT
    counted: bool = False
    """A number belongs to it."""
    compound: bool = False
    """It follows a thing directly, so the two name one thing together."""


@dataclass(frozen=True, slots=True)
class Request:
    tokens: tuple[Token, ...]
    link: Link = Link.PAUSE
    mentions: tuple[Mention, ...] = ()
    numbers: tuple[Token, ...] = ()
    modes: frozenset[Mode] = frozenset()
    limits: tuple[Token, ...] = ()
    """Conditions and limits, which no goal can keep."""
    strange: tuple[Token, ...] = ()
    """Words that neither the game nor the language explains."""

    def has(self, *roles: Role) -> bool:
        return any(token.has(*roles) for token in self.tokens)

    @property
    def verbs(self) -> tuple[Mention, ...]:
        return tuple(
            mention
            for mention in self.mentions
            if mention.token.meaning.verbs and (not mention.token.meaning.is_thing or self._leads(mention))
        )

    @property
    def things(self) -> tuple[Mention, ...]:
        """What it is about, without its verbs, places and means."""
        nouns = (
            mention for mention in self.mentions if mention.token.meaning.is_thing or mention.token.meaning.noun_of
        )
        return tuple(mention for mention in nouns if mention.case is Case.OBJECT and mention not in self.verbs)

    @property
    def counted(self) -> bool:
        return bool(self.numbers) or any(mention.counted for mention in self.mentions)

    @property
    def wanted(self) -> bool:
        return self.has(Role.WANT, Role.GET, Role.PURPOSE)

    @property
    def commands(self) -> bool:
        return bool(self.verbs) or self.wanted

    @property
    def says_total(self) -> bool:
        """Whether a word makes it a total, and not just a "to" before its own number."""
        return self.has(Role.TOTAL, Role.HAVE, Role.BE)

    @property
    def japanese(self) -> bool:
        return any(token.japanese for token in self.tokens)

    def doubt(self, kind: Kind, options: Sequence[str] = ()) -> Doubt:
        return Doubt.about(kind, self.tokens, options)

    @property
    def topics(self) -> tuple[Mention, ...]:
        """The things that a remark names, as a later "it" would mean them."""
        return (
            tuple(Mention(m.token) for m in self.mentions if m.token.meaning.is_thing and m.case is not Case.PLACE)
            or self.things
        )

    def _leads(self, mention: Mention) -> bool:
        plain = mention.case is Case.OBJECT and not mention.counted and not mention.token.japanese
        return (
            plain
            and mention is self.mentions[0]
            and (len(self.mentions) > 1 or bool(self.numbers) or self.has(Role.ALL))
        )

    def __add__(self, other: Request) -> Request:
        """Two fragments as one request."""
        return Request(
            self.tokens + other.tokens,
            self.link,
            self.mentions + other.mentions,
            self.numbers + other.numbers,
            self.modes | other.modes,
            self.limits + other.limits,
            self.strange + other.strange,
        )

    def with_mentions(self, mentions: tuple[Mention, ...]) -> Request:
        """With words that another clause lends."""
        lent = tuple(replace(mention, counted=False) for mention in mentions)
        return replace(self, mentions=lent + self.mentions)


def take_apart(clause: Clause) -> Request:
    words = [
        token
        for token in clause.tokens
        if token.meaning.of_game or token.unknown or not token.meaning.roles <= {*IDLE, *_TRANSPARENT}
    ]
    numbers = [at for at, token in enumerate(words) if token.has(Role.NUMBER)]
    mentions = tuple(_mention(words, at, clause) for at, token in enumerate(words) if token.meaning.of_game)
    limits = [token for token in words if token.has(*_LIMITS)] + [words[at] for at in numbers if _is_bound(words, at)]
    if clause.has(Role.ONLY) and any(mention.case is not Case.OBJECT for mention in mentions):
        limits += [token for token in clause.tokens if token.has(Role.ONLY)]
    if not clause.japanese and all(mention.case is not Case.SOURCE for mention in mentions):
        limits += [token for token in words if token.has(Role.SOURCE) and not token.meaning.verbs]
    if any(at and words[at - 1].has(Role.TO) for at in numbers):
        limits += [token for token in words if token.has(Role.LESS)]
    if numbers:
        limits += [token for token in words if token.has(Role.VAGUE) and token.text.casefold() != "enough"]
    steered = any(at and words[at - 1].has(Role.TO, Role.UP_TO) for at in numbers)
    return Request(
        tuple(clause.tokens),
        clause.link,
        mentions,
        tuple(words[at] for at in numbers),
        frozenset({"all"}) if clause.has(Role.ALL) and mentions and not numbers else _modes(words, numbers),
        tuple(limits),
        tuple(token for token in words if token.unknown or _is_foreign(token, steered)),
    )


def _is_foreign(token: Token, steered: bool) -> bool:
    return token.has(Role.REFUSED) and not (steered and token.has(Role.STEER))


def _mention(words: list[Token], at: int, clause: Clause) -> Mention:
    token = words[at]
    before = words[at - 1] if at else None
    after = words[at + 1] if at + 1 < len(words) else None
    counted = bool(before and before.has(Role.NUMBER, Role.ARTICLE, Role.MORE)) and _counts(words, at)
    if token.japanese:
        taken = at > 1 and words[at - 2].meaning.is_noun  # in "X 5 Y" the number is X's
        counted = token.meaning.is_noun and ((counted and not taken) or bool(after and after.has(Role.NUMBER)))
    parted = before is not None and any(
        before.end <= other.start < token.start and other.text != "の" for other in clause.tokens
    )
    compound = bool(before and before.meaning.is_thing and not parted) and (token.meaning.is_noun or not token.japanese)
    case = _japanese_case(words, at) if token.japanese else _english_case(words, at)
    if token.japanese and case is not Case.OBJECT:  # the number after a particle belongs to another thing
        counted = bool(after and after.has(Role.NUMBER)) or (counted and bool(before and before.has(Role.NUMBER)))
    return Mention(token, case, counted, compound and not token.has(Role.PAST))


def _counts(words: list[Token], at: int) -> bool:
    """Whether a number or an article stands before this word, perhaps with "more" between."""
    before = [token for token in words[max(at - 2, 0) : at] if token.meaning.roles != {Role.MORE}]
    return bool(before) and before[-1].has(Role.NUMBER, Role.ARTICLE) and words[at].meaning.is_noun


def _english_case(words: list[Token], at: int) -> Case:
    if any(token.has(Role.INTO) for token in words[at + 1 :]) and words[at].meaning.is_thing and at:
        return Case.SOURCE
    counted = False
    for token in reversed(words[:at]):
        if token.has(Role.SOURCE):
            return Case.SOURCE
        if token.has(Role.AT, Role.TO, Role.UP_TO) or (token.has(Role.INTO) and words[at].meaning.origin_of):
            return Case.OBJECT if counted else Case.PLACE if token.has(Role.AT) else Case.TARGET
        if token.has(Role.NUMBER, Role.ARTICLE):
            counted = counted or token.has(Role.NUMBER)
        elif not (token.meaning.is_thing and not counted) and not token.has(Role.JOIN, Role.MORE):
            break
    return Case.OBJECT


def _japanese_case(words: list[Token], at: int) -> Case:
    rest = words[at + 1 : at + 3]
    if len(rest) == 2 and rest[0].has(Role.NUMBER) and rest[1].has(Role.SOURCE) and words[at + 3 :]:
        return Case.SOURCE if any(token.meaning.is_thing for token in words[at + 3 :]) else Case.OBJECT
    if not rest or not words[at].meaning.is_noun:
        return Case.OBJECT
    return Case.SOURCE if rest[0].has(Role.SOURCE) else Case.TARGET if rest[0].has(Role.TO, Role.UP_TO) else Case.OBJECT


def _is_bound(words: list[Token], at: int) -> bool:
    """Whether a number is a ceiling, as in "make up to 5", and not a level that something is brought up to."""
    if at < 2 or not words[at - 1].has(Role.UP_TO) or not words[at - 2].meaning.verbs:
        return False
    raised = (Role.GET, Role.TOTAL, Role.PRONOUN)
    if words[at - 2].has(Role.FILLER) or any(word.meaning.is_thing or word.has(*raised) for word in words[: at - 1]):
        return False
    return any(word.meaning.is_thing for word in words[at:])


def _modes(words: list[Token], numbers: list[int]) -> frozenset[Mode]:
    """What the words say of the number: a rise, a total, neither or both."""

    def beside(role: Role, *offsets: int) -> bool:
        return any(0 <= at + off < len(words) and words[at + off].has(role) for at in numbers for off in offsets)

    marker = 1 if any(token.japanese for token in words) else -1
    wish = next((at for at, token in enumerate(words) if token.has(Role.WANT)), len(words))
    holds = any(token.has(Role.HAVE, Role.BE) for token in words[wish : min(numbers, default=len(words))])
    acts = any(token.meaning.verbs and not token.meaning.is_thing for token in words)
    aimed = any(beside(role, marker) for role in (Role.TO, Role.UP_TO, Role.AT))
    total = (
        any(token.has(Role.TOTAL) for token in words)
        or (any(token.has(Role.VAGUE) for token in words) and any(token.has(Role.HAVE) for token in words))
        or aimed
        or (holds and not acts and not beside(Role.MORE, -1, 1))
    )
    rise = beside(Role.MORE, -1, 1) or (not total and any(token.has(Role.MORE, Role.POINTS) for token in words))
    if total and marker == 1:  # "add, so that there are 30" is one total
        rise = beside(Role.MORE, -1)
    made = any(token.meaning.verbs and token.has(Role.PAST) for token in words)
    ordered = aimed and any(token.has(Role.WANT, Role.GET) for token in words)  # "get X raised to 20"
    if (total and made and not ordered) or (words and words[0].has(Role.HAVE) and not (rise or total or acts)):
        # "See that 20 X are made" and "have 20 X ready" may mean either.
        rise = total = True
    found: dict[Mode, bool] = {"rise": rise, "total": total}
    return frozenset(mode for mode, present in found.items() if present)
