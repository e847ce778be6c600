"""What prompts say of the game and its state, within the room that a model has."""

from collections.abc import Collection
from typing import Any

from hireling.models.prompts import compact_json
from hireling.planning.job import Job, Role
from hireling.runtime.replies import shorten
from hireling.skills.bot import describe_fields, outline
from hireling.skills.repertoire import Repertoire

ROOM = {True: 12_000, False: 1500}
"""Characters for a state, or for examples, by whether the model is a capable one."""


def repertoire_of(job: Job, lent: Collection[str] = ()) -> Repertoire:
    return Repertoire(job.playbook, job.library, lent)


def room_for(job: Job, role: Role) -> int:
    return ROOM[job.mind(role).model.capable]


def briefing(job: Job, role: Role, lent: Collection[str] = ()) -> dict[str, Any]:
    """The values that the prompts for plans, tasks and skills all have."""
    view, room = job.observer.view, room_for(job, role)
    capable = job.mind(role).model.capable
    terse = bool(job.pack.guide) and not capable  # a small model reads slowly, and the guide tells of the tools too
    once = [item.into or name for name, item in job.pack.observations.items() if item.once]
    values = {
        "about": job.pack.about or job.game.instructions,
        "guide": job.pack.guide,
        "shape": _shape(job) if capable else "",
        "outlines": [outline(tool, terse) for tool in job.game.toolbox.tools.values()],
        "api": job.playbook.api.stub(lent, terse),
        "order": job.mission.order,
        "goals": job.mission.standings(view.facts),
        "state": abridged(view.state, room),
        "fixed": abridged({key: view.state[key] for key in once if key in view.state}, room),
        "changing": abridged({key: value for key, value in view.state.items() if key not in once}, room),
        "start": abridged(differences(job.mission.start, view.state)[0], room // 16),
    }
    return values | {name: job.prompts.render(name, **values) for name in ("game", "standing", "tasking")}


def wanted(job: Job) -> str:
    """The order, as words to find skills by."""
    return " ".join([job.mission.order, *(goal.title for goal in job.mission.standings(job.observer.view.facts))])


def abridged(value: Any, room: int) -> str:
    """As JSON. Long lists are cut first, so that every key is still seen."""
    text, longest = compact_json(value), 32
    while len(text) > room and longest:
        text, longest = compact_json(_cut(value, longest)), longest // 2
    return shorten(text, room)


def differences(before: Any, after: Any) -> tuple[Any, Any]:
    """Both, without what they have in common."""
    if isinstance(before, dict) and isinstance(after, dict):
        keys = [key for key in before | after if before.get(key) != after.get(key)]
        pairs = {key: differences(before.get(key), after.get(key)) for key in keys}
        return {key: pair[0] for key, pair in pairs.items()}, {key: pair[1] for key, pair in pairs.items()}
    if isinstance(before, list) and isinstance(after, list):
        common = set(map(repr, before)) & set(map(repr, after))
        old, new = ([item for item in items if repr(item) not in common] for items in (before, after))
        return (old, new) if old or new else (before, after)
    return before, after


def _cut(value: Any, longest: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, longest) for key, item in value.items()}
    if isinstance(value, list):
        rest = [f"... {len(value) - longest} more"] if len(value) > longest else []
        return [*(_cut(item, longest) for item in value[:longest]), *rest]
    return value


def _shape(job: Job) -> str:
    """From the game's own schemas, which also tell of what is absent just now."""
    lines = []
    for name, observation in job.pack.observations.items():
        listed = job.game.toolbox.listed.get(observation.tool)
        if listed and listed.output_schema and not observation.parser:
            key = observation.into or name
            title = (
                f"state.{key}[worker]" if observation.each_worker else f"state.{key}" if observation.into else "state"
            )
            lines += describe_fields(title, listed.output_schema)
    return "\n".join(dict.fromkeys(lines))
