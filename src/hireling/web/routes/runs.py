"""Starting runs, and reading them."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import HTMLResponse, StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from hireling.api import Run
from hireling.runtime.journal import Event, RunRecord
from hireling.web import export, feed
from hireling.web.menu import Offers
from hireling.web.needs import TheJournal, TheRun, TheRunner
from hireling.web.views import view_of_run

router = APIRouter(tags=["Runs"])

Number = Annotated[int, Field(ge=0, lt=2**62)]
After = Annotated[Number, Query(description="Only events with a higher `seq`.")]


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: str = Field(description="One that /api/menu offers, as are `agent` and `model`.")
    order: str | None = Field(None, description="In plain words. Without it or `goals`: the game's default order.")
    goals: list[str] | None = Field(None, description="Typed goals, `NAME PARAMETER=VALUE ...`.")
    agent: str | None = None
    model: str | None = None
    scenario: str | None = None
    seed: Number | None = None
    workers: int | None = None
    speed: float | Literal["max"] | None = Field(None, description="By default, what is pleasant to watch.")
    no_playbook: Literal[False, "methods", "all"] | None = None
    stay: bool = Field(False, description="Wait for another order when one ends.")


@dataclass
class Runs:
    runs: list[RunRecord]


@dataclass
class Events:
    events: list[Event]


@router.get("/menu")
def menu(runner: TheRunner) -> Offers:
    """The games, agents and models that may be started."""
    return runner.menu.offers()


@router.post("/runs", status_code=201)
async def start_run(start: Start, runner: TheRunner, journal: TheJournal) -> RunRecord:
    """Start a run. It goes on in the console's process, whether anyone watches or not."""
    return journal.find(await runner.start(Run(runner.menu.options(**start.model_dump(exclude_none=True)))))


@router.get("/runs")
def list_runs(journal: TheJournal, limit: Number = 200) -> Runs:
    """The runs of every process, the newest first."""
    return Runs(journal.runs(limit))


@router.get("/runs/{run}")
def read_run(record: TheRun, journal: TheJournal) -> dict[str, Any]:
    """Its result so far, as `hireling show --json` gives it.

    Also `event_count`, and `view`: the files under /views/{run}/.
    """
    count = max((event.seq for event in journal.latest(record.run_id)), default=0)
    return journal.summary(record) | {"event_count": count, "view": list(view_of_run(journal, record.run_id))}


@router.get("/runs/{run}/state")
def read_state(record: TheRun, journal: TheJournal, at: Number | None = None) -> dict[str, Any]:
    """The game's state as last observed, now or at the event `at`."""
    return journal.state_at(record.run_id, at)


@router.get("/runs/{run}/memory")
def read_memory(record: TheRun, journal: TheJournal) -> dict[str, Any]:
    """What each worker or agent last asked to have remembered."""
    return feed.memories(journal, record.run_id)


@router.get("/runs/{run}/events", response_model=Events)
def read_events(
    record: TheRun, journal: TheJournal, after: After = 0, limit: Annotated[int, Query(ge=1, le=50_000)] = 1000
) -> Response:
    """A page of its events, in order. In a `model` event, a message given before stands as its `id` alone."""
    return Response(b'{"events":%b}' % feed.page(journal, record.run_id, after, limit), media_type="application/json")


@router.get("/runs/{run}/stream", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}})
async def stream_events(
    record: TheRun, runner: TheRunner, after: After = 0, last_event_id: Annotated[Number, Header()] = 0
) -> Response:
    """Its events as they happen, as server-sent events.

    Each has its `seq` as `id`, and the same JSON as in /events as `data`. The last is named `over`, and holds the
    run's record.
    """

    async def watched() -> AsyncIterator[str]:
        with runner.watcher():
            async for text in feed.follow(record.run_id, max(after, last_event_id), runner.closed):
                yield text

    return StreamingResponse(watched(), media_type="text/event-stream")


@router.get("/runs/{run}/replay.html", response_class=HTMLResponse)
def export_run(record: TheRun, journal: TheJournal) -> Response:
    """The whole run as one web page that needs nothing else."""
    saved_as = {"content-disposition": f'attachment; filename="hireling-{record.run_id}.html"'}
    return HTMLResponse(export.replay_page(journal, record), headers=saved_as)
