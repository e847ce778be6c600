"""Opens everything that a run plays on, and closes it again."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from hireling.api import choices
from hireling.api.film import check_film
from hireling.errors import UsageError, suggest
from hireling.models import Prompts
from hireling.options import Options
from hireling.planning.job import Stage
from hireling.runtime import conditions, packs
from hireling.runtime.budget import Budget, Limits, Usage
from hireling.runtime.clock import Clock
from hireling.runtime.game import Game
from hireling.runtime.gate import Gate
from hireling.runtime.journal import Journal
from hireling.runtime.log import Log
from hireling.runtime.observer import Observer
from hireling.runtime.pack import Pack
from hireling.runtime.recovery import Recovery
from hireling.runtime.toolbox import Toolbox, named
from hireling.skills.bot import BotApi
from hireling.skills.library import open_library
from hireling.skills.playbook import Playbook
from hireling.skills.sandbox import Sandbox

Confirm = Callable[[Sequence[str]], bool]
"""Asks a person whether agents may use these tools."""


@asynccontextmanager
async def open_stage(
    options: Options, pack: Pack, resuming: str | None, parent: Budget | None, confirm: Confirm | None
) -> AsyncIterator[Stage]:
    """A new run enters the journal only once its game has answered, so that a mistake leaves nothing behind."""
    async with AsyncExitStack() as stack:
        models, prompts = choices.choose_models(options), Prompts(options.prompts)
        for model in {id(model): model for model in models.values()}.values():
            stack.push_async_callback(model.aclose)
        limits, secrets = choices.choose_limits(options, pack, models), choices.find_secrets(options, pack)
        journal = stack.enter_context(Journal.open())
        if resuming:
            stack.callback(journal.claim(resuming).release)
            journal.reopen(resuming, secrets.hide(options.recorded()))

        clock, sandbox = Clock(), Sandbox(options.seed or 0)
        game = Game(pack, clock, options.workers)
        stack.push_async_callback(game.close)
        stack.push_async_callback(sandbox.close)
        with secrets.hidden_in_errors():
            await game.open(options.allow, options.deny)
        options = await _with_allowed_tools(options, game, confirm)
        choices.choose_speed(options, game)
        if options.gif:
            check_film(options.gif, game)
        playbook = Playbook(game.pack, BotApi(game.toolbox), sandbox, hide_skills=options.no_playbook == "all")
        library = stack.enter_context(open_library(journal, secrets.hide(pack.name), options.library, options.model))

        if not (run_id := resuming):
            await new_world(options, game)
            recorded = secrets.hide(options.recorded() | ({"game": str(pack.folder)} if _is_folder(options) else {}))
            run_id, lock = journal.create(secrets.hide(pack.name), recorded)
            stack.callback(lock.release)
        log = Log(journal, run_id, clock, secrets)
        stack.callback(log.close)
        usage = Usage(**log.kept("usage") or {})
        # A run that stays has no limits of its own: each order gets them afresh.
        own = Limits(rate=limits.rate) if options.stay else limits
        observer = Observer(game, log, playbook.parse)
        yield Stage(
            options=options,
            pack=game.pack,
            clock=clock,
            log=log,
            game=game,
            observer=observer,
            gate=Gate(game, observer, log),
            playbook=playbook,
            library=library,
            prompts=prompts,
            models=models,
            limits=limits,
            budget=Budget(own, usage=usage, parent=parent, on_change=partial(log.keep, "usage")),
        )


async def enter_world(stage: Stage, resuming: bool) -> None:
    """Bring back the world of a resumed run, take a first look, and set the clock by it."""
    game, log, clock = stage.game, stage.log, stage.clock
    recovery = Recovery(game, stage.gate, log)
    if resuming:
        game.session = log.kept("session") or {}
        sent_any = bool(log.recent(["action"], 1))
        if not sent_any and not game.session:
            await new_world(stage.options, game)
        elif _dies_with_run(game.pack) and not (recovery.restorable or game.session):
            raise UsageError(
                "This game's world ended with its run, as its pack has no save and load. Play it anew, "
                "or if the world lives outside the pack's command, say `restart = true` under [connection]."
            )
        await recovery.restore(stage.budget)
        clock.set(None, max([game.time, *(event.time for event in log.recent([], 1))]))
    log.keep("session", game.session)
    if not game.waits_for_us:
        clock.set(choices.choose_speed(stage.options, game))
    view = await stage.observer.wait_until_ready()
    if not game.pack.crew.lead:
        game.lead = next(iter(stage.observer.crew()), game.lead)
    if game.pack.time.now:
        if not isinstance(now := conditions.value(game.pack.time.now, view.facts), int | float):
            raise UsageError(f"The pack's time.now, `{game.pack.time.now}`, is no number in the game's state.")
        clock.set(clock.speed, now)
        game.time = now
        stage.observer.forget()
        await stage.observer.observe()
    stage.gate.before_action = recovery.save_if_due


async def describe(stage: Stage) -> dict[str, Any]:
    """What a view of the run needs to know, even when the game is long gone."""
    game, pack = stage.game, stage.pack
    return {
        "speed": stage.speed or "max",
        "pace": pack.time.speed if game.waits_for_us else None,
        "limits": stage.limits,
        "prompts": stage.prompts.digest,
        "examples": pack.examples,
        "workers": list(dict.fromkeys([game.lead, *stage.observer.crew()])),
        "tools": [
            {"name": tool.name, "description": tool.description, "schema": tool.schema}
            for tool in game.toolbox.tools.values()
        ],
        "scenery": {name: (await game.read(call, game.lead)).value for name, call in pack.scenery.items()},
    }


def _dies_with_run(pack: Pack) -> bool:
    connection = pack.connection
    return bool(connection.server or (pack.folder and connection.command and not connection.restart))


def _is_folder(options: Options) -> bool:
    """If so, the run is resumed from its full path, whatever the working folder is then."""
    return not packs.is_address(options.game) and options.game not in packs.installed_games()


async def _with_allowed_tools(options: Options, game: Game, confirm: Confirm | None) -> Options:
    """Without a pack, no tool is used before a person has allowed it."""
    listed = game.toolbox.listed
    for observation in game.pack.observations.values():
        if observation.tool not in listed:
            hint = suggest(observation.tool, listed)
            raise UsageError(f"The game has no tool {observation.tool!r} to observe with. {hint}")
    for glob in options.allow:
        if not any(named(tool, [glob]) for tool in listed):
            raise UsageError(f"--allow {glob} matches none of the game's tools. {suggest(glob, listed)}")
    for tool in options.deny:
        if not set(tool) & set("*?[") and tool not in listed:  # a mistyped denial would protect nothing
            raise UsageError(f"--deny {tool} matches none of the game's tools. {suggest(tool, listed)}")
    if game.pack.folder is not None or options.allow:
        return options
    tools = [tool for tool in listed if not named(tool, options.deny)]
    if confirm is None or not confirm(tools):
        raise UsageError(f"No tool is allowed yet. Name them with --allow. The game has: {', '.join(tools)}.")
    options = options.model_copy(update={"allow": tools})
    game.pack = choices.choose_pack(options)
    game.toolbox = Toolbox(game.pack, list(listed.values()), options.allow, options.deny)
    return options


async def new_world(options: Options, game: Game) -> None:
    """A world that outlives the run may hold someone's progress, so it is reset only on request."""
    reset, asked = game.pack.host.reset, options.seed is not None or options.scenario is not None
    if reset and game.offers("reset") and (asked or reset.keep or game.pack.connection.server):
        await game.reset(options.seed or 0, options.scenario, options.workers)
    elif options.scenario:
        raise UsageError("--scenario needs a game that offers the host tool reset. Choose it where the game starts.")
    elif options.workers and game.pack.crew.names:
        raise UsageError("This world has its crew already, so --workers needs a new one. Ask for that with --seed N.")
