"""What the routes ask to be given."""

from collections.abc import AsyncIterator
from typing import Annotated, cast

from fastapi import Depends, HTTPException, Path, Request

from hireling.errors import UsageError
from hireling.runtime.journal import Journal, RunRecord
from hireling.web.runner import Runner


async def _runner(request: Request) -> Runner:
    return cast(Runner, request.app.state.runner)


async def _journal() -> AsyncIterator[Journal]:
    with Journal.open() as journal:
        yield journal


TheRunner = Annotated[Runner, Depends(_runner)]
TheJournal = Annotated[Journal, Depends(_journal, scope="function")]


async def find_run(journal: TheJournal, run: Annotated[str, Path(description='A run\'s id, or "last".')]) -> RunRecord:
    try:
        return journal.find(run)
    except UsageError as error:
        raise HTTPException(404, str(error)) from None


TheRun = Annotated[RunRecord, Depends(find_run)]
