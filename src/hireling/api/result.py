"""How a run ended."""

from dataclasses import dataclass
from typing import Any

from hireling.runtime.budget import Decider
from hireling.runtime.shift import Outage, Status


@dataclass(frozen=True, kw_only=True)
class Result:
    run_id: str
    status: Status
    """`done` only if a condition from the pack or a person held on observed state. A model's word gives `claimed`."""
    reason: str
    outage: Outage | None
    """What broke down, if the run failed through no fault of the agent."""
    game: str
    game_version: str
    agent: str
    model: str | None
    seed: int | None
    order: str
    goals: list[str]
    read_by: Decider | None
    planned_by: list[Decider]
    decided_by: dict[Decider, int]
    """Of the actions sent."""
    turns: int
    actions: int
    refused: int
    unknown: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    game_seconds: float
    wall_seconds: float
    score: float | None
    start: dict[str, Any]
    state: dict[str, Any]
