"""From an order's text to its goals: by rule where the rules cover it, and else with the model's help."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hireling.errors import UsageError
from hireling.models import Mind
from hireling.planning.orders.atoms import normalise
from hireling.planning.orders.clauses import Clause, split
from hireling.planning.orders.doubts import Doubt, Kind, question
from hireling.planning.orders.fitting import Game
from hireling.planning.orders.glosses import Glossing
from hireling.planning.orders.language import Role, english, japanese, phrases
from hireling.planning.orders.lexicon import Lexicon
from hireling.planning.orders.moods import Mood, is_command, moods
from hireling.planning.orders.tokens import tokenise
from hireling.planning.orders.whole import understand
from hireling.runtime.vocabulary import Goal, GoalWords, Vocabulary

LONGEST_ORDER = 2000
_BESIDE_A_STOP = (Role.FILLER, Role.PLEASE, Role.PAUSE, Role.ENDING, Role.PARTICLE, Role.ALL, Role.CANCEL, Role.WANT)


@dataclass(frozen=True)
class Reading:
    goals: list[Goal] = field(default_factory=list)
    """Empty if the order was not understood."""
    by: Literal["rule", "model"] = "rule"
    question: str | None = None
    """What to ask back, if there are no goals."""
    open_ended: bool = False
    """Whether it is a real order that the pack's goals cannot express, which a capable planner may take."""
    addressee: str | None = None


async def read_order(
    text: str,
    *,
    goals: Mapping[str, GoalWords],
    vocabulary: Vocabulary,
    mind: Mind | None,
    names: Sequence[str] = (),
) -> Reading:
    """`names` are the workers, who may be addressed by name."""
    if len(text) > LONGEST_ORDER:
        raise UsageError(f"The order has {len(text):,} characters. Shorten it to {LONGEST_ORDER:,} at most.")
    if not (text := normalise(text)):
        raise UsageError("The order is empty. Say what should be done.")
    game = Game(goals, vocabulary)
    lexicon = Lexicon(text, goals, vocabulary, names)
    tokens = tokenise(text, lexicon)
    clauses = split(tokens)
    addressee = _addressee(clauses)
    found, doubts = understand(clauses, game)
    by: Literal["rule", "model"] = "rule"
    if not found and mind and (glossing := Glossing(text, tokens, lexicon, game, mind)).could_help():
        found, by = await glossing.goals(), "model"
    if found:
        return Reading(found, by, addressee=addressee)
    return Reading([], by, question(doubts, text, goals, vocabulary), _is_open_ended(clauses, doubts), addressee)


def is_stop(text: str) -> bool:
    """Whether a line says to stop, and nothing else."""
    if len(text) > LONGEST_ORDER:
        return False
    text = normalise(text)
    stop = GoalWords(phrases=phrases(english().stops) + phrases(japanese().stops))
    tokens = tokenise(text, Lexicon(text, {"stop": stop}, {}))
    stops = [token for token in tokens if token.meaning.verbs and not token.has(Role.DONT, Role.PAST)]
    return bool(stops) and all(token in stops or token.has(*_BESIDE_A_STOP) for token in tokens)


def _addressee(clauses: list[Clause]) -> str | None:
    spoken_to = [
        clause for clause, mood in zip(clauses, moods(clauses), strict=True) if mood in (Mood.IDLE, Mood.REQUEST)
    ]
    names = {token.meaning.worker for clause in spoken_to for token in clause.tokens} - {None}
    return names.pop() if len(names) == 1 else None


def _is_open_ended(clauses: list[Clause], doubts: list[Doubt]) -> bool:
    requests = [clause for clause, mood in zip(clauses, moods(clauses), strict=True) if mood is Mood.REQUEST]
    return any(map(is_command, requests)) and all(doubt.kind in (Kind.UNKNOWN, Kind.CONDITION) for doubt in doubts)
