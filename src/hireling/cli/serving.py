"""Serves a web application on this machine alone."""

import socket
from typing import Any

import uvicorn

from hireling.errors import UsageError


def listen_on(port: int) -> tuple[socket.socket, str]:
    """A loopback socket and its address. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise UsageError(f"Cannot use port {port}: {error}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each reply waits 40 ms for an ACK
    return listener, f"http://127.0.0.1:{listener.getsockname()[1]}"


def serve(app: Any, port: int, greeting: str) -> None:
    listener, address = listen_on(port)
    print(greeting.replace("{address}", address), flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
