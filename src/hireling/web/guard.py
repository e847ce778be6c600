"""Lets in only the console's own page, and programs that have its token."""

import secrets

from fastapi import Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 64 * 1024
HOSTS = ("127.0.0.1", "localhost")
HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *((k.encode(), v.encode()) for k, v in HEADERS.items())]
            await send(message)

        if refusal := self._refusal(Request(scope)):
            status, why = refusal
            await JSONResponse({"detail": why}, status)(scope, receive, send_guarded)
        else:
            await self._app(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers = request.headers
        host = headers.get("host", "")
        name, _, port = host.partition(":")
        if name not in HOSTS or (port and not port.isdecimal()):
            return 403, "The console answers only as 127.0.0.1 or localhost. Use the link that it printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "Only the console's own page may call it from a browser."
        if request.scope["path"].startswith("/api") and not self._has_token(request):
            return 401, "This needs the token in the console's link: send `Authorization: Bearer TOKEN` or ?token=."
        if "transfer-encoding" in headers:
            return 411, "Say how long the request is, with Content-Length."
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return 413, f"The request is over the limit of {LARGEST_BODY // 1024} KB. Send less."
        return None

    def _has_token(self, request: Request) -> bool:
        given = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get("token")
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())
