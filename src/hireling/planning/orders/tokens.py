"""Text to tokens: the longest known phrases, with slips mended and number words added up."""

from dataclasses import dataclass, replace

from hireling.planning.orders.atoms import FIGURE, Atom, atoms, key_of
from hireling.planning.orders.language import Role, is_japanese
from hireling.planning.orders.lexicon import Lexicon, Meaning
from hireling.planning.orders.spelling import near_words

_UNKNOWN = Meaning()
_NUMERALS = (Role.NUMBER, Role.MULTIPLIER)
_WEIGHTY = {Role.DONT, Role.DROP, Role.CONTRAST, Role.CANCEL, Role.CONDITION, Role.LIMIT, Role.REFUSED}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int
    meaning: Meaning

    def has(self, *roles: Role) -> bool:
        return not self.meaning.roles.isdisjoint(roles)

    @property
    def unknown(self) -> bool:
        return self.meaning == _UNKNOWN

    @property
    def japanese(self) -> bool:
        return is_japanese(self.text)

    def as_role(self, *roles: Role) -> Token:
        """The same word, once its neighbours have shown what it is."""
        return replace(self, meaning=Meaning(frozenset(roles)))


def tokenise(text: str, lexicon: Lexicon) -> list[Token]:
    pieces = _mend(atoms(text), lexicon)
    tokens: list[Token] = []
    for first, last, meaning in _cover([piece.key for piece in pieces], lexicon):
        start, end = pieces[first].start, pieces[last].end
        token = Token(text[start:end], start, end, meaning)
        if tokens and token.unknown and tokens[-1].unknown and token.japanese and tokens[-1].end == start:
            token = _span(text, tokens.pop(), token, _UNKNOWN)
        tokens.append(token)
    return _join_particles(_add_up(text, tokens), lexicon)


def _join_particles(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Finds the verbs whose object comes between their two words, as in "put it away"."""
    for at, token in enumerate(tokens):
        verb = key_of(token.text)
        for later, particle in enumerate(tokens[at + 1 : at + 7] if not token.japanese else (), at + 1):
            meaning = lexicon.meanings.get((*verb, *(key_of(particle.text)[:1] or [""])), _UNKNOWN)
            if meaning.verbs:
                roles = token.meaning.roles - {Role.REFUSED}
                tokens[at] = replace(token, meaning=replace(token.meaning, roles=roles) | meaning)
                tokens[later] = particle.as_role(Role.FILLER) if particle.unknown else particle
            if meaning.verbs or particle.has(Role.PAUSE, Role.JOIN, Role.SOURCE, Role.TO, Role.AT, Role.PURPOSE):
                break
    return tokens


def _span(text: str, first: Token, last: Token, meaning: Meaning) -> Token:
    return Token(text[first.start : last.end], first.start, last.end, meaning)


def _mend(pieces: list[Atom], lexicon: Lexicon) -> list[Atom]:
    keys = ["", *(piece.key for piece in pieces), ""]
    return [
        piece if piece.key in lexicon.words else piece._replace(key=_meant(before, piece.key, after, lexicon))
        for before, piece, after in zip(keys, pieces, keys[2:], strict=False)
    ]


def _meant(before: str, word: str, after: str, lexicon: Lexicon) -> str:
    """The word that was meant, or the word as typed when there is doubt."""
    near = near_words(word, lexicon.words)
    meanings = {meant: lexicon.meanings.get((meant,), _UNKNOWN) for meant in near}
    if len({meaning.value for meaning in meanings.values()} - {None}) > 1:
        return word

    def rank(meant: str) -> tuple[bool, int, bool, bool]:
        pairs = [lexicon.meanings.get(pair, _UNKNOWN) for pair in ((before, meant), (meant, after))]
        meaning = meanings[meant]
        weighty = meaning.of_game or meaning.value is not None or bool(meaning.roles & _WEIGHTY)
        return not any(pair.is_thing for pair in pairs), near[meant], not weighty, Role.PAST in meaning.roles

    least = min(map(rank, near), default=None)
    best = sorted(meant for meant in near if rank(meant) == least)
    agree = len({replace(meanings[meant], plural=False) for meant in best}) == 1
    return best[-1] if agree else word


def _cover(keys: list[str], lexicon: Lexicon) -> list[tuple[int, int, Meaning]]:
    """The division into phrases that leaves least unknown, and then has the fewest phrases."""
    costs = [(0, 0)] * (len(keys) + 1)
    steps = [(1, _UNKNOWN)] * len(keys)
    for at in reversed(range(len(keys))):
        if FIGURE.fullmatch(keys[at]):
            figure = keys[at].replace(",", "").replace("−", "-").replace("–", "-")
            steps[at] = 1, Meaning(frozenset({Role.NUMBER}), float(figure))
        costs[at] = costs[at + 1][0] + (steps[at][1] is _UNKNOWN), costs[at + 1][1] + 1
        for length in range(1, min(lexicon.longest, len(keys) - at) + 1):
            if meaning := lexicon.meanings.get(tuple(keys[at : at + length])):
                cost = costs[at + length][0], costs[at + length][1] + 1
                if cost <= costs[at]:
                    costs[at], steps[at] = cost, (length, meaning)
    cover, at = [], 0
    while at < len(keys):
        length, meaning = steps[at]
        cover.append((at, at + length - 1, meaning))
        at += length
    return cover


def _add_up(text: str, tokens: list[Token]) -> list[Token]:
    """Makes one token of each number, however many words it has."""
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        value, end = _number_at(tokens, at)
        if value is None:
            result.append(tokens[at])
        else:
            first = tokens[at]
            if result and result[-1].has(Role.MINUS):
                first, value = result.pop(), -value
            result.append(_span(text, first, tokens[end - 1], Meaning(frozenset({Role.NUMBER}), value)))
        at = end
    return result


def _number_at(tokens: list[Token], start: int) -> tuple[float | None, int]:
    """The number that starts here, and where it ends."""
    first = tokens[start]
    if first.meaning.value is None or (first.has(Role.FILLER) and first.has(Role.MULTIPLIER)):
        return None, start + 1
    parts = [first.meaning.value]
    at = start + 1
    while at < len(tokens):
        token, previous = tokens[at], tokens[at - 1]
        following = tokens[at + 1] if at + 1 < len(tokens) else token
        spelt_on = following.has(Role.NUMBER) and following.text.isalpha() and not following.japanese
        if token.text.casefold() == "and" and previous.has(Role.MULTIPLIER) and parts[-1] >= 100 and spelt_on:
            at, token = at + 1, following
        value = token.meaning.value
        if value is None or not token.has(*_NUMERALS):
            break
        if token.has(Role.MULTIPLIER):
            smaller = []
            while parts and (parts[-1] < value or value in (2, 12)):
                smaller.append(parts.pop())
            parts.append((sum(smaller) if smaller else 1) * value)
        elif _continues(previous, parts[-1], token, value):
            parts.append(value)
        else:
            break
        at += 1
    return sum(parts), at


def _continues(previous: Token, so_far: float, token: Token, value: float) -> bool:
    """Whether a number word fills the empty places of the one before: twenty-five does, five twenty does not."""
    room = 1000 if so_far % 1000 == 0 else 100 if so_far % 100 == 0 else 10 if so_far % 10 == 0 else 0
    return previous.text.isalpha() and token.text.isalpha() and 0 < value < room and so_far > 0
