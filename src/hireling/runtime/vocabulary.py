"""The words of a game: a pack's `[vocabulary]`, and the half of each `[goals.NAME]` that orders are read with."""

import shlex
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from string import Formatter
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from hireling.errors import UsageError, suggest

type Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
type Argument = str | int | float


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Thing(_Table):
    """What players call one thing, besides its name. A plain list in a pack stands for `aliases`."""

    aliases: tuple[Phrase, ...] = ()
    shared: tuple[Phrase, ...] = ()
    """Loose words that other things answer to as well. The verb must tell them apart, or the run asks."""
    needs: tuple[str, ...] = ()
    """Things that getting it may involve. An order may name these as means, and may not forbid them."""
    bulk: bool = False
    """Whether naming it without a number leaves the amount open, instead of meaning the goal's default."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: object) -> object:
        return {"aliases": value} if isinstance(value, list | tuple) else value


def _from_names(value: object) -> object:
    return {str(name): () for name in value} if isinstance(value, list | tuple) else value


type Vocabulary = dict[str, Annotated[dict[str, Thing], BeforeValidator(_from_names)]]
"""Kind of thing -> name -> its words. In a pack, a kind may be a plain list of names."""


class Number(_Table):
    """A numeric parameter. The word "number" in a pack stands for one with these defaults."""

    min: int | float = 1
    max: int | float = 1000
    default: int | float | None = None
    whole: bool = True

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        if self.min > self.max:
            raise ValueError("min is above max")
        if self.default is not None and not self.allows(self.default):
            raise ValueError(f"the default must be {self}")
        return self

    def allows(self, value: float) -> bool:
        return self.min <= value <= self.max and (not self.whole or value == int(value))

    def __str__(self) -> str:
        return f"a {'whole ' if self.whole else ''}number from {self.min} to {self.max}"


type Parameter = Annotated[str | Number, BeforeValidator(lambda value: Number() if value == "number" else value)]


class NarrowVerbs(_Table):
    """Verbs that fit only some things. With a single thing, the verb alone names it."""

    verbs: tuple[Phrase, ...]
    things: tuple[str, ...]


class Goal(_Table):
    """One typed goal of a run."""

    name: str
    arguments: dict[str, Argument] = {}

    def __str__(self) -> str:
        """The form that `--goal` takes."""
        return shlex.join([self.name, *(f"{key}={value}" for key, value in self.arguments.items())])

    def __hash__(self) -> int:
        return hash((self.name, frozenset(self.arguments.items())))


class GoalWords(_Table):
    """How players ask for a goal. Every key is optional: without `verbs`, the goal's name is its verb."""

    about: str = ""
    title: str = ""
    """A template over the parameters, shown to the user."""
    parameters: dict[str, Parameter] = {}
    """Each is a kind from the vocabulary, or a number."""
    verbs: tuple[Phrase, ...] = ()
    narrow_verbs: tuple[NarrowVerbs, ...] = ()
    nouns: tuple[Phrase, ...] = ()
    """Names for a fixed object of the goal, which is no parameter."""
    phrases: tuple[Phrase, ...] = ()
    """Whole expressions that ask for the goal, verb and object together."""
    setting: tuple[Phrase, ...] = ()
    """Places and means that the goal involves anyway, so that naming them changes nothing."""
    origin: tuple[Phrase, ...] = ()
    """Where its things come from. An order that sends things there, or counts what is there, means something else."""
    number: Literal["rise", "total", "all"] = "rise"
    """Whether its number counts from the moment of the order, is a level to reach, or is all there is."""
    like: str | None = None
    """Another goal whose words this one shares: usually a total beside a rise."""
    implied: bool = False
    """Whether wanting its thing ("I need two ...", or no verb at all) means this goal."""
    exclusive: bool = False
    """Whether two goals of this sort cannot hold together."""

    @model_validator(mode="after")
    def _check_title(self) -> Self:
        for _, field, spec, conversion in Formatter().parse(self.title):
            if field is not None and field not in self.parameters:
                raise ValueError(
                    f"the title names {{{field}}}, which is no parameter. {suggest(field, self.parameters)}"
                )
            if spec or conversion:
                raise ValueError(f"the title may hold only plain fields, such as {{{field}}}")
        return self

    def describe(self, goal: Goal) -> str:
        """The goal as a line for people."""
        shown = {key: str(value).replace("_", " ") for key, value in goal.arguments.items()}
        return self.title.format_map(shown) if self.title else " ".join([goal.name.replace("_", " "), *shown.values()])


def parse_goal(text: str, goals: Mapping[str, GoalWords], vocabulary: Vocabulary) -> Goal:
    """Read a typed goal: its name, then `parameter=value` pairs."""
    try:
        name, *pairs = shlex.split(text) or [""]
    except ValueError as error:
        raise UsageError(f"Cannot read the goal {text!r}: {error}.") from None
    if name not in goals:
        raise UsageError(f"This game has no goal {name!r}. {suggest(name, goals)}")
    parameters = goals[name].parameters
    usage = " ".join([name, *(f"{key}=..." for key in parameters)])
    given: dict[str, Argument] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or key in given:
            raise UsageError(f"Cannot read {pair!r}. Give each parameter once, as in: {usage}")
        if key not in parameters:
            raise UsageError(f"The goal {name!r} has no parameter {key!r}. {suggest(key, parameters)}")
        given[key] = _argument(key, value, parameters[key], vocabulary)
    for key, parameter in parameters.items():
        if key not in given:
            if isinstance(parameter, str) or parameter.default is None:
                raise UsageError(f"The goal {name!r} needs a value for {key!r}, as in: {usage}")
            given[key] = parameter.default
    return Goal(name=name, arguments={key: given[key] for key in parameters})


def _argument(key: str, value: str, parameter: str | Number, vocabulary: Vocabulary) -> Argument:
    if isinstance(parameter, str):
        things = vocabulary.get(parameter, {})
        if value not in things:
            raise UsageError(f"This game has no {parameter} {value!r}. {suggest(value, things)}")
        return value
    try:
        number = float(value)
    except ValueError:
        number = None
    if number is None or not parameter.allows(number):
        raise UsageError(f"{key} must be {parameter}, not {value!r}.")
    return int(number) if number.is_integer() else number


def broken_references(goals: Mapping[str, GoalWords], vocabulary: Vocabulary) -> list[str]:
    """A message for each kind, thing or goal that is referred to and that the pack lacks."""
    every_thing = [name for things in vocabulary.values() for name in things]
    faults = [
        f"vocabulary.{kind}.{name}.needs names {need!r}, which the pack lacks. {suggest(need, every_thing)}"
        for kind, things in vocabulary.items()
        for name, thing in things.items()
        for need in thing.needs
        if need not in every_thing
    ]
    for name, goal in goals.items():
        kinds = [kind for kind in goal.parameters.values() if isinstance(kind, str)]
        things = [thing for kind in kinds for thing in vocabulary.get(kind, {})]
        references = [
            *(("parameters", kind, [*vocabulary, "number"]) for kind in kinds),
            *(("narrow_verbs", thing, things) for narrow in goal.narrow_verbs for thing in narrow.things),
            *([("like", goal.like, [other for other in goals if other != name])] if goal.like else []),
        ]
        faults += [
            f"goals.{name}.{key} names {word!r}, which the pack lacks. {suggest(word, known)}"
            for key, word, known in references
            if word not in known
        ]
    return faults


def clashing_aliases(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Each name or alias that two things of one kind claim, with its claimants as `kind.name`."""
    clashes: dict[str, list[str]] = defaultdict(list)
    for kind, things in vocabulary.items():
        claims: dict[str, list[str]] = defaultdict(list)
        for name, thing in things.items():
            for word in dict.fromkeys(map(_plain, (name, *thing.aliases))):
                claims[word].append(f"{kind}.{name}")
        for word, claimants in claims.items():
            if len(claimants) > 1:
                clashes[word] += claimants
    return dict(clashes)


def _plain(word: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", word).casefold().replace("_", " ").replace("-", " ").split())
