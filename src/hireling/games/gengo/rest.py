"""Gengo as a REST API. Each route calls the MCP tool of the same name, so the two cannot differ."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException, Request, Response
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import (
    RequestBodyLimitMiddleware,
    TransportSecurityMiddleware,
    TransportSecuritySettings,
)
from mcp.types import CallToolResult
from pydantic import BaseModel

from hireling.games.gengo.schema import (
    AnswerOutcome,
    BadInput,
    GuessOutcome,
    ItemName,
    NoSuchRun,
    OneKanji,
    Outcome,
    Reading,
    Refused,
    Shop,
    State,
    TwoKanji,
)

HOSTS = ["127.0.0.1:*", "localhost:*", "[::1]:*"]
LOOPBACK = TransportSecuritySettings(allowed_hosts=HOSTS, allowed_origins=[f"http://{host}" for host in HOSTS])
MAX_BODY_BYTES = 64 * 1024
STATUS_CODES: dict[type[Refused], int] = {NoSuchRun: 404, Refused: 409, BadInput: 422}


class Problem(BaseModel):
    detail: str


def create_app(server: MCPServer) -> FastAPI:
    """The REST API, with the same server's streamable HTTP at /mcp. Both answer on loopback only."""
    mcp = server.streamable_http_app(transport_security=LOOPBACK)
    app = FastAPI(
        title="gengo",
        description=server.instructions or "",
        version=server.version,
        lifespan=lambda _: server.session_manager.run(),
        responses={
            404: {"model": Problem, "description": "No game has this run_id"},
            409: {"model": Problem, "description": "The rules do not allow this now"},
        },
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,  # Both pages would load their scripts from the internet.
        redoc_url=None,
    )
    app.router.routes += mcp.routes
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)

    @app.middleware("http")
    async def loopback_only(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
        return await TransportSecurityMiddleware(LOOPBACK).validate_request(request) or await handle(request)

    async def call(tool: str, **arguments: object) -> Any:
        try:
            result = await server.call_tool(tool, arguments)
        except ToolError as error:
            if isinstance(cause := error.__cause__, Refused):
                raise HTTPException(STATUS_CODES[type(cause)], str(cause)) from error
            raise
        assert isinstance(result, CallToolResult)
        return result.structured_content

    @app.post("/games", response_model=State, status_code=201)
    async def new_game(
        seed: Annotated[int | None, Body()] = None, scenario: Annotated[str | None, Body()] = None
    ) -> Any:
        return await call("new_game", seed=seed, scenario=scenario)

    @app.get("/games/{run_id}", response_model=State)
    async def game_state(run_id: str) -> Any:
        return await call("game_state", run_id=run_id)

    @app.get("/games/{run_id}/shop", response_model=Shop)
    async def inspect_shop(run_id: str) -> Any:
        return await call("inspect_shop", run_id=run_id)

    @app.post("/games/{run_id}/buy", response_model=Outcome)
    async def buy_item(run_id: str, item: Annotated[ItemName, Body(embed=True)]) -> Any:
        return await call("buy_item", run_id=run_id, item=item)

    @app.post("/games/{run_id}/use", response_model=Outcome)
    async def use_item(run_id: str, item: Annotated[ItemName, Body(embed=True)]) -> Any:
        return await call("use_item", run_id=run_id, item=item)

    @app.post("/games/{run_id}/guess", response_model=GuessOutcome)
    async def guess_era(run_id: str, kanji: Annotated[TwoKanji, Body()], reading: Annotated[Reading, Body()]) -> Any:
        return await call("guess_era", run_id=run_id, kanji=kanji, reading=reading)

    @app.post("/games/{run_id}/challenge", response_model=AnswerOutcome)
    async def answer_challenge(run_id: str, kanji: Annotated[OneKanji, Body(embed=True)]) -> Any:
        return await call("answer_challenge", run_id=run_id, kanji=kanji)

    @app.post("/games/{run_id}/end-day", response_model=Outcome)
    async def end_day(run_id: str) -> Any:
        return await call("end_day", run_id=run_id)

    return app
