"""Puts the web application together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from hireling.errors import HirelingError, UsageError
from hireling.web.guard import Guard
from hireling.web.needs import TheJournal, TheRunner
from hireling.web.routes import controls, library, runs
from hireling.web.runner import Runner
from hireling.web.views import MEDIA_TYPES, own_files, view_files, view_of_run

pages = APIRouter(include_in_schema=False)


class Problem(BaseModel):
    detail: str


def create_app(runner: Runner, token: str) -> FastAPI:
    app = FastAPI(
        title="Hireling",
        version=version("hireling"),
        description="Every call needs the token in the console's link, as `Authorization: Bearer TOKEN` or `?token=`.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # These two would load scripts from the internet; the console has a page of its own.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HirelingError: _explain, RequestValidationError: _explain_shape},
    )
    app.state.runner = runner
    for router in (runs.router, controls.router, library.router):
        app.include_router(
            router,
            prefix="/api",
            dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the schema alone: `Guard` does the check
            responses={"4XX": {"model": Problem, "description": "Refused, with the cause and the mend"}},
        )
    app.include_router(pages)
    app.add_middleware(Guard, token=token)
    return app


@pages.get("/")
async def page() -> Response:
    return _file(own_files(), "index.html")


@pages.get("/static/{name:path}")
async def static_file(name: str) -> Response:
    return _file(own_files(), name)


@pages.get("/views/{owner}/{name:path}")
def view_file(owner: str, name: str, runner: TheRunner, journal: TheJournal) -> Response:
    """`owner` is a game on the menu, or a run's whole id."""
    if pack := runner.menu.pack(owner):
        return _file(view_files(pack), name)
    return _file(view_of_run(journal, owner), name)


def _file(files: dict[str, Path], name: str) -> Response:
    if name not in files:
        raise HTTPException(404, "There is no such file.")
    return Response(files[name].read_bytes(), media_type=MEDIA_TYPES[files[name].suffix])


async def _explain(request: Request, error: HirelingError) -> Response:
    return JSONResponse({"detail": str(error)}, 400 if isinstance(error, UsageError) else 503)


async def _explain_shape(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
    return JSONResponse({"detail": f"{place[:100]}: {fault['msg']}."}, 422)
