"""A run's events on their way to a page. They are passed on as the journal's own JSON text, never parsed here."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Any

from hireling.runtime.journal import Journal

POLL_SECONDS = 0.01
CHECK_SECONDS = 0.25  # between looks at whether a quiet run still lives
PING_SECONDS = 15.0
BATCH = 500

_EVENTS = """
    SELECT seq, CAST(printf(
        '{"seq":%d,"time":%s,"wall":%.4f,"kind":%s,"worker":%s,"data":%s}',
        seq, time, wall, json_quote(kind), json_quote(worker), data
    ) AS BLOB)
    FROM events WHERE run = ? AND seq > ? ORDER BY seq LIMIT ?
"""
_MEMORIES = "SELECT substr(name, 8), data FROM kept WHERE run = ? AND name LIKE 'memory/%'"


def page(journal: Journal, run_id: str, after: int = 0, limit: int = -1) -> bytes:
    """A JSON list of events."""
    return b"[%b]" % b",".join(text for _, text in journal.store.query(_EVENTS, [run_id, after, limit]))


def memories(journal: Journal, run_id: str) -> dict[str, Any]:
    """What each worker or agent last asked to have remembered."""
    return {owner: json.loads(data) for owner, data in journal.store.query(_MEMORIES, [run_id])}


async def follow(run_id: str, after: int, closed: asyncio.Event) -> AsyncIterator[str]:
    """Server-sent events, until the run is over. Only the journal is read, so a slow reader holds up nobody."""
    with Journal.open() as journal:
        checked, sent, record = 0.0, time.monotonic(), None
        yield "retry: 500\n\n"
        while not closed.is_set():
            now = time.monotonic()
            if rows := journal.store.query(_EVENTS, [run_id, after, BATCH]):
                after, sent = rows[-1][0], now
                yield "".join(f"id: {seq}\ndata: {text.decode()}\n\n" for seq, text in rows)
            elif record and record.status != "running":  # known before that last, empty read
                yield f"event: over\ndata: {json.dumps(vars(record))}\n\n"
                return
            elif now - checked >= CHECK_SECONDS:
                checked, record = now, journal.find(run_id)
            elif now - sent >= PING_SECONDS:
                sent = now
                yield ": still here\n\n"
            await asyncio.sleep(0 if len(rows) == BATCH else POLL_SECONDS)
