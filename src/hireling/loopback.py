"""A socket that only this machine can reach."""

import socket

from hireling.errors import UsageError


def listen_on(port: int) -> tuple[socket.socket, str]:
    """A loopback socket and its address. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise UsageError(f"Cannot use port {port}: {error}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each reply waits 40 ms for an ACK
    return listener, f"http://127.0.0.1:{listener.getsockname()[1]}"
