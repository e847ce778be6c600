"""What the browser may start: what is installed, and what the person who opened the console has named."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from hireling.agents import agent_names
from hireling.errors import UsageError, suggest
from hireling.options import Options
from hireling.runtime import packs
from hireling.runtime.pack import Pack
from hireling.web.views import view_files

BUILT_IN = ("embedded", "none")


class GameOffer(BaseModel):
    name: str
    about: str
    scenarios: list[str]
    examples: list[str] = Field(description="Orders that it understands.")
    agent: str = Field(description="Its usual agent.")
    order: str | None = Field(description="What is done if no order is given.")
    turn_based: bool
    view: list[str] = Field(description="The files of its view, under /views/{name}/.")


class Offers(BaseModel):
    games: list[GameOffer]
    agents: list[str]
    models: list[str] = Field(description="The first is the default.")


class Menu:
    def __init__(self, games: Sequence[str] = (), models: Sequence[str] = (), **settings: Any) -> None:
        """`settings` are options for every run, such as its limits."""
        self._settings = settings
        self.models = list(dict.fromkeys([*models, Options.of(game="", **settings).model, *BUILT_IN]))
        self._games = {name: name for name in packs.installed_games()}
        for number, game in enumerate(games, 1):
            # An address may hold a password, so it goes by a number.
            self._games[f"server-{number}" if packs.is_address(game) else packs.find_pack(game).name] = game
            if packs.is_address(game) and not settings.get("allow"):
                raise UsageError("A game without a pack needs --allow, to name the tools that may be used.")

    def pack(self, name: str) -> Pack | None:
        return packs.find_pack(self._games[name]) if name in self._games else None

    def offers(self) -> Offers:
        games = [_offer(name, packs.find_pack(game)) for name, game in self._games.items()]
        return Offers(games=games, agents=agent_names(), models=self.models)

    def options(self, game: str, model: str | None = None, **asked: Any) -> Options:
        model = model or self.models[0]
        for kind, name, known in (("game", game, self._games), ("model", model, self.models)):
            if name not in known:
                raise UsageError(
                    f"The console offers no {kind} {name[:100]!r}. {suggest(name[:100], known)} "
                    f"`hireling serve --{kind}` adds one."
                )
        settings = self._settings | ({"base_url": None} if model in BUILT_IN else {})
        if not packs.is_address(self._games[game]):
            settings.pop("allow", None)
        return Options.of(**settings | asked, game=self._games[game], model=model, watched=True)

    def check_resumable(self, run_id: str, options: dict[str, Any]) -> None:
        """A run from the terminal may name any command or address, and only the terminal starts those again."""
        folders = [str(pack.folder) for pack in map(packs.find_pack, self._games.values()) if pack.folder]
        usual = Options.of(game="", **self._settings).recorded()
        if (
            options["game"] not in [*self._games.values(), *folders]
            or options["model"] not in self.models
            or any(options[key] not in (None, usual[key]) for key in ("base_url", "connect", "planner"))
            or options["selector"] not in ("rule", usual["selector"], *self.models)
        ):
            raise UsageError(f"The console does not offer this run's game or model. Use `hireling resume {run_id}`.")


def _offer(name: str, pack: Pack) -> GameOffer:
    return GameOffer(
        name=name,
        about=pack.about,
        scenarios=pack.scenarios,
        examples=pack.examples,
        agent=pack.defaults.agent,
        order=pack.defaults.order,
        turn_based=pack.time.turn is not None,
        view=list(view_files(pack)),
    )
