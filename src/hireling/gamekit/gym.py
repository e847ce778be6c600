"""Turns a Gymnasium-style environment with discrete actions into a game.

    server = gym_server("lake", lambda: gymnasium.make("FrozenLake-v1"), ["left", "down", "right", "up"])
    server.run()

Players get two tools: `look` for the state, and `act` for one step.
"""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Protocol, SupportsFloat, get_type_hints

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import to_jsonable_python
lazy from PIL.Image import fromarray

from hireling.errors import UsageError, suggest
from hireling.gamekit.hosting import Snapshot


class Env(Protocol):
    """The part of Gymnasium's interface that is used."""

    def reset(self, *, seed: int | None = None) -> tuple[Any, Any]: ...

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Any]: ...

    def render(self) -> Any: ...


type Describe[E: Env] = Callable[[E, Any], BaseModel | Mapping[str, Any]]


class Progress(BaseModel):
    steps: int = Field(description="Actions taken so far.")
    score: float = Field(description="The sum of all rewards.")
    over: bool = Field(description="The episode has ended, and no action is accepted.")


class Outcome(BaseModel):
    reward: float
    over: bool


class _Record(BaseModel):
    """All that is needed to play an episode again."""

    version: str
    scenario: str
    seed: int = Field(ge=0)
    actions: list[int] = []


class _AnyFields(BaseModel):
    model_config = ConfigDict(extra="allow")


class _Episode[E: Env]:
    def __init__(self, env: E, start: _Record) -> None:
        self.env = env
        self.record = start.model_copy(update={"actions": []})
        self.observation, _ = env.reset(seed=start.seed)
        self.score = 0.0
        self.over = False
        for action in start.actions:
            self.step(action)

    def step(self, action: int) -> Outcome:
        if self.over:
            raise ToolError(f"The episode ended after {len(self.record.actions)} steps, and takes no more actions.")
        self.observation, reward, terminated, truncated, _ = self.env.step(action)
        self.record.actions.append(action)
        self.score += float(reward)
        self.over = bool(terminated or truncated)
        return Outcome(reward=float(reward), over=self.over)


class _Game[E: Env]:
    def __init__(
        self,
        scenarios: Mapping[str, Callable[[], E]],
        actions: Sequence[str],
        version: str,
        seed: int,
        scenario: str | None,
    ) -> None:
        self._scenarios, self._actions, self._version = scenarios, actions, version
        self._first = self._start(seed, scenario)

    @cached_property
    def episode(self) -> _Episode[E]:
        """Begun on first use: a host resets at once, and making a world can be slow."""
        return self._play(self._first)

    def _start(self, seed: int, scenario: str | None) -> _Record:
        scenario = scenario or next(iter(self._scenarios))
        if scenario not in self._scenarios:
            raise UsageError(f"There is no scenario {scenario!r}. {suggest(scenario, self._scenarios)}")
        if seed < 0:
            raise UsageError(f"The seed {seed} is negative. Use 0 or more.")
        return _Record(version=self._version, scenario=scenario, seed=seed)

    def _play(self, record: _Record) -> _Episode[E]:
        return _Episode(self._scenarios[record.scenario](), record)

    async def reset(self, seed: int = 0, scenario: str | None = None) -> None:
        """Host only: start a new episode."""
        try:
            self.episode = self._play(self._start(seed, scenario))
        except UsageError as error:
            raise ToolError(str(error)) from error

    async def save(self) -> Snapshot:
        """Host only: the episode so far, as its seed and actions."""
        return Snapshot(snapshot=self.episode.record.model_dump_json())

    async def load(self, snapshot: str) -> None:
        """Host only: go on from a saved episode, by playing it again."""
        try:
            record = _Record.model_validate_json(snapshot)
        except ValidationError as error:
            raise ToolError("This is not a snapshot. Pass the text that `save` returned.") from error
        if record.version != self._version:
            raise ToolError(f"The snapshot is of version {record.version!r}, but this game is {self._version!r}.")
        if record.scenario not in self._scenarios or not set(record.actions) <= set(range(len(self._actions))):
            raise ToolError("The snapshot names a scenario or an action that this game lacks.")
        self.episode = self._play(record)

    async def frame(self) -> Image:
        """Host only: a picture of the game."""
        pixels = self.episode.env.render()
        if not hasattr(pixels, "__array_interface__"):
            raise ToolError('The environment draws no picture. Make it with render_mode="rgb_array".')
        png = io.BytesIO()
        fromarray(pixels).save(png, format="PNG", compress_level=1)
        return Image(data=png.getvalue(), format="png")


def _as_it_is(env: Env, observation: Any) -> dict[str, Any]:
    return {"observation": observation}


def _state_model[E: Env](describe: Describe[E]) -> type[BaseModel]:
    view = get_type_hints(describe).get("return")
    fields = view if isinstance(view, type) and issubclass(view, BaseModel) else _AnyFields
    return create_model("State", __base__=(Progress, fields))


def gym_server[E: Env](
    name: str,
    make: Callable[[], E] | Mapping[str, Callable[[], E]],
    actions: Sequence[str],
    *,
    describe: Describe[E] = _as_it_is,
    instructions: str | None = None,
    version: str = "1",
    frames: bool = False,
    hosted: bool = False,
    seed: int = 0,
    scenario: str | None = None,
) -> MCPServer:
    """An MCP server that plays one episode of an environment.

    Args:
        make: Makes the environment; or one such function for each scenario, the first being the default.
        actions: A name for each action, in the order of their numbers.
        describe: Turns the environment and its observation into what a player sees, as a dict or a pydantic model.
            A model named as its return type becomes the state's schema. `steps`, `score` and `over` are added.
        frames: Whether `env.render()` gives an RGB array, which a hosted server then offers as `frame`.
        hosted: Whether to offer `reset`, `save` and `load`. Loading replays the actions, so the environment must be
            deterministic under its seed.
    """
    if not actions or len(set(actions)) < len(actions):
        raise UsageError(f"The actions of {name} need one name each, all different; these are {list(actions)}.")
    game = _Game(make if isinstance(make, Mapping) else {"default": make}, actions, version, seed, scenario)
    state = _state_model(describe)

    async def look() -> BaseModel:
        """What the player sees now. Takes no step."""
        episode = game.episode
        seen = to_jsonable_python(describe(episode.env, episode.observation), fallback=lambda array: array.tolist())
        progress = {"steps": len(episode.record.actions), "score": round(episode.score, 6), "over": episode.over}
        return state.model_validate(seen | progress)

    async def act(action: str) -> Outcome:
        """Take one action. The game moves on by one step, and only then."""
        return game.episode.step(actions.index(action))

    # The schemas are read from the annotations, and these two are known only now.
    look.__annotations__["return"] = state
    act.__annotations__["action"] = Literal[tuple(actions)]

    server = MCPServer(name, instructions=instructions, version=version, log_level="WARNING")
    server.add_tool(look, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    server.add_tool(
        act,
        annotations=ToolAnnotations(
            read_only_hint=False, destructive_hint=False, idempotent_hint=False, open_world_hint=False
        ),
    )
    if hosted:
        server.add_tool(game.reset, structured_output=False)
        server.add_tool(game.save)
        server.add_tool(game.load, structured_output=False)
        if frames:
            server.add_tool(game.frame)
    return server
