"""Decides the words whose role depends on their neighbours."""

import re
import unicodedata
from dataclasses import replace

from hireling.planning.orders.language import Role, japanese
from hireling.planning.orders.lexicon import Meaning
from hireling.planning.orders.tokens import Token

_KATAKANA = re.compile("[\u30a1-\u30fa]")


def settle(tokens: list[Token]) -> list[Token]:
    if not tokens:
        return []
    edge = tokens[0].as_role(Role.PAUSE)
    padded = [edge, *tokens, edge, edge, edge]
    settled = [edge]
    for at, token in enumerate(tokens):
        rule = _japanese if token.japanese else _english
        if _is_climb(*padded[at : at + 4]) or _is_climb(*padded[at + 1 : at + 5]):
            settled.append(token.as_role(Role.FILLER))  # where a climb starts changes nothing
        elif _is_decoration(settled[-1], token, padded[at + 2]):
            settled.append(token.as_role(Role.FILLER))
        elif token.has(Role.SEQUENCE) and settled[-1].meaning.verbs and settled[-2].has(Role.PERSIST):
            settled.append(token.as_role(Role.TOTAL))
        elif token.has(Role.REASON) and settled[-1].text.endswith("たい") and _is_courtesy(tokens[at + 1 : at + 9]):
            settled.append(token.as_role(Role.FILLER))  # a wish that trails off is the request itself
        else:
            settled.append(rule(settled[-1], token, *padded[at + 2 : at + 4]))
    return settled[1:]


def _is_decoration(before: Token, token: Token, after: Token) -> bool:
    """Whether an emoji rounds off a sentence. Elsewhere it may stand for a thing."""
    pictured = token.unknown and unicodedata.category(token.text[0]) == "So"
    rounded = before.text in ("!", ".", "。") or before.meaning.is_noun or before.has(Role.PLEASE, Role.CLOSING)
    return pictured and rounded and after.has(Role.PAUSE)


def _is_courtesy(tokens: list[Token]) -> bool:
    return all(token.has(Role.PAUSE, Role.PLEASE, Role.ENDING) for token in tokens)


def _is_climb(one: Token, two: Token, three: Token, four: Token) -> bool:
    """Whether these say "from 30 to 40". Japanese puts each number first."""
    source, start, to, end = (two, one, four, three) if two.japanese else (one, two, three, four)
    if start.meaning.value is None or end.meaning.value is None:
        return False
    return source.has(Role.SOURCE) and to.has(Role.TO, Role.UP_TO) and start.meaning.value < end.meaning.value


def _english(before: Token, token: Token, after: Token, second: Token) -> Token:
    word, meaning = token.text.casefold(), token.meaning
    if roles := _english_roles(before, token, after, second):
        return token.as_role(*roles)
    if token.has(Role.ARTICLE) and after.has(Role.POINTS):
        return replace(token, meaning=meaning | Meaning(frozenset({Role.NUMBER}), 1))
    if word.endswith(("'s", "’s")) and not meaning.roles and not after.meaning.is_noun:
        return replace(token, meaning=meaning | Meaning(frozenset({Role.BE})))
    if meaning.verbs and before.has(Role.TO) and after.has(Role.NUMBER) and meaning.is_noun:
        return replace(token, meaning=Meaning(verbs=meaning.verbs))
    if meaning.is_noun and (before.text.casefold().split()[-1:] == ["the"] or before.has(Role.ARTICLE)):
        return token if meaning.noun_of else replace(token, meaning=replace(meaning, verbs=frozenset()))
    return token


def _english_roles(before: Token, token: Token, after: Token, second: Token) -> list[Role]:
    word = token.text.casefold()
    counts = after.has(Role.NUMBER)
    if word == "+" and counts and after.start == token.end and before.end != token.start:
        return [Role.MORE]
    if counts and ((word == "-" and before.has(Role.NUMBER)) or (word == "up" and before.meaning.is_thing)):
        return [Role.EITHER]  # "X up 5" may be by 5 or to 5
    if word == "keep" and (counts or (after.meaning.is_thing and second.has(Role.AT))):
        return [Role.TOTAL]
    if word in ("down", "along") and before.meaning.verbs and after.has(Role.TO) and not second.has(Role.NUMBER):
        return [Role.FILLER]
    if (word == "out" and before.meaning.verbs) or (word == "so" and before.has(Role.BE) and after.unknown):
        return [Role.FILLER]
    if word == "on" and _is_worker(before):
        return [Role.FILLER]
    if word == "back" and before.meaning.is_noun and not before.meaning.verbs and after.has(Role.PAUSE, Role.PLEASE):
        return [Role.REFUSED]  # what was lost is wanted, and not a new one
    if word == "stop" and before.text.casefold().endswith("then") and after.has(Role.PAUSE):
        return [Role.FILLER]
    if word.endswith(" you") and token.has(Role.CONDITION) and after.meaning.verbs and second.has(Role.NUMBER):
        return [Role.FILLER]  # "after you make 3 X" asks for them
    if token.has(Role.NO):
        alone = after.has(Role.PAUSE, Role.CANCEL, Role.CORRECTION, Role.NUMBER, Role.SUBJECT, Role.ARTICLE)
        commands = after.meaning.verbs and not after.meaning.is_thing and not after.text.endswith("ing")
        return [Role.CANCEL] if alone or commands else []
    if token.has(Role.CORRECTION) and word.startswith("make"):  # "make it 5" corrects, and "make it" asks
        return [] if after.meaning.is_thing or counts or after.has(Role.ARTICLE) else [Role.GET, Role.PRONOUN]
    if token.has(Role.NAME) and before.has(Role.TO):
        return [Role.LIMIT]
    if token.has(Role.DELEGATE) and not before.has(Role.SUBJECT, Role.TOTAL):
        return [Role.FILLER] if _is_worker(second if after.has(Role.DETERMINER) else after) else []
    if counts or after.meaning.is_noun or after.has(Role.DETERMINER):
        if token.has(Role.MEASURE) and before.has(Role.PAUSE, Role.JOIN, Role.PLEASE, Role.WANT):
            return [Role.REFUSED]
        if token.has(Role.PRAISE) and before.has(Role.PAUSE):
            return [Role.BE]
    return []


def _is_worker(token: Token) -> bool:
    """A pack's word for its workers is the noun of the goal that gets more, and a setting of the others."""
    meaning = token.meaning
    return token.has(Role.NAME, Role.SOMEONE) or bool(meaning.noun_of and meaning.setting_of and not meaning.is_thing)


def _japanese(before: Token, token: Token, after: Token, second: Token) -> Token:
    if _is_scrap(before, token, after):
        return token.as_role()
    if token.has(Role.NO):
        return token.as_role(Role.CANCEL)
    if token.has(Role.AUXILIARY) and before.text.endswith(("て", "で")):
        return token.as_role(Role.FILLER)
    if token.has(Role.AUXILIARY) and not token.meaning.of_game:  # on its own, it is a verb in its own right
        return token.as_role(Role.REFUSED)
    if token.has(Role.ONLY) and before.has(Role.NUMBER, Role.UNIT):
        return token.as_role(Role.MORE)
    if token.text in ("だから", "でも"):
        return token.as_role(
            Role.PAUSE if before.has(Role.PAUSE) else Role.REASON if token.has(Role.REASON) else Role.PARTICLE
        )
    if token.text == "から" and japanese().endings["predicate"].search(before.text):
        return token if before.meaning.is_noun or before.has(Role.UNIT) else token.as_role(Role.REASON)
    if token.text in ("な", "か") and before.text.endswith("する" if token.text == "な" else "べき"):
        return token.as_role(Role.DONT)
    return token


def _is_scrap(before: Token, token: Token, after: Token) -> bool:
    """Whether kana that spell a small word stand where it cannot, and so are a piece of some unknown word."""
    if token.meaning.of_game or token.has(Role.NUMBER):
        return False
    if _KATAKANA.match(token.text) and (len(token.text) == 1 and not token.has(Role.UNIT)):
        return True
    first, last = before.has(Role.PAUSE), after.has(Role.PAUSE, Role.ENDING)
    counts = before.has(
        Role.NUMBER, Role.UNIT, Role.EACH, Role.UP_TO, Role.NAME, Role.MORE, Role.POINTS, Role.ALL, Role.TOTAL
    )
    nominal = before.meaning.is_noun or counts or before.has(Role.FILLER)
    if token.text in ("と", "の") and not first:
        return not nominal and (token.text == "と" or after.meaning.is_noun)
    if token.meaning.roles == {Role.ENDING}:
        return not last and token.text != "ー" and not before.text.endswith("する")
    return token.has(Role.PARTICLE, Role.TO, Role.UNIT) and first and len(token.text) == 1
