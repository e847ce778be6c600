"""A person's controls over a run, in whatever process it plays."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body
from pydantic import BaseModel, ConfigDict, Field

from hireling.api import Run
from hireling.errors import UsageError
from hireling.runtime.journal import RunRecord
from hireling.web.needs import TheJournal, TheRun, TheRunner

router = APIRouter(prefix="/runs/{run}", tags=["Controls"])


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewOrder(Strict):
    text: str = Field("", description="In plain words.")
    goals: list[str] = Field([], description="Or typed goals, `NAME PARAMETER=VALUE ...`.")


class Verdict(Strict):
    action: int = Field(description="The `seq` of its event.")
    happened: bool


class Move(Strict):
    tool: str
    arguments: dict[str, Any] = {}
    worker: str | None = Field(None, description="By default, the player's own character.")


class Played(BaseModel):
    status: Literal["confirmed", "rejected", "unknown", "refused", "asked"] = Field(
        description="`asked`: the run is another process's, and the outcome will be among its events."
    )
    message: str = ""
    result: Any = None


@router.post("/order", status_code=204)
async def order(order: NewOrder, record: TheRun, runner: TheRunner, journal: TheJournal) -> None:
    """Give a new order. If it is not understood, the present one goes on and a `finished` event asks back."""
    await runner.control(journal, record, "order", **order.model_dump())


@router.post("/stop", status_code=204)
async def stop(record: TheRun, runner: TheRunner, journal: TheJournal) -> None:
    """End the run. No action is sent after this has answered."""
    await runner.control(journal, record, "stop")


@router.post("/pause", status_code=204)
async def pause(record: TheRun, runner: TheRunner, journal: TheJournal) -> None:
    """Take control: the agent does nothing, and /act may be used."""
    await runner.control(journal, record, "pause")


@router.post("/proceed", status_code=204)
async def proceed(record: TheRun, runner: TheRunner, journal: TheJournal) -> None:
    """Hand control back to the agent."""
    await runner.control(journal, record, "proceed")


@router.post("/speed", status_code=204)
async def speed(
    speed: Annotated[Annotated[float, Field(gt=0)] | Literal["max"], Body(embed=True)],
    record: TheRun,
    runner: TheRunner,
    journal: TheJournal,
) -> None:
    """Set the game seconds to the second."""
    await runner.control(journal, record, "speed", speed=speed)


@router.post("/settle", status_code=204)
async def settle(verdict: Verdict, record: TheRun, runner: TheRunner, journal: TheJournal) -> None:
    """Say what came of an action whose outcome is unknown. A run that has ended hears of it when it is resumed."""
    if verdict.action not in journal.unsettled(record.run_id):
        raise UsageError(f"Action {verdict.action} has no unknown outcome.")
    await runner.control(journal, record, "settle", **verdict.model_dump())


@router.post("/act")
async def act(move: Move, record: TheRun, runner: TheRunner, journal: TheJournal) -> Played:
    """Play one action as a person, through the gate. The run must be paused, or its agent `person`."""
    outcome = await runner.control(journal, record, "act", **move.model_dump())
    if outcome is None:
        return Played(status="asked")
    return Played(status=outcome.status, message=outcome.message, result=outcome.reply and outcome.reply.value)


@router.post("/resume")
async def resume(record: TheRun, runner: TheRunner, journal: TheJournal) -> RunRecord:
    """Go on with a run that was stopped or killed, if the console offers its game and its model."""
    runner.menu.check_resumable(record.run_id, journal.options(record.run_id))
    return journal.find(await runner.start(Run.resumed(record.run_id, watched=True)))
