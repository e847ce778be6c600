"""Everything that can be said about a run. The command line, the config file and suites all spell it this way."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from hireling.errors import UsageError
from hireling.home import config_file
from hireling.runtime import tables
from hireling.runtime.pack import Expression, Period, Several

Count = Annotated[int, Field(ge=0)]


def _speed(value: Any) -> Any:
    try:
        if value in ("max", None) or 0 < float(value) <= 1e6:
            return value
    except TypeError, ValueError:
        pass
    raise ValueError("give a number above 0, or max")


def _about(default: Any, metavar: str, description: str, flag: str | None = None, **rules: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"metavar": metavar, "flag": flag}, **rules)


class Options(BaseModel):
    """A field with a description is also a flag of `hireling play`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, Path) else value)]
    order: str | None = None
    goals: Several[str] = _about([], "GOAL", "a typed goal, 'NAME PARAMETER=VALUE ...', which needs no model", "goal")
    until: Expression | None = _about(None, "CONDITION", "the run is done when this holds on the game's state")

    agent: Any = _about(None, "NAME", "crew, two-speed, voyager, peers, single, memory, tools or sdk")
    workers: int | None = _about(None, "N", "the size of the crew", ge=1, le=1000)
    no_playbook: Annotated[
        Literal[False, "methods", "all"], BeforeValidator(lambda value: "methods" if value is True else value)
    ] = False
    always_review: bool = _about(False, "", "ask the planner at every review, even while the work goes well")
    library: str = _about("default", "NAME", "the skill library to use and add to")
    no_examples: bool = _about(False, "", "write skills without worked examples")
    no_review: bool = _about(False, "", "run written skills without a reviewing model")

    model: Any = _about("embedded", "SPEC", "embedded, gguf:FILE, PROVIDER:MODEL, replay:RUN, or none")
    base_url: str | None = _about(None, "URL", "an OpenAI-compatible server that has the model")
    planner: Any = _about(None, "SPEC", "a model for planning, if not the main one")
    selector: Any = _about("rule", "SPEC", "what picks among a step's candidates: rule, jev or a model")
    free_planning: bool = _about(False, "", "let a small model plan orders that the pack has no goal for")
    prompts: Path | None = _about(None, "DIR", "a folder of prompts that replace those of the same name")

    scenario: str | None = _about(None, "NAME", "how the game starts")
    seed: int | None = _about(None, "N", "the seed of the game's world")
    speed: Annotated[float | Literal["max"] | None, BeforeValidator(_speed)] = _about(
        None, "N|max", "game seconds to the second"
    )
    connect: str | None = _about(None, "ADDRESS", "play the pack's game at this URL or stdio:COMMAND")
    headers: Several[str] = _about([], "'NAME: VALUE'", "an HTTP header for the game; may use ${VARIABLE}", "header")
    observe: Several[str] = _about([], "TOOL", "a tool whose result is part of the state; JSON arguments may follow")
    allow: Several[str] = _about([], "TOOL", "use only these tools (a glob)")
    deny: Several[str] = _about([], "TOOL", "never use these tools (a glob)")
    listen: bool = _about(False, "", "take orders from the game's own chat")
    players: Several[str] = _about([], "NAME", "a player to take orders from in the chat", "player")
    gif: Path | None = _about(None, "FILE", "save the game's pictures as an animation")

    max_turns: Count | None = _about(None, "N", "the most actions and look-ups")
    max_calls: Count = _about(500, "N", "the most model calls")
    max_rate: Period = _about(120, "N", "the most model calls a minute")
    max_cost: Period | None = _about(None, "USD", "the most to spend (default: 2, where the price is known)")
    max_time: Period | None = _about(None, "S", "the most seconds on the wall clock")
    max_game_time: Period | None = _about(None, "S", "the most seconds on the game's clock")
    action_timeout: Period | None = _about(None, "S", "how long to wait for the game's reply")

    watched: bool = False
    """Whether someone is watching, so that the default speed is the pack's and not the fastest."""
    stay: bool = False
    """Whether the run waits for another order when one ends."""

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Options that were given, over the defaults of the config file."""
        path = config_file()
        saved = {key.replace("-", "_"): value for key, value in tables.read_toml(path).items()} if path.exists() else {}
        try:
            return cls.model_validate(saved | given)
        except ValidationError as error:
            (key, *_), _ = tables.faults(error, cls)[0]
            from_file = key in saved and key not in given
            raise UsageError(tables.explain(error, cls, [path] if from_file else ())) from None

    def recorded(self) -> dict[str, Any]:
        """As JSON. A model or an agent that was given as an object goes by its name, in angle brackets."""
        objects = {
            key: f"<{getattr(value, 'name', None) or getattr(value, '__name__', type(value).__name__)}>"
            for key in ("agent", "model", "planner", "selector")
            if not isinstance(value := getattr(self, key), str | None)
        }
        return self.model_dump(mode="json", exclude=set(objects)) | objects
