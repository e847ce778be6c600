"""What goes to a model, what comes back, and what a model must offer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from hireling.errors import ModelError

Role = Literal["system", "user", "assistant", "tool"]
JsonSchema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Image:
    media_type: str
    data: str
    """In base64, as MCP carries it."""


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: JsonSchema


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    id: str = ""
    """`Mind` gives one to a call that came without."""
    signature: str = ""
    """Some providers sign a call, and want the signature back with it."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    text: str = ""
    images: tuple[Image, ...] = ()
    tool_call: ToolCall | None = None
    """The call that an assistant message made."""
    tool_call_id: str | None = None
    """The call that a tool message answers."""
    stable: bool = False
    """Part of an opening that other requests repeat, which a model may keep ready."""


@dataclass(frozen=True, slots=True)
class Request:
    purpose: str
    messages: Sequence[Message]
    schema: JsonSchema | None = None
    tools: Sequence[ToolSpec] = ()
    max_tokens: int | None = None
    tool_choice: Literal["required", "auto"] = "required"
    """With "auto", the model may answer in words instead of calling a tool."""
    options: Mapping[str, str] | None = None
    """For a choice: each option's name and meaning."""
    worker: str | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    tool_call: ToolCall | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars, where the price is known."""
    cut_off: bool = False
    probabilities: Mapping[str, float] | None = None
    """Of each option of a choice, from models that give them."""
    note: str | None = None
    """Something that the user should know about this reply."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def capable(self) -> bool:
        """Whether free planning is on by default."""

    @property
    def priced(self) -> bool:
        """Whether replies carry their cost."""

    @property
    def takes_images(self) -> bool: ...

    @property
    def latency(self) -> float:
        """The game seconds that a reply takes at full speed. Only scripted models declare any."""

    async def complete(self, request: Request) -> Reply:
        """Send one request, without retrying. Raise `Unavailable` if a retry could help, else `ModelError`."""

    async def aclose(self) -> None: ...


class Unavailable(ModelError):
    """The model is busy or out of reach for now."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class InvalidReply(ModelError):
    """The model answers, but not with anything that can be used."""

    is_outage = False


class TooLong(ModelError):
    """The request does not fit the model's context."""

    is_outage = False
