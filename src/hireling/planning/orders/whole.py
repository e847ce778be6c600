"""Clauses to the goals of the whole order. One clause in doubt puts all in doubt: half an order is a wrong one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from hireling.planning.orders.clauses import Clause, Link
from hireling.planning.orders.doubts import Doubt, Kind
from hireling.planning.orders.fitting import Game, fit, things_of
from hireling.planning.orders.fragments import complete, corrected
from hireling.planning.orders.language import Role
from hireling.planning.orders.moods import Mood, moods
from hireling.planning.orders.requests import Request, take_apart
from hireling.runtime.vocabulary import Goal

Fitted = list[tuple[Request, Goal]]
MOST_REQUESTS = 50


def understand(clauses: list[Clause], game: Game) -> tuple[list[Goal], list[Doubt]]:
    """Goals, or else doubts."""
    parts = [(take_apart(clause), mood) for clause, mood in zip(clauses, moods(clauses), strict=True)]
    parts = list(_with_yields(parts, game))
    requests, doubts = _standing_requests(parts)
    if len(requests) > MOST_REQUESTS:
        return [], [requests[MOST_REQUESTS].doubt(Kind.UNKNOWN)]
    fitted: Fitted = []
    for request in complete(requests, game):
        result = fit(request, game)
        if isinstance(result, Doubt):
            doubts.append(result)
        else:
            fitted.append((request, result))
    if not fitted and not doubts:
        said = {mood for _, mood in parts}
        kind = Kind.NEGATIVE if Mood.NEGATION in said else Kind.QUESTION if Mood.QUESTION in said else Kind.NOTHING
        return [], [Doubt(kind)]
    doubts += [part.doubt(why) for part, mood in parts if (why := _objection(part, mood, fitted, game))]
    doubts += _returns(parts, fitted, game)
    fitted = [pair for at, pair in enumerate(fitted) if not _is_on_the_way(fitted, at, game)]
    doubts += _clashes(fitted, game)
    return ([], doubts) if doubts else (list(dict.fromkeys(goal for _, goal in fitted)), [])


def _with_yields(parts: list[tuple[Request, Mood]], game: Game) -> Iterator[tuple[Request, Mood]]:
    """In "go to the market for 20 X", what looks like a purpose is the thing asked for."""
    for at, (part, mood) in enumerate(parts):
        before, mood_before = parts[at - 1]
        if at and mood is Mood.PURPOSE and part.has(Role.PURPOSE, Role.TOTAL) and mood_before is Mood.REQUEST:
            names_goal = part.has(Role.TOTAL) or (part.things and isinstance(fit(before + part, game), Goal))
            if part.numbers and not before.counted and (names_goal or (part.mentions and _is_trip(before, game))):
                mood = Mood.REQUEST
        yield part, mood


def _is_trip(request: Request, game: Game) -> bool:
    goal = fit(request, game)
    return game.goals[goal.name].exclusive if isinstance(goal, Goal) else request.has(Role.GO)


def _standing_requests(parts: list[tuple[Request, Mood]]) -> tuple[list[Request], list[Doubt]]:
    """The requests that second thoughts have left standing."""
    requests: list[Request] = []
    doubts: list[Doubt] = []
    topic: Request | None = None
    withdrawn: list[Request] = []
    for part, mood in parts:
        empty = not (part.mentions or part.numbers or part.strange)
        takes_back = mood is Mood.NEGATION and not (
            part.mentions or part.numbers or part.strange or part.has(Role.SOURCE)
        )
        if requests and (part.link is Link.CANCEL or takes_back):
            withdrawn, requests = requests, []
        if mood is not Mood.REQUEST:
            topic = part if part.topics and mood is not Mood.QUESTION else topic
            continue
        if empty and not part.modes and not part.limits and not part.has(Role.VAGUE, Role.ALL, Role.ARTICLE):
            continue
        corrects = (part.link is Link.CORRECTION or part.has(Role.INSTEAD)) and not part.has(Role.ALSO)
        if corrects and requests:
            withdrawn, requests = requests, []
        if withdrawn:
            if len([request for request in withdrawn if request.things]) > 1 or part.has(Role.ALSO):
                doubts.append(part.doubt(Kind.CONFLICT))
            part, withdrawn = corrected(withdrawn[-1], part), []
        elif topic and not any(request.things for request in (*requests, part)) and len(topic.topics) == 1:
            part = _about(part, topic)
        requests.append(part)
    return requests, [*doubts, *([Doubt(Kind.WITHDRAWN)] if withdrawn else [])]


def _about(request: Request, topic: Request) -> Request:
    """ "We are out of X, make 5". After "we have 3 X", a bare number may be a rise or a total."""
    if not (request.numbers or request.has(Role.PRONOUN, Role.ARTICLE)):
        return topic + request if request.verbs and topic.has(Role.TOTAL) else request
    if topic.numbers and not request.modes and (request.link is Link.CORRECTION or not request.verbs):
        is_level = topic.has(Role.AT, Role.BE) and not topic.has(Role.HAVE)
        request = replace(request, modes=frozenset({"total"} if is_level else {"rise", "total"}))
    return request.with_mentions(topic.topics)


def _objection(part: Request, mood: Mood, fitted: Fitted, game: Game) -> Kind | None:
    """Why a clause that asks for nothing cannot be passed over."""
    if mood in (Mood.REQUEST, Mood.IDLE):
        return None
    if mood is Mood.UNSURE:
        return Kind.CONFLICT
    if part.has(Role.CONDITION) or (part.has(Role.LIMIT, Role.DURATION) and (part.mentions or part.numbers)):
        return Kind.CONDITION if mood is not Mood.REMARK or part.has(Role.CONDITION, Role.LIMIT) else None
    if mood is Mood.NEGATION:
        if part.link is Link.AND and part.numbers and part.has(Role.DROP):  # "... and leave 5 X there" is a task
            return Kind.UNKNOWN
        return next(filter(None, (_forbids(part, request, goal, game) for request, goal in fitted)), None)
    if mood is Mood.QUESTION:
        return Kind.QUESTION if part.mentions or part.numbers else None
    if mood is Mood.PURPOSE:
        second_task = part.has(Role.SEQUENCE) and part.verbs and part.things
        limits = _is_price(part, fitted, game) or second_task or part.has(Role.EACH, Role.DURATION)
        return Kind.CONDITION if limits else None
    # A remark that counts a thing, and is about neither the past nor what there is, may be a wish.
    reports = part.has(Role.HAVE, Role.PAST, Role.ONLY, Role.EACH) or (part.has(Role.BE) and part.has(Role.AT))
    wanted = {thing for _, goal in fitted for thing in things_of(goal)}
    other = any(m.token.meaning.is_thing and not m.token.meaning.things & wanted for m in part.things)
    return Kind.CONFLICT if part.numbers and other and not reports else None


def _is_price(purpose: Request, fitted: Fitted, game: Game) -> bool:
    """Whether "3 X for 5 Y" offers an exchange, as it does unless X goes into Y."""
    if not (purpose.numbers and purpose.things):
        return False
    named = {thing for mention in purpose.mentions for thing in mention.token.meaning.candidates}
    wanted = {thing for _, goal in fitted for thing in things_of(goal)}
    return not named or (purpose.has(Role.PURPOSE) and not purpose.verbs and not wanted & game.needs(named))


def _returns(parts: list[tuple[Request, Mood]], fitted: Fitted, game: Game) -> Iterator[Doubt]:
    """With no verb, "100 X, for the vault" must not be fetched from the vault."""
    for (request, goal), (part, _) in product(fitted, parts):
        later = part.tokens and part.tokens[0].start > request.tokens[-1].start
        origin = any(game.family(goal.name) in mention.token.meaning.origin_of for mention in part.mentions)
        if later and origin and not request.verbs and not part.verbs and part.has(Role.PURPOSE, Role.TO):
            yield part.doubt(Kind.CONFLICT)


def _forbids(negation: Request, request: Request, goal: Goal, game: Game) -> Kind | None:
    meanings = [mention.token.meaning for mention in negation.mentions]
    named = {thing for meaning in meanings for thing in meaning.candidates}
    exact = {thing for meaning in meanings for thing in meaning.things}
    family, things = game.family(goal.name), things_of(goal)
    afterwards = negation.tokens[0].start > request.tokens[0].start
    verbs = [verb for mention in negation.verbs for verb in mention.token.meaning.verbs if verb.goal == family]
    same_verb = any(verb.things is None or verb.things & things for verb in verbs)
    if not negation.things and not negation.numbers and afterwards:
        if same_verb:
            return Kind.CONFLICT
        named |= {thing for verb in verbs for thing in verb.things or ()}
    same_thing = exact & things or (not things and any(family in meaning.noun_of for meaning in meanings))
    if same_thing and (same_verb or not negation.verbs):
        counts = [token.meaning.value for token in negation.numbers]
        differs = not set(counts) & set(goal.arguments.values()) or (negation.modes and negation.modes != request.modes)
        return None if counts and differs else Kind.CONFLICT
    if negation.has(Role.PRONOUN) and not negation.mentions and not negation.strange:
        return None  # "don't use them"
    if negation.has(Role.CONTRAST, Role.DROP) and not negation.has(Role.SOURCE):
        return None
    # Before a request, "don't make X" clears the way for it. After one, it says how the work must be done.
    in_setting = any(family in meaning.setting_of and not meaning.things for meaning in meanings)
    if afterwards or negation.has(Role.SOURCE):
        unheard = negation.strange and not negation.things
        in_setting = any(family in meaning.setting_of for meaning in meanings)
        return (
            Kind.CONDITION if unheard or in_setting or named & game.needs(things) or negation.has(Role.SOURCE) else None
        )
    return Kind.CONDITION if in_setting and game.needs(things) else None


def _is_on_the_way(fitted: Fitted, at: int, game: Game) -> bool:
    """Whether it only names where another goal is done, as in "go to the market and buy ..."."""
    request, goal = fitted[at]
    afterthought = fitted[at - 1 : at] if request.link is Link.PAUSE else []
    settings = {name for mention in request.mentions for name in mention.token.meaning.setting_of}
    neighbours = {game.family(other.name) for _, other in fitted[at + 1 : at + 2] or afterthought}
    return game.goals[goal.name].exclusive and bool(settings & neighbours)


def _clashes(fitted: Fitted, game: Game) -> Iterator[Doubt]:
    for at, (request, goal) in enumerate(fitted):
        for _, earlier in fitted[:at]:
            alike = game.family(earlier.name) == game.family(goal.name)
            repeated = earlier == goal and request.link is Link.PAUSE and not request.has(Role.MORE, Role.AGAIN)
            if alike and not repeated and (things_of(earlier) == things_of(goal) or game.goals[goal.name].exclusive):
                yield request.doubt(Kind.CONFLICT)
