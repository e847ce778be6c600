"""What each clause is for: a request, a negation, a question, or a remark beside the order."""

from enum import Enum, auto
from itertools import pairwise

from hireling.planning.orders.clauses import FINITE, NEGATIONS, Clause, Link
from hireling.planning.orders.language import Role, japanese
from hireling.planning.orders.spelling import could_be_verb
from hireling.planning.orders.tokens import Token


class Mood(Enum):
    IDLE = auto()
    """Greetings, thanks and the like."""
    REQUEST = auto()
    NEGATION = auto()
    QUESTION = auto()
    REMARK = auto()
    PURPOSE = auto()
    UNSURE = auto()
    """It may or may not lie under the negation, remark or purpose before it."""


def moods(clauses: list[Clause]) -> list[Mood]:
    found: list[Mood] = []
    for at, clause in enumerate(clauses):
        mood = _mood(clause)
        if at and mood is Mood.REQUEST and clause.link in (Link.AND, Link.PAUSE):
            mood = _in_scope(clause, clauses[at - 1], found[-1])
        if at and mood is Mood.PURPOSE and found[-1] is Mood.REMARK:
            mood = Mood.REMARK
        found.append(mood)
    for at, clause in enumerate(clauses):
        if found[at] is Mood.REQUEST and _is_only_named(clause, clauses[at + 1 : at + 2], found[at + 1 : at + 2]):
            found[at] = Mood.REMARK
    # Japanese puts the negation last, so it reaches back over a list.
    for at in reversed(range(len(clauses) - 1)):
        listed = clauses[at + 1].link is Link.AND and clauses[at].japanese and not _stands_alone(clauses[at])
        if listed and found[at] is Mood.REQUEST and found[at + 1] is not Mood.IDLE:
            counted = clauses[at].has(Role.NUMBER) and found[at + 1] is not Mood.REQUEST
            found[at] = Mood.UNSURE if counted else found[at + 1]
    return found


def is_command(clause: Clause) -> bool:
    """Whether a request shows that it is one, and is not just some words that nobody knows."""
    if _stands_alone(clause) or clause.has(Role.NUMBER):
        return True
    if clause.japanese:
        return japanese().endings["request"].search(_without_particles(clause)) is not None
    return _commands(clause.content[0], first=True)


def _is_only_named(clause: Clause, after: list[Clause], mood_after: list[Mood]) -> bool:
    """Whether what follows shows that a bare thing is reported ("3 X, done!") or spoken to ("X, I am back")."""
    if not _is_bare(clause):
        return False
    if any(other.has(Role.REPORT) and not other.names_thing for other in after):
        return True
    greeted = any(other.has(Role.GREETING) for other in (clause, *after))
    alone = all(token.meaning.is_noun or token.has(Role.DETERMINER) for token in clause.content)
    return alone and (greeted or mood_after in ([Mood.REMARK], [Mood.QUESTION]))


def _is_bare(clause: Clause) -> bool:
    """Whether it names a thing with no word of asking."""
    return (
        clause.names_thing
        and not _stands_alone(clause)
        and not clause.has(Role.TOTAL, Role.MORE, Role.HAVE, *NEGATIONS)
    )


def _without_particles(clause: Clause) -> str:
    return japanese().endings["particles"].sub("", "".join(token.text for token in clause.tokens))


def _mood(clause: Clause) -> Mood:
    content = clause.content
    if not content:
        return Mood.IDLE
    first = content[0]
    if _is_bare(clause):
        # "20 X?", "20 X done", "X at 20" and "my 20 X" are not orders.
        if clause.questioned:
            return Mood.QUESTION
        stands_at = any(one.has(Role.AT) and other.has(Role.NUMBER) for one, other in pairwise(content))
        owned = first.text.casefold() in ("my", "our") and content[1].has(Role.NUMBER)
        if clause.has(Role.REPORT) or stands_at or owned:
            return Mood.REMARK
    if clause.japanese:
        return _japanese_mood(clause)
    if first.has(Role.QUESTION) and (len(content) > 1 or not first.has(Role.BE)):
        return Mood.QUESTION
    if first.has(Role.REASON, Role.PURPOSE):
        return Mood.PURPOSE
    asks = clause.has(Role.WANT)
    if clause.has(*NEGATIONS):
        states = not asks and not clause.has_verb and not first.has(*NEGATIONS) and _is_statement(clause)
        return Mood.REMARK if states else Mood.NEGATION
    return Mood.REMARK if (_is_motive(clause) if asks else _is_statement(clause)) else Mood.REQUEST


def _is_motive(clause: Clause) -> bool:
    """Whether a wish is the speaker's own affair: "I want to be rich", "I must feed the cat"."""
    if not clause.content[0].has(Role.SUBJECT) or clause.has(Role.NUMBER, Role.AT, Role.ALSO):
        return False
    wish = [token for token in clause.content[1:] if not token.has(Role.WANT, Role.TO)]
    if not any(token.unknown for token in wish):
        return False
    return wish[0].text.casefold() in ("be", "become") or (clause.has(Role.DUTY) and not clause.names_thing)


def _is_statement(clause: Clause) -> bool:
    """Whether a subject and a finite verb come before anything that commands."""
    content = clause.content
    first = content[0]
    if first.has(Role.SUBJECT) or first.text.casefold() in ("gonna", "about to"):
        return True
    if first.has(Role.PAST, Role.BE) and first.text.casefold() != "be":
        return len(content) > 1 or not first.meaning.verbs
    if first.has(Role.SOURCE) and first.text.casefold() == "out of":
        return not clause.has_verb and not clause.has(Role.NUMBER)
    if first.text.casefold() == "have" and clause.has(Role.NUMBER) and not clause.has(Role.PAST, Role.ONLY):
        return False
    if first.has(Role.HAVE, Role.AUXILIARY):
        return not clause.has_verb and not any(token.has(Role.PAST) and token.meaning.verbs for token in content)
    for at, token in enumerate(content):
        if at and (token.has(*FINITE) or (_looks_finite(token) and first.has(Role.DETERMINER, Role.PRONOUN))):
            return True
        is_subject = any(
            after.has(Role.BE) if token.unknown else token.meaning.is_noun and after.has(Role.BE, Role.HAVE, Role.PAST)
            for after in content[at + 1 : at + 2]
        )
        if token.has(Role.TOTAL) or (_commands(token, first=not at) and not is_subject):
            return False
    return False


def _looks_finite(token: Token) -> bool:
    return token.unknown and token.text.casefold().endswith("ed")


def _commands(token: Token, *, first: bool) -> bool:
    if token.meaning.verbs or token.has(Role.GET, Role.GO, Role.REFUSED):
        return first or not (token.meaning.is_noun or token.has(Role.REFUSED))
    return first and token.unknown and could_be_verb(token.text.casefold())


def _japanese_mood(clause: Clause) -> Mood:
    if clause.has(Role.QUESTION):
        return Mood.QUESTION
    last = clause.content[-1]
    denied = last.has(Role.BE) and last.text.endswith(("ない", "無い", "ません")) and _stands_alone(clause)
    if clause.has(*NEGATIONS) or denied:
        return Mood.NEGATION
    if clause.tokens[-1].has(Role.REASON) and not clause.has(Role.PLEASE) and not _is_wish(clause):
        return Mood.PURPOSE
    if clause.has(Role.PAST, Role.BE) and not clause.has(Role.CLOSING, Role.PLEASE, Role.WANT, Role.TOTAL):
        return Mood.REMARK
    if clause.has(Role.PAST):
        return Mood.UNSURE
    if _stands_alone(clause) or not any(token.unknown for token in clause.tokens):
        return Mood.REQUEST
    endings = japanese().endings
    bare = _without_particles(clause)
    prohibits = bare.endswith("る") and clause.tokens[-1].text == "な"
    states = endings["statement"].search(bare) and not endings["request"].search(bare) and not prohibits
    announces = not clause.names_thing and bare.endswith("る") and clause.tokens[-1].text in ("ね", "わ")
    return Mood.REMARK if states or announces else Mood.REQUEST


def _is_wish(clause: Clause) -> bool:
    """ "I need 3, but..." trails off, and is a request."""
    return clause.has(Role.WANT) and clause.has(Role.NUMBER) and clause.tokens[-1].text.endswith(("けど", "が"))


def _stands_alone(clause: Clause) -> bool:
    return clause.has_verb or clause.has(Role.WANT, Role.GET, Role.GO, Role.PLEASE)


def _in_scope(clause: Clause, before: Clause, mood: Mood) -> Mood:
    """The mood of a seeming request that follows a clause in another mood."""
    if mood in (Mood.IDLE, Mood.REQUEST) or clause.japanese:
        return Mood.REQUEST
    if clause.has(Role.SUBJECT, Role.WANT, Role.INSTEAD, Role.ONLY) or clause.tokens[0].text.casefold() in (
        "just",
        "now",
    ):
        return Mood.REQUEST
    joined, counted = clause.link is Link.AND, clause.has(Role.NUMBER, Role.ARTICLE)
    if clause.has_verb or clause.has(Role.GET, Role.GO) or not clause.names_thing:
        # "I will go out and make ...", "don't dig and make ...": the first verb's subject or negation may carry on.
        carried = before.has(Role.DONT) or (before.has(Role.SUBJECT) and before.has(Role.AUXILIARY, Role.PAST))
        listed = (
            mood is Mood.PURPOSE
            and not counted
            and not clause.has_verb
            and not _commands(clause.content[0], first=True)
        )
        return mood if joined and listed else Mood.UNSURE if joined and carried else Mood.REQUEST
    if not counted:
        return mood if joined else Mood.REQUEST
    if mood is Mood.PURPOSE:
        return Mood.UNSURE if joined and before.names_thing and before.has(Role.NUMBER, Role.ARTICLE) else Mood.REQUEST
    if before.has(Role.NUMBER, Role.ARTICLE) and before.names_thing and not before.has(Role.CONTRAST):
        return mood if joined else Mood.REQUEST if clause.has(Role.MORE, Role.PLEASE) else Mood.UNSURE
    return Mood.UNSURE if joined and before.has(Role.DONT) else Mood.REQUEST
