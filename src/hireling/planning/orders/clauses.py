"""Tokens to clauses, each with how it hangs on the one before."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from hireling.planning.orders.language import Role
from hireling.planning.orders.neighbours import settle
from hireling.planning.orders.spelling import could_be_verb
from hireling.planning.orders.tokens import Token

NEGATIONS = (Role.DONT, Role.DROP, Role.CONTRAST, Role.NO)
FINITE = (Role.BE, Role.HAVE, Role.AUXILIARY, Role.PAST)
IDLE = frozenset(
    {Role.FILLER, Role.PLEASE, Role.UNIT, Role.AGAIN, Role.PARTICLE, Role.ENDING, Role.ALSO, Role.NAME}
    | {Role.SOMEONE, Role.MEASURE, Role.PRAISE, Role.REPORT, Role.GREETING, Role.PERSIST}
)
_AMOUNTS = (Role.NUMBER, Role.ARTICLE, Role.SOME, Role.VAGUE)


class Link(Enum):
    PAUSE = auto()
    AND = auto()
    CORRECTION = auto()
    """It replaces what came before, if it is a request."""
    CANCEL = auto()
    """What came before is withdrawn, whatever follows."""


@dataclass(slots=True)
class Clause:
    link: Link = Link.PAUSE
    tokens: list[Token] = field(default_factory=list)
    questioned: bool = False

    def has(self, *roles: Role) -> bool:
        return any(token.has(*roles) for token in self.tokens)

    @property
    def content(self) -> list[Token]:
        """Without the words that change nothing."""
        return [t for t in self.tokens if not t.meaning.roles <= IDLE or t.meaning.of_game or not t.meaning.roles]

    @property
    def names_thing(self) -> bool:
        return any(token.meaning.is_noun for token in self.tokens)

    @property
    def has_verb(self) -> bool:
        return any(token.meaning.verbs and not token.meaning.is_thing for token in self.tokens)

    @property
    def japanese(self) -> bool:
        return any(token.japanese for token in self.tokens)


def split(tokens: list[Token]) -> list[Clause]:
    tokens = settle(tokens)
    clauses = [Clause()]
    for at, token in enumerate(tokens):
        clause, ahead = clauses[-1], tokens[at + 1 : at + 5]
        if link := _link(token, clause, ahead):
            clause.questioned |= token.text == "?"
            if clause.content:
                clauses.append(Clause(link))
            elif link.value > clause.link.value:
                clause.link = link
            continue
        if clause.content and (_opens(token, clause, ahead) or _is_closed(clause, token)):
            clause = Clause(Link.AND if clause.tokens[-1].has(Role.CLOSING) else Link.PAUSE)
            clauses.append(clause)
        clause.tokens.append(token.as_role(Role.PURPOSE) if _opens_purpose(token, clauses, ahead) else token)
    return [part for clause in clauses for part in _split_list(clause)]


def _link(token: Token, clause: Clause, ahead: list[Token]) -> Link | None:
    if token.has(Role.CANCEL):
        return Link.CANCEL
    if token.has(Role.CORRECTION):
        return Link.CORRECTION
    if token.has(Role.JOIN):
        return None if _lists_sources(clause, ahead) else Link.AND
    return Link.PAUSE if token.has(Role.PAUSE) else None


def _lists_sources(clause: Clause, ahead: list[Token]) -> bool:
    """Whether an "and" goes on with the things after "from" or "using"."""
    marks = [
        token for token in clause.content if not token.meaning.is_thing and not token.has(Role.DETERMINER, Role.SOME)
    ]
    return bool(marks and ahead) and marks[-1].has(Role.SOURCE) and not marks[-1].japanese and ahead[0].meaning.is_thing


def _opens(token: Token, clause: Clause, ahead: list[Token]) -> bool:
    """Whether an English clause starts here, though no mark says so."""
    if token.japanese:
        return False
    content = clause.content
    previous = content[-1]
    after_object = previous.meaning.is_noun or previous.has(Role.NUMBER)
    if token.has(Role.REASON):
        return True
    if token.has(Role.PURPOSE):
        return not (previous.meaning.verbs and not clause.names_thing) or clause.has(Role.NUMBER)
    if token.has(Role.TO):
        return _is_infinitive(ahead) and _is_whole(clause)
    if token.has(Role.TOTAL):
        return clause.tokens[0].has(Role.PURPOSE) and bool(ahead) and not ahead[0].has(Role.PAUSE)
    if token.has(*NEGATIONS):
        return after_object and not clause.has(*NEGATIONS)
    if token.has(Role.SUBJECT):
        opener = all(word.has(Role.REASON, Role.QUESTION, Role.CONDITION, Role.WANT) for word in content)
        return (
            not opener
            and not (previous.has(Role.PRONOUN) and clause.has(Role.VAGUE))
            and not previous.has(Role.TOTAL, Role.QUESTION, Role.CONDITION)
        )
    if (token.meaning.verbs or token.has(Role.GET)) and not token.has(Role.PAST, Role.TOTAL, Role.SOURCE):
        commands = any(word.has(*_AMOUNTS) for word in ahead[:2]) and not token.text.endswith("ing")
        said = clause.has(Role.BE, Role.HAVE, Role.PURPOSE) and previous.unknown and not previous.text.endswith("ly")
        done = previous.meaning.is_thing and len(content) > 1 and not clause.tokens[-1].has(Role.TO)
        return commands and (said or done or (previous.has(Role.BE) and " " in previous.text))
    return False


def _is_infinitive(ahead: list[Token]) -> bool:
    if not ahead:
        return False
    word = ahead[0]
    if word.meaning.is_noun:
        return bool(word.meaning.verbs) and any(token.has(Role.NUMBER) for token in ahead[1:2])
    verbal = word.meaning.verbs or word.has(Role.REFUSED, Role.SOURCE, Role.GET, Role.GO, Role.BE)
    counted = word.has(Role.TOTAL) or (len(ahead) > 1 and ahead[1].has(Role.NUMBER) and word.has(Role.FILLER))
    return not counted and bool(
        verbal or ((word.has(Role.FILLER) or word.unknown) and could_be_verb(word.text.casefold()))
    )


def _is_whole(clause: Clause) -> bool:
    """Whether a clause asks for something already, so that "to do" after it can only say why."""
    if clause.has(Role.GO) and clause.has(Role.TO) and clause.names_thing:
        return True
    things = [at for at, token in enumerate(clause.tokens) if token.meaning.is_thing]
    if not things or any(token.has(Role.SOURCE) for token in clause.tokens[: things[0]]):
        return False
    return clause.has(Role.NUMBER, Role.ARTICLE) or clause.has(Role.TO)


def _opens_purpose(token: Token, clauses: list[Clause], ahead: list[Token]) -> bool:
    opening = token.has(Role.TO) and not token.japanese and not clauses[-1].tokens
    return opening and len(clauses) > 1 and _is_infinitive(ahead)


def _is_closed(clause: Clause, token: Token) -> bool:
    """Whether a Japanese clause has had its last word. Endings in hiragana still belong to it."""
    if not clause.japanese:
        return False
    if clause.tokens[-1].has(Role.REASON):
        return not token.has(Role.REASON, Role.PARTICLE, Role.ENDING)
    closed = clause.has(Role.CLOSING, Role.PLEASE, Role.BE, *NEGATIONS) and clause.names_thing
    starts = token.meaning.is_noun or token.has(Role.NUMBER, Role.MORE, Role.TOTAL, Role.INSTEAD)
    return (closed and starts) or (clause.tokens[-1].has(Role.CONTRAST) and not token.has(Role.REASON, Role.ENDING))


def _split_list(clause: Clause) -> list[Clause]:
    """Parts a list that has no commas, where numbers and things take turns."""
    marked = [(at, token.has(Role.NUMBER)) for at, token in enumerate(clause.tokens) if _is_listed(token, clause)]
    kinds = [is_number for _, is_number in marked]
    if len(kinds) < 4 or kinds != [kinds[0], not kinds[0]] * (len(kinds) // 2):
        return [clause]
    if clause.has(Role.SOURCE, Role.INTO, Role.AT, Role.EITHER, Role.TO, *FINITE) or any(
        t.unknown for t in clause.tokens
    ):
        return [clause]
    cuts = [0, *(at for at, _ in marked[2::2]), len(clause.tokens)]
    return [Clause(Link.AND if start else clause.link, clause.tokens[start:end]) for start, end in pairwise(cuts)]


def _is_listed(token: Token, clause: Clause) -> bool:
    leading_verb = token.meaning.verbs and token is clause.content[0] if clause.content else False
    return token.has(Role.NUMBER) or (token.meaning.is_thing and not leading_verb)
