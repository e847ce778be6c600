"""Checks a pack, as far as its faults allow, and says where each one is."""

import hashlib
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from hireling.api import Run, choices
from hireling.api.staging import new_world
from hireling.authoring import audit
from hireling.errors import UsageError
from hireling.models.prompts import compact_json
from hireling.options import Options
from hireling.runtime import conditions, packs, tables
from hireling.runtime.clock import Clock
from hireling.runtime.game import Game
from hireling.runtime.journal import Event
from hireling.runtime.pack import Pack, PackFile
from hireling.runtime.reader import Reader
from hireling.skills.bot import BotApi
from hireling.skills.playbook import Playbook
from hireling.skills.review import playbook_faults
from hireling.skills.sandbox import Sandbox

TRIAL_TURNS = 200


@dataclass(frozen=True)
class Finding:
    place: str
    """`file:line`."""
    message: str


class _PlayFailed(Exception):
    pass


async def check_pack(options: Options, *, play: bool = False) -> list[Finding]:
    """No action is sent unless `play` is set. Then an order is played twice, to see whether a seed repeats."""
    folder = packs.find_folder(options.game)
    files = packs.pack_files(folder)
    try:
        packs.read_settings(folder)
    except ValidationError as error:
        return _placed(files, tables.faults(error, PackFile))
    pack = choices.choose_pack(options)
    game, sandbox = Game(pack, Clock()), Sandbox()
    try:
        await game.open()
        findings = [finding async for finding in _examine(pack, game, sandbox, files, options)]
    finally:
        await sandbox.close()
        await game.close()
    if play and not findings:
        if not game.offers("reset") or not game.waits_for_us:
            raise UsageError("--play needs the host tool reset, and either advance or `turn` under [time].")
        findings = await _play_twice(pack, options, files[0])
    return list(dict.fromkeys(findings))


async def _examine(
    pack: Pack, game: Game, sandbox: Sandbox, files: list[Path], options: Options
) -> AsyncIterator[Finding]:
    # Without the tables that name its functions, since it would refuse the first wrong name, and give no line.
    bare = pack.model_copy(update={"goals": {}, "reflexes": [], "observations": {}})
    playbook = Playbook(bare, BotApi(game.toolbox), sandbox)
    faults = [*audit.tool_faults(pack, game.toolbox), *audit.candidate_faults(pack, game.toolbox, playbook.functions)]
    if not any(place[0] in ("observations", "host") for place, _ in faults):
        await new_world(Options(game=options.game), game)
        reader = Reader(game, playbook.parse)
        facts = conditions.with_absences(await reader.when_ready(), pack.absent)
        faults += audit.condition_faults(pack, game.toolbox, facts if pack.observations else {"last": None})
    for finding in _placed(files, [*faults, *audit.word_faults(pack)]):
        yield finding
    for fault in await playbook_faults(playbook, pack.playbook):
        yield Finding(f"{files[0].parent / 'playbook' / fault.file}:{fault.line}", fault.message)


async def _play_twice(pack: Pack, options: Options, file: Path) -> list[Finding]:
    order = options.order or (None if options.goals or pack.defaults.goals else pack.defaults.order)
    if not (order or options.goals or pack.defaults.goals):
        raise UsageError("--play needs something to play. Give --order or --goal, or a default order in the pack.")
    trial = {"order": order, "model": "none", "seed": options.seed or 0, "max_turns": TRIAL_TURNS, "agent": "crew"}
    try:
        first, second = [await _story(options.model_copy(update=trial)) for _ in range(2)]
    except _PlayFailed as failure:
        return [Finding(str(file), str(failure))]
    for (seq, kind, digest), other in zip(first, [*second, None], strict=False):
        if other != (seq, kind, digest):
            message = f"the game is not deterministic: two runs with one seed part at event {seq}, a {kind}."
            return [Finding(str(file), f"{message} `hireling show --all --json` has both.")]
    return []


async def _story(options: Options) -> list[tuple[int, str, str]]:
    run, story, faults = Run(options), [], []

    def note(event: Event) -> None:
        if event.kind == "note" and event.data.get("fault") == "pack":
            faults.append(event.data["text"])
        if event.kind in ("state", "change", "action", "outcome", "end"):
            text = compact_json(event.data)
            for value in run.stage.game.session.values():  # such as the id of a new game, which is meant to differ
                text = text.replace(compact_json(value), "")
            story.append((event.seq, event.kind, hashlib.sha256(text.encode()).hexdigest()))

    run.listeners.append(note)
    result = await run.play()
    if faults or not result.actions or result.status == "failed":
        raise _PlayFailed(next(iter(faults), f"the trial run {result.run_id} was {result.status}: {result.reason}"))
    return story


def _placed(files: list[Path], faults: Iterable[audit.Fault]) -> list[Finding]:
    unique = dict.fromkeys((tuple(place), message) for place, message in faults)
    return [
        Finding(tables.locate(files, place), f"{'.'.join(map(str, place))}: {message}") for place, message in unique
    ]
