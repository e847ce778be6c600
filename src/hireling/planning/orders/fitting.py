"""Fits one request to a goal. Every word of the game in it must have a part in that goal."""

from collections.abc import Mapping
from dataclasses import dataclass

from hireling.planning.orders.doubts import Doubt, Kind
from hireling.planning.orders.language import Role
from hireling.planning.orders.lexicon import Verb
from hireling.planning.orders.requests import Case, Mention, Request
from hireling.runtime.vocabulary import Argument, Goal, GoalWords, Number, Thing, Vocabulary

_GENERAL = (Role.GET, Role.GO, Role.WANT, Role.TOTAL, Role.MORE, Role.FILLER, Role.UNIT, Role.SOURCE)
# Of the goals that fail, the one that came nearest says what to ask.
_NEAREST_FIRST = (Kind.OUT_OF_RANGE, Kind.WHICH, Kind.HOW_MANY, Kind.RISE_OR_TOTAL, Kind.WHAT, Kind.UNKNOWN)


@dataclass(frozen=True)
class Game:
    goals: Mapping[str, GoalWords]
    vocabulary: Vocabulary

    def family(self, goal: str) -> str:
        """The goal whose words this one goes by."""
        return self.goals[goal].like or goal

    def thing(self, name: str) -> Thing:
        return next(things[name] for things in self.vocabulary.values() if name in things)

    def needs(self, things: set[str]) -> set[str]:
        """All that getting these things may involve."""
        found: set[str] = set()
        while things := {need for thing in things for need in self.thing(thing).needs} - found:
            found |= things
        return found


def things_of(goal: Goal) -> set[str]:
    return {value for value in goal.arguments.values() if isinstance(value, str)}


def fit(request: Request, game: Game) -> Goal | Doubt:
    if request.limits:
        return request.doubt(Kind.CONDITION)
    if request.strange:
        return request.doubt(Kind.UNKNOWN)
    results = [_Attempt(request, name, game).run() for name in game.goals]
    goals = [result for result in results if isinstance(result, Goal)]
    if not goals:
        doubts = [result for result in results if isinstance(result, Doubt)]
        return min(doubts, key=lambda doubt: _NEAREST_FIRST.index(doubt.kind), default=request.doubt(Kind.UNKNOWN))
    # A goal that the verb names beats one that is only implied. Then "2 X" is an amount, and "X 70" a level.
    counted = any(mention.counted for mention in request.mentions)

    def rank(goal: Goal) -> tuple[bool, bool]:
        named = bool(_Attempt(request, goal.name, game).verbs)
        return named, (game.goals[game.family(goal.name)].number == "rise") == counted

    best = [goal for goal in goals if rank(goal) == max(map(rank, goals))]
    return best[0] if len(best) == 1 else request.doubt(Kind.WHICH, [game.goals[g.name].describe(g) for g in best])


class _Misfit(Exception):
    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


class _Attempt:
    """Reading a request as one particular goal."""

    def __init__(self, request: Request, name: str, game: Game) -> None:
        self.request, self.name, self.game = request, name, game
        self.family = game.family(name)
        self.spec, self.words = game.goals[name], game.goals[self.family]
        self.verbs = [m for m in request.verbs if any(verb.goal == self.family for verb in m.token.meaning.verbs)]
        self.nouns = [m for m in request.mentions if self.family in m.token.meaning.noun_of]
        self.is_level = self.words.number == "total"
        """Whether its thing has a level, and is not counted."""
        self.objects: list[Mention] = []

    def run(self) -> Goal | Doubt:
        parameters = self.spec.parameters
        try:
            self._require(self._is_asked_for())
            choices = {key: self._choices(kind) for key, kind in parameters.items() if isinstance(kind, str)}
            possible = {thing for things in choices.values() for thing in things}
            self._require(all(self._has_part(mention, possible) for mention in self.request.mentions))
            arguments: dict[str, Argument] = {key: self._only(things) for key, things in choices.items()}
            arguments |= self._numbers(possible)
        except _Misfit as misfit:
            return misfit.doubt
        return Goal(name=self.name, arguments={key: arguments[key] for key in parameters})

    def _require(self, holds: object, kind: Kind = Kind.UNKNOWN, options: list[str] | None = None) -> None:
        if not holds:
            raise _Misfit(self.request.doubt(kind, options or ()))

    def _is_asked_for(self) -> bool:
        request = self.request
        if self.words.nouns and not self.nouns:
            # "Withdraw 100" can do without its noun, but only if the verb belongs to no other goal.
            takes_things = any(isinstance(kind, str) for kind in self.spec.parameters.values())
            own = [m for m in self.verbs if len({verb.goal for verb in m.token.meaning.verbs}) == 1]
            placed = self.verbs and any(self.family in m.token.meaning.setting_of for m in request.mentions)
            return bool((own or placed) and (request.numbers or request.modes)) and not takes_things
        # A goal's noun on its own may be no more than a form of address.
        bare = self.nouns and not (request.wanted or request.modes or request.has(Role.PLEASE))
        return bool(self.verbs) or (self.words.implied and not bare)

    @property
    def _narrowed(self) -> bool:
        return any(Verb(self.family) not in mention.token.meaning.verbs for mention in self.verbs)

    def _choices(self, kind: str) -> list[str]:
        """The things of this kind that the request could be about."""
        allowed = set(self.game.vocabulary[kind])
        for mention in self.verbs:
            reaches = [verb.things for verb in mention.token.meaning.verbs if verb.goal == self.family]
            if None not in reaches:
                allowed &= {thing for things in reaches for thing in things or ()}
        found = [
            mention
            for mention in self.request.mentions
            if self._may_be_object(mention) and allowed & mention.token.meaning.candidates
        ]
        self._require(found or self.verbs)
        for mention in found:
            allowed &= mention.token.meaning.candidates
        self._require(allowed)
        self.objects += found
        return [thing for thing in self.game.vocabulary[kind] if thing in allowed]

    def _may_be_object(self, mention: Mention) -> bool:
        if mention in self.verbs:
            return False
        if mention.case is Case.OBJECT or (self.nouns and mention not in self.nouns):  # "a NOUN with THING"
            return True
        if mention.case is Case.PLACE and self.spec.exclusive:
            return self.request.has(Role.GO, Role.WANT)
        return mention.case is not Case.SOURCE and (self.is_level or self.spec.exclusive)

    def _has_part(self, mention: Mention, things: set[str]) -> bool:
        token, meaning = mention.token, mention.token.meaning
        if mention in self.verbs or mention in self.nouns:
            return True
        if mention in self.objects:
            if self.family in meaning.setting_of and not meaning.things and self._narrowed and mention.counted:
                return False  # the verb shows that the source is counted, and not its yield
            return not mention.compound or self.request.mentions[self.request.mentions.index(mention) - 1] in self.verbs
        if self.family in meaning.origin_of:
            visited = (
                (self.verbs or (things and self.request.has(Role.GET)))
                and mention.case is not Case.TARGET
                and self.spec.number != "total"
            )
            return mention.case is Case.SOURCE or bool(visited)
        if self.family in meaning.setting_of:
            return self.is_level or self._is_scenery(mention, things)
        if mention.case is Case.SOURCE and not mention.counted:
            starts_there = self.spec.exclusive and self.objects and meaning.is_thing
            return bool(starts_there or meaning.candidates & self.game.needs(things))
        return token.has(*_GENERAL) and not meaning.is_thing

    def _is_scenery(self, mention: Mention, things: set[str]) -> bool:
        """Whether a place or a means is named in passing, and is not counted, delivered to or drawn on."""
        if mention.counted and not (mention.token.japanese and any(noun.counted for noun in self.nouns)):
            return False
        if mention.case is Case.TARGET:
            return bool(self.verbs) and (not things or self.request.has(Role.MORE))
        if mention.case is Case.PLACE:  # "I want 20 X in my bag" may be a total
            return bool(self.verbs or self.request.modes)
        return not (
            mention.case is Case.SOURCE and self.words.origin and mention.token.meaning.origin_of and not things
        )

    def _only(self, things: list[str]) -> str:
        self._require(len(things) == 1, Kind.WHICH if self.objects else Kind.WHAT, things)
        return things[0]

    def _numbers(self, things: set[str]) -> dict[str, Argument]:
        request = self.request
        wanted = {key: bounds for key, bounds in self.spec.parameters.items() if isinstance(bounds, Number)}
        values = [token.meaning.value or 0 for token in request.numbers]
        if not wanted:
            self._require(not values or (values == [1] and things))
            self._require(self.verbs or not request.has(Role.ARTICLE))
            self._require(("all" in request.modes) == (self.spec.number == "all"))
            return {}
        self._require(len(values) <= 1 and len(wanted) == 1)
        [(key, bounds)] = wanted.items()
        self._check_mode()
        if not values:
            return {key: self._default(bounds, things)}
        if not bounds.allows(values[0]):
            raise _Misfit(Doubt.about(Kind.OUT_OF_RANGE, request.tokens, bounds=bounds))
        return {key: int(values[0]) if values[0] == int(values[0]) else values[0]}

    def _check_mode(self) -> None:
        request = self.request
        self._require(len(request.modes) < 2, Kind.RISE_OR_TOTAL)
        self._require(request.modes == {self.spec.number} if request.modes else not self.spec.like)
        if not request.modes and self.spec.number == "total" and request.numbers:
            counts_something = any(m.counted and m.token.meaning.plural for m in self.objects) or not self.objects
            self._require(not counts_something)
            # In Japanese, a verb with a bare number raises by that much.
            self._require(not any(verb.token.japanese for verb in self.verbs), Kind.RISE_OR_TOTAL)

    def _default(self, bounds: Number, things: set[str]) -> Argument:
        request, named = self.request, self.objects or self.nouns
        single = any(mention.counted for mention in named)
        # A noun on its own may be a verb or a remark.
        asked = (request.wanted or request.has(Role.PLEASE)) and not request.has(Role.DETERMINER)
        self._require(single or self.verbs or asked, Kind.HOW_MANY)
        open_amount = (
            request.has(Role.VAGUE, Role.SOME, Role.MORE)
            or any(mention.token.meaning.plural for mention in named)
            or any(self.game.thing(thing).bulk for thing in things)
        )
        default = 1 if single and self.spec.like else bounds.default
        mere_presence = self.objects and self.nouns
        if default is None or not (single or mere_presence or not open_amount):
            raise _Misfit(request.doubt(Kind.HOW_MANY))
        return default
