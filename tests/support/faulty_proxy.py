"""A proxy for an MCP server over HTTP that loses, delays and spoils tool calls, by seeded chance."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache


@dataclass
class Faults:
    """For each tool, the chance that a call meets one of the four faults of the wire."""

    chances: dict[str, float]
    missing_reading: float = 0.0  # the chance that a result has one of `readings` set to null
    readings: tuple[str, ...] = ()
    late_by: float = 1.0  # wall seconds
    seed: int = 0


@dataclass
class Message:
    head: list[bytes]
    body: bytes

    @classmethod
    async def read(cls, reader):
        """Takes only messages that state their length, so the server must answer in JSON, not in a stream."""
        lines = (await reader.readuntil(b"\r\n\r\n")).strip().split(b"\r\n")
        lengths = [line for line in lines if line.lower().startswith(b"content-length:")]
        body = await reader.readexactly(int(lengths[0].split(b":")[1])) if lengths else b""
        return cls([line for line in lines if line not in lengths], body)

    def write(self, writer):
        writer.write(b"\r\n".join([*self.head, b"content-length: %d" % len(self.body), b"", self.body]))


@dataclass
class FaultyProxy:
    upstream_port: int
    faults: Faults
    url: str = ""
    on_reply: Callable[[str | None], object] = lambda tool: None  # the server has acted, and the client has not heard
    injected: Counter = field(default_factory=Counter)

    def __post_init__(self):
        # Each tool has its own dice, so that its faults do not depend on how often another was called.
        self._dice = cache(lambda tool: random.Random(f"{self.faults.seed} {tool}"))

    @asynccontextmanager
    async def serving(self):
        async with await asyncio.start_server(self._relay, "127.0.0.1", 0) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/mcp"
            yield self

    async def _relay(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.upstream_port)
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                request = await Message.read(from_client)
                tool = json.loads(request.body or "{}").get("params", {}).get("name")
                fault = self._draw(tool)
                if fault != "lost request":
                    request.write(to_server)
                    reply = await Message.read(from_server)
                    self.on_reply(tool)
                if fault == "disconnection":
                    break
                if fault in ("lost request", "lost reply"):
                    await from_client.read()  # silence, until the client gives up
                    break
                if fault == "late reply":
                    await asyncio.sleep(self.faults.late_by)
                self._spoil(reply).write(to_client)
        to_client.transport.abort()
        to_server.close()

    def _draw(self, tool):
        if self._dice(tool).random() >= self.faults.chances.get(tool, 0):
            return None
        fault = self._dice(tool).choice(["lost request", "lost reply", "late reply", "disconnection"])
        self.injected[fault] += 1
        return fault

    def _spoil(self, reply):
        dice = self._dice("readings")
        if b'"structuredContent"' not in reply.body or dice.random() >= self.faults.missing_reading:
            return reply
        message, reading = json.loads(reply.body), dice.choice(self.faults.readings)
        if reading in message["result"]["structuredContent"]:
            message["result"]["structuredContent"][reading] = None
            self.injected["missing reading"] += 1
        return Message(reply.head, json.dumps(message).encode())
