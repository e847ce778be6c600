"""The model's part: saying what the few words mean that neither the language nor the pack knows.

It never names a thing or a number. The rules read the order again with its answers, and must then cover it all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

from hireling.models import InvalidReply, Message, Mind, Prompts
from hireling.planning.orders.atoms import key_of
from hireling.planning.orders.clauses import Clause, Link, split
from hireling.planning.orders.fitting import Game
from hireling.planning.orders.language import Role
from hireling.planning.orders.lexicon import Lexicon, Meaning, Verb
from hireling.planning.orders.moods import Mood, moods
from hireling.planning.orders.tokens import Token
from hireling.planning.orders.whole import understand
from hireling.runtime.vocabulary import Goal

MOST_GAPS = 2
ASIDES = ("small talk", "task", "detail")
DECOYS = ("sell", "move", "destroy", "use", "lower", "discard", "steal")
# The model gives these for any way of taking, "plunder" as well as "forage", so they prove nothing.
_TAKING = ("collect", "gather", "take", "get", "grab", "fetch", "obtain", "acquire", "pick up", "harvest")
_NOTHING = Meaning(frozenset({Role.FILLER}))


@dataclass(frozen=True, slots=True)
class Gap:
    """A run of unknown words, where the verb should be or else beside the request."""

    start: int
    end: int
    is_verb: bool


def prefix(prompts: Prompts) -> list[Message]:
    """The opening that every order's prompt shares."""
    return [message for message in prompts.messages("order", order="", words="", choices=[]) if message.stable]


class Glossing:
    def __init__(self, text: str, tokens: list[Token], lexicon: Lexicon, game: Game, mind: Mind) -> None:
        self._text, self._tokens, self._lexicon, self._game, self._mind = text, tokens, lexicon, game, mind
        self._gaps = _gaps(split(tokens), capable=mind.model.capable)

    def could_help(self) -> bool:
        """Whether any answers would let the rules read the order. If not, the model is spared the question."""
        verbs = [Meaning(verbs=frozenset({Verb(name)})) for name in self._game.goals]
        answers = product(*(verbs if gap.is_verb else [_NOTHING] for gap in self._gaps))
        return 0 < len(self._gaps) <= MOST_GAPS and any(map(self._read_with, answers))

    async def goals(self) -> list[Goal]:
        meanings = []
        for gap in self._gaps:
            try:
                meaning = await (self._verb(gap) if gap.is_verb else self._aside(gap))
            except InvalidReply:
                meaning = None
            if meaning is None:
                return []
            meanings.append(meaning)
        return self._read_with(meanings)

    async def _verb(self, gap: Gap) -> Meaning | None:
        """A small model picks something from any list, so it must first think of a known verb by itself."""
        verb = await self._ask(gap)
        meaning = self._lexicon.meanings.get(key_of(verb))
        if meaning is None or not meaning.verbs or verb in _TAKING:
            return None
        choices = sorted({verb, *DECOYS})
        return Meaning(verbs=meaning.verbs) if await self._ask(gap, choices) == verb else None

    async def _aside(self, gap: Gap) -> Meaning | None:
        return _NOTHING if await self._ask(gap, ASIDES) == ASIDES[0] else None

    async def _ask(self, gap: Gap, choices: Sequence[str] = ()) -> str:
        answer = {"enum": list(choices)} if choices else {"pattern": "^[a-z]{2,12}( [a-z]{2,6})?$"}
        schema = {
            "type": "object",
            "properties": {"meaning": {"type": "string", **answer}},
            "required": ["meaning"],
            "additionalProperties": False,
        }
        words = self._text[gap.start : gap.end]
        messages = self._mind.prompts.messages("order", order=self._text, words=words, choices=choices)
        return str((await self._mind.ask("order", messages, schema, attempts=2))["meaning"])

    def _read_with(self, meanings: Sequence[Meaning]) -> list[Goal]:
        tokens = self._tokens
        for gap, meaning in zip(self._gaps, meanings, strict=True):
            tokens = [
                replace(token, meaning=meaning) if gap.start <= token.start < gap.end else token for token in tokens
            ]
        return understand(split(tokens), self._game)[0]


def _gaps(clauses: list[Clause], *, capable: bool) -> list[Gap]:
    """The runs of unknown words in the requests, or none if any is not to be left to the model."""
    gaps = []
    for at, (clause, mood) in enumerate(zip(clauses, moods(clauses), strict=True)):
        words = clause.tokens if mood is Mood.REQUEST else []
        anchors = [token.start for token in words if token.meaning.is_noun or token.has(Role.NUMBER)]
        for unknown, group in groupby(enumerate(words), key=lambda pair: pair[1].unknown):
            if not unknown:
                continue
            places, run = zip(*group, strict=True)
            is_verb = bool(anchors) and not clause.has_verb and (run[0].start < anchors[0]) != run[0].japanese
            # A word beside a thing may make another thing of it, and "and ..." adds a task, however idle it sounds.
            beside = words[max(places[0] - 1, 0) : places[-1] + 2]
            qualifies = any(token.meaning.is_noun for token in beside) or beside[0].has(Role.NUMBER, Role.ARTICLE)
            adds = not anchors and any(other.link is Link.AND for other in clauses[at : at + 2])
            # A small model knows little Japanese, and takes a detail that follows a request for small talk.
            hard = run[0].japanese or (
                not is_verb and any(other.names_thing or other.has_verb for other in clauses[: at + 1])
            )
            if qualifies or adds or (hard and not capable):
                return []
            gaps.append(Gap(run[0].start, run[-1].end, is_verb))
    return gaps
