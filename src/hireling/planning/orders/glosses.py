"""The model's part: saying what the few words mean that neither the language nor the pack knows.

It never names a thing or a number. It picks from the meanings under which the rules can read the whole order, and from
decoys, and the rules then read the order again with its answer.
"""

from dataclasses import dataclass, replace
from itertools import groupby

from hireling.models import InvalidReply, Message, Mind, Prompts
from hireling.planning.orders.clauses import Clause, split
from hireling.planning.orders.fitting import Game
from hireling.planning.orders.language import Role
from hireling.planning.orders.lexicon import Meaning, Verb
from hireling.planning.orders.moods import Mood, moods
from hireling.planning.orders.tokens import Token
from hireling.planning.orders.whole import understand
from hireling.runtime.vocabulary import Goal

MOST_GAPS = 2
ASIDE = "small talk"
DECOYS = ("get rid of", "give", "move", "change", "look at", "use", "another task", "condition")
_NOTHING = Meaning(frozenset({Role.FILLER}))


@dataclass(frozen=True, slots=True)
class Gap:
    """A run of unknown words."""

    start: int
    end: int
    is_verb: bool


def prefix(prompts: Prompts) -> list[Message]:
    """The opening that every order's prompt shares."""
    return [message for message in prompts.messages("order", order="-", words="-", meanings=[]) if message.stable]


async def read_with_model(text: str, tokens: list[Token], game: Game, mind: Mind) -> list[Goal] | None:
    """The goals, or none if the model's answer leaves a doubt. None if no answer could help, and it was not asked."""
    gaps = _gaps(split(tokens), capable=mind.model.capable)
    readings = _readings(tokens, gaps, game) if 0 < len(gaps) <= MOST_GAPS else {}
    if not readings:
        return None
    answers: tuple[str, ...] = ()
    for at, gap in enumerate(gaps):
        possible = list(dict.fromkeys(key[at] for key in readings if key[:at] == answers))
        answer = await _ask(mind, text, gap, list(dict.fromkeys([*possible, *DECOYS, ASIDE])))
        if answer not in possible:
            return []
        answers += (answer,)
    return readings[answers]


async def _ask(mind: Mind, text: str, gap: Gap, meanings: list[str]) -> str | None:
    schema = {
        "type": "object",
        "properties": {"meaning": {"type": "string", "enum": meanings}},
        "required": ["meaning"],
        "additionalProperties": False,
    }
    messages = mind.prompts.messages("order", order=text, words=text[gap.start : gap.end], meanings=meanings)
    try:
        return str((await mind.ask("order", messages, schema, attempts=2))["meaning"])
    except InvalidReply:
        return None


def _gaps(clauses: list[Clause], *, capable: bool) -> list[Gap]:
    """The runs of unknown words in the requests, or none if any is beyond the model."""
    gaps = []
    for clause, mood in zip(clauses, moods(clauses), strict=True):
        words = clause.tokens
        anchors = [token.start for token in words if token.meaning.is_noun or token.has(Role.NUMBER)]
        for unknown, group in groupby(range(len(words)), key=lambda at: words[at].unknown):
            if not unknown or mood is not Mood.REQUEST:
                continue
            run = list(group)
            first, last = words[run[0]], words[run[-1]]
            is_verb = bool(anchors) and not clause.has_verb and (first.start < anchors[0]) != first.japanese
            # Beside a thing, a word may make another thing of it: a diamond X is no X.
            beside = words[max(run[0] - 1, 0) : run[-1] + 2]
            if any(token.meaning.is_noun for token in beside) or (first.japanese and not capable):
                return []
            gaps.append(Gap(first.start, last.end, is_verb))
    return gaps


def _readings(tokens: list[Token], gaps: list[Gap], game: Game) -> dict[tuple[str, ...], list[Goal]]:
    """The goals for each way of filling the gaps that leaves no doubt."""
    if not gaps:
        goals, _ = understand(split(tokens), game)
        return {(): goals} if goals else {}
    gap, readings = gaps[0], {}
    for label, meaning in (_verbs(game) if gap.is_verb else {ASIDE: _NOTHING}).items():
        filled = [replace(token, meaning=meaning) if gap.start <= token.start < gap.end else token for token in tokens]
        readings |= {(label, *rest): goals for rest, goals in _readings(filled, gaps[1:], game).items()}
    return readings


def _verbs(game: Game) -> dict[str, Meaning]:
    return {
        name.replace("_", " "): Meaning(verbs=frozenset({Verb(name)}))
        for name, goal in game.goals.items()
        if not goal.like
    }
