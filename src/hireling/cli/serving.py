"""Serves a web application on this machine alone."""

from typing import Any

import uvicorn

from hireling.loopback import listen_on


def serve(app: Any, port: int, greeting: str) -> None:
    listener, address = listen_on(port)
    print(greeting.replace("{address}", address), flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
