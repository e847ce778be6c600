"""Requests that lean on their neighbours: lists with one verb, shared numbers, afterthoughts and corrections."""

from dataclasses import replace

from hireling.planning.orders.clauses import Link
from hireling.planning.orders.doubts import Doubt, Kind
from hireling.planning.orders.fitting import Game, fit, things_of
from hireling.planning.orders.language import Role
from hireling.planning.orders.requests import Request
from hireling.runtime.vocabulary import Goal


def complete(requests: list[Request], game: Game) -> list[Request]:
    """The requests, each with what it leaves to the others."""
    requests = _share_words(_share_numbers(requests, game), game)
    whole: list[Request] = []
    for request in requests:
        while whole and _belong_together(whole[-1], request, game):
            request = whole.pop() + request
        whole.append(request)
    return [request for at, request in enumerate(whole) if not _is_means(request, whole[at + 1 :], game)]


def corrected(earlier: Request, later: Request) -> Request:
    """ "3 X, no, 5" keeps the thing, and "3 X, I mean Y" the number."""
    if later.numbers and not later.things:
        modes = later.modes or earlier.modes
        return replace(later, mentions=earlier.mentions + later.mentions, modes=modes, link=earlier.link)
    if not later.counted and not later.verbs and earlier.numbers:
        later = replace(later, numbers=earlier.numbers)
    if not later.verbs:
        later = replace(later.with_mentions(earlier.verbs), modes=later.modes or earlier.modes)
    return replace(later, link=earlier.link)


def _share_numbers(requests: list[Request], game: Game) -> list[Request]:
    """ "X and Y, 10 each", and "raise X and Y to 50"."""
    for at, giver in enumerate(requests):
        each = giver.has(Role.EACH) or any(request.has(Role.EACH) for request in requests[:at])
        level = giver.modes == {"total"} and not any(m.counted and not m.token.japanese for m in giver.mentions)
        if len(giver.numbers) != 1 or not (each or level):
            continue
        takers = [other for other in _list_around(requests, at) if other < at or giver.has(Role.EACH)]
        takers = [other for other in takers if requests[other].things and not requests[other].counted]
        if takers:
            given = {to: replace(requests[to], numbers=giver.numbers, modes=giver.modes) for to in takers}
            shared = [given.get(to, request) for to, request in enumerate(requests) if to != at or giver.things]
            return _share_numbers(shared, game)
    return requests


def _list_around(requests: list[Request], at: int) -> range:
    """The run of things that one verb governs. English names the verb first, and Japanese last."""

    def continues(index: int) -> bool:
        before, after = requests[index - 1], requests[index]
        return not (before if before.japanese else after).commands

    first = last = at
    while first > 0 and continues(first):
        first -= 1
    while last + 1 < len(requests) and continues(last + 1):
        last += 1
    return range(first, last + 1)


def _share_words(requests: list[Request], game: Game) -> list[Request]:
    """Gives each item of a list its head's verb, where that fits, and its head's "until there are"."""
    shared = []
    for at, request in enumerate(requests):
        listed = [requests[other] for other in _list_around(requests, at)]
        head = listed[-1] if request.japanese else listed[0]
        joined = Link.AND in (request.link, requests[min(at + 1, len(requests) - 1)].link)
        if request is not head and request.things and (request.counted or joined):
            lent = request.with_mentions(head.verbs)
            if isinstance(fit(lent, game), Goal) or not isinstance(fit(request, game), Goal):
                request = lent
        if request.things and request.counted and not request.modes:
            totals = [other for other in listed if "total" in other.modes and other.things and other.says_total]
            # "30 X and 20 Y in total" may mean either.
            if totals:
                request = replace(request, modes=frozenset({"total"} if head in totals else {"rise", "total"}))
        shared.append(request)
    return shared


def _belong_together(first: Request, second: Request, game: Game) -> bool:
    """Whether one of them is a fragment that the other completes."""
    if (first.numbers and second.numbers) or not isinstance(whole := fit(first + second, game), Goal):
        return False
    one, other = fit(first, game), fit(second, game)
    if isinstance(one, Goal) and isinstance(other, Goal):  # "make X, 3 X" says one thing twice
        return not first.counted and other == whole and one.name == whole.name
    return True


def _is_means(request: Request, later: list[Request], game: Game) -> bool:
    """Whether it only says how to begin, as in "go to the woods and ...", or "get some X and make 3 Y" from it."""
    doubt = fit(request, game)
    if not later or not isinstance(doubt, Doubt) or request.counted or request.strange or request.limits:
        return False
    goal = fit(later[0], game)
    if not isinstance(goal, Goal):
        return False
    if request.has(Role.GO, Role.GET) and not request.verbs and request.mentions:
        places = all(game.family(goal.name) in mention.token.meaning.setting_of for mention in request.mentions)
        if places and request.has(Role.GO, Role.TO):
            return True
    if doubt.kind not in (Kind.HOW_MANY, Kind.WHICH) or not later[0].verbs or later[0].link is not Link.AND:
        return False
    needs = game.needs(things_of(goal))
    named = [mention.token.meaning.candidates for mention in request.things]
    return bool(needs) and all(things & needs for things in named if things)
