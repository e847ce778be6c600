"""What a pack's `pack.toml` may say."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from hireling.runtime import conditions
from hireling.runtime.vocabulary import GoalWords, Vocabulary, broken_references


def _checked(expression: str) -> str:
    conditions.parse(expression)
    return expression


def as_list(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


Expression = Annotated[str, AfterValidator(_checked)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Period = Annotated[float, Field(gt=0, allow_inf_nan=False)]
type Several[T] = Annotated[list[T], BeforeValidator(as_list)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Call(Table):
    """A tool with its arguments, in which `{name}` stands for a value known at run time. A bare name will do."""

    tool: str
    arguments: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"tool": value} if isinstance(value, str) else value


class Connection(Table):
    server: str | None = None
    """`module:function` or `file.py:function`, run in this process."""
    command: str | None = None
    url: str | None = None
    app: str | None = None
    """A function that wraps the server in a web application, for `hireling game --port`."""
    headers: dict[str, str] = {}
    env: dict[str, str] = {}
    pinned: dict[str, Any] = {}
    """Arguments that are filled in for every tool that takes them, and hidden from agents."""
    restart: bool = False
    """Whether the command may be started again if it dies, because the world lives outside it."""
    timeout: Period = 30
    patience: Seconds = 30
    """How long to go on trying when the game is starting up or has dropped the connection."""

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if sum(address is not None for address in (self.server, self.command, self.url)) != 1:
            raise ValueError("give exactly one of server, command and url")
        return self

    @property
    def per_worker(self) -> bool:
        return "{worker}" in (self.command or self.url or "")


class Time(Table):
    turn: Seconds | None = None
    """For a game that waits for its player: how long an action counts on the clock."""
    speed: Period = 1
    """The speed that is pleasant to watch."""
    now: Expression | None = None
    """The game's own clock, for joining a world that is already running."""
    fresh_for: Period = 120
    """How old the observation behind a decision may be."""
    poll: Period = 0.5
    skill: Period = 1800
    """How long one skill may run."""


class Crew(Table):
    names: Expression | None = None
    """The workers in the game's state. Without it, Hireling names them itself."""
    lead: str | None = None
    """Whom a lone agent or a person drives."""
    size: int = Field(default=1, ge=1)


class Observation(Call):
    into: str | None = None
    """The key of the state that the result goes under. Without it, a table is merged in."""
    parser: str | None = None
    """A playbook function from the reply's text to its value."""
    once: bool = False
    each_worker: bool = False
    rejected: Expression | None = None


class Action(Table):
    """The rule for the calls that it matches. The first rule to match applies; a call that none matches is denied."""

    tool: Several[str]
    match: dict[str, Any] = {}
    allow: bool = True
    reads: bool | None = None
    """Whether it only looks. By default, what the tool's annotations say."""
    repeat: bool | None = None
    """Whether sending it twice does no harm. By default, what the tool's annotations say, else no."""
    when: Expression | None = None
    interval: Seconds = 0
    timeout: Period | None = None
    pinned: dict[str, Any] = {}
    takes: Seconds | Expression | None = None
    rejected: Expression | None = None
    verify: Expression | None = None
    within: Seconds = 5
    """How long after it should have ended its effect may still show."""
    absent_after: Seconds | None = None
    """After this long, an action whose reply was lost and whose effect is not seen is known not to have happened."""
    kind: Literal["purchase", "guess"] | None = None
    miss: Expression | None = None
    """For a guess: how to tell that it was wrong."""


class Candidate(Table):
    """One thing that a worker may do: a tool or a skill, with its arguments."""

    id: str = ""
    tool: str | None = None
    skill: str | None = None
    arguments: dict[str, Any] = {}
    when: Expression | None = None
    repeat: bool = False
    interval: Seconds = 0
    check: Expression | None = None
    about: str = ""

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if (self.tool is None) == (self.skill is None):
            raise ValueError("give either a tool or a skill")
        return self

    @property
    def name(self) -> str:
        return self.id or self.tool or self.skill or ""


class Reflex(Candidate):
    when: Expression
    interrupts: bool = False
    """Whether it spoils the skill that it breaks into, as by moving the character, so that the skill must end."""


class GoalSpec(GoalWords):
    done: Expression | None = None
    """Without it, the goal is a standing order."""
    progress: Expression | None = None
    """A number that rises as the goal comes nearer."""
    target: Expression | None = None
    stall: Period = 300
    patience: int = Field(default=3, ge=1)
    """How many stalls in a row end the run."""
    method: str | None = None
    actions: list[Candidate] = []


class Reset(Call):
    keep: Several[str] = []
    """Keys of the result that later calls need, such as the id of a new game."""


class Host(Table):
    reset: Reset | None = None
    advance: Call | None = None
    save: Call | None = None
    load: Call | None = None
    frame: Call | None = None
    on_stop: Call | None = None


class Chat(Table):
    lines: Expression
    """The recent lines in the state, oldest first. Each is a table, best with an id or a time that sets it apart."""
    speaker: str = "speaker"
    text: str = "text"
    players: Several[str] = []
    say: Call
    longest: int = Field(default=500, ge=1)
    """The most characters that the game takes in a line."""


class Defaults(Table):
    order: str | None = None
    goals: Several[str] = []
    """The default order as typed goals."""
    agent: str = "crew"
    max_turns: int | None = Field(default=None, ge=1)


class PackFile(Table):
    name: str
    about: str = ""
    scenarios: Several[str] = []
    examples: Several[str] = []
    ready: Expression | None = None
    """Holds once a game that is slow to start can be played."""
    over: Expression | None = None
    score: Expression | None = None
    absent: dict[str, Any] = {}
    defaults: Defaults = Defaults()
    connection: Connection
    time: Time = Time()
    crew: Crew = Crew()
    host: Host = Host()
    chat: Chat | None = None
    observations: dict[str, Observation] = {}
    scenery: dict[str, Call] = {}
    """Calls made once, for the console's view alone. Their results are journalled, and are no part of the state."""
    actions: list[Action] = []
    reflexes: list[Reflex] = []
    vocabulary: Vocabulary = {}
    goals: dict[str, GoalSpec] = {}

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if faults := broken_references(self.goals, self.vocabulary):
            raise ValueError(faults[0])
        return self


class Pack(PackFile):
    """A pack as loaded: its settings, with the texts beside them."""

    folder: Path | None = None
    """None for a bare server, of which nothing is known."""
    guide: str = ""
    playbook: dict[str, str] = {}
    """File name to source."""
