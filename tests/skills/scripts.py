"""Scripted writers, and a look at what they leave in the library."""

from contextlib import contextmanager

from hireling.models import ScriptedModel
from hireling.runtime.journal import Journal
from hireling.skills.functions import skills_in
from hireling.skills.library import Library
from tests.support.runs import journalled, play

YES, NO = {"reason": "fine", "passed": True}, {"reason": "not like that", "passed": False}
PICK = '''def pick_apples(bot: Bot, count: int) -> int:
    """Pick some apples."""
    for _ in range(count):
        bot.pick()
    return count
'''


def block(source, call):
    return f"Here it is.\n```python\n{source}\n{call}\n```\nThat should do."


def skill(body, name="work"):
    """A reply that defines and calls a skill with these lines."""
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return block(f'def {name}(bot: Bot):\n    """Do the work."""\n{lines}', f"{name}(bot)")


def model(**scripts):
    """Its reviewer and its critic agree to everything, unless they have scripts."""
    return ScriptedModel({"review": lambda _: YES, "critic": lambda _: YES, **scripts})


def asked(model, purpose):
    """The text of each request of this purpose."""
    requests = [request for request in model.requests if request.purpose == purpose]
    return ["\n".join(message.text for message in request.messages) for request in requests]


def one_task(replies, text="Pick 3 apples", done="apples >= 3", scripts=(), **options):
    """A run of voyager that does one task, and then says that it has finished."""
    mind = model(task=[{"task": {"text": text, "done": done}}, {"finished": "over"}], write=replies, **dict(scripts))
    return play(agent="voyager", model=mind, **options), mind


def verdicts(result):
    return [event.data["verdict"] for event in journalled(result.run_id, "code")]


@contextmanager
def library(game="orchard", name="default"):
    with Journal.open() as journal:
        yield Library(journal.store, game, name)


def kept(game="orchard", name="default"):
    with library(game, name) as skills:
        return skills.entries()


def stock(source, game="orchard", name="default"):
    with library(game, name) as skills:
        return skills.keep(skills_in(source).values(), "a test")
