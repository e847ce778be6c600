"""`hireling replay`."""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import Any

from hireling.cli import flags, printable
from hireling.cli.lines import clock_time, describe
from hireling.errors import UsageError
from hireling.runtime.journal import Event, Journal, RunRecord
lazy from hireling.models.transcript import restore
lazy from hireling.web.export import replay_page

LONGEST_PAUSE = 2.0


def arguments(parser: ArgumentParser) -> None:
    flags.add_run(parser)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--html", type=Path, metavar="FILE", help="save it as one web page that needs nothing else")
    how.add_argument("--at", type=int, metavar="N", help="show event N in full, and the game's state at that point")
    how.add_argument("--step", action="store_true", help="wait for Enter after each event")
    how.add_argument("--speed", type=float, metavar="N", help="pace it, at N game seconds to the second")
    parser.add_argument("--prompts", action="store_true", help="write out each prompt and reply")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    if args.speed is not None and not args.speed > 0:
        raise UsageError("--speed takes a number above 0.")
    with Journal.open() as journal:
        record = journal.find(args.run)
        events = restore(journal.events(record.run_id))
        if args.html:
            _save(journal, record, args.html, args.json)
        elif args.at is not None:
            _show_one(journal, record, events, args.at, args.json)
        elif args.json:
            flags.print_json(journal.summary(record) | {"events": [asdict(event) for event in events]})
        else:
            _tell(events, args)
            print(printable(f"{record.status}: {record.reason}"))
    return 0


def _save(journal: Journal, record: RunRecord, path: Path, as_json: bool) -> None:
    try:
        path.write_text(replay_page(journal, record), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Give another path to --html.") from None
    if as_json:
        flags.print_json({"run_id": record.run_id, "html": str(path)})
    else:
        print(printable(f"Saved run {record.run_id} as {path}. It holds every prompt and reply."))


def _show_one(journal: Journal, record: RunRecord, events: Iterable[Event], number: int, as_json: bool) -> None:
    event = next((event for event in events if event.seq == number), None)
    if event is None:
        raise UsageError(f"Run {record.run_id} has no event {number}. `hireling replay {record.run_id}` numbers them.")
    state = journal.state_at(record.run_id, number)
    if as_json:
        flags.print_json({"run_id": record.run_id, "event": asdict(event), "state": state})
    else:
        details = _exchange(event.data) if event.kind == "model" else [_laid_out(event.data)]
        print(_line(event, describe(event) or event.kind), *details, "The game's state:", _laid_out(state), sep="\n")


def _tell(events: Iterable[Event], args: Namespace) -> None:
    shown: float | None = None
    for event in events:
        if not (text := describe(event)):
            continue
        if args.speed and shown is not None:
            time.sleep(min(max(event.time - shown, 0) / args.speed, LONGEST_PAUSE))
        shown = event.time
        exchange = _exchange(event.data) if args.prompts and event.kind == "model" else ()
        print(_line(event, text), *exchange, sep="\n", end="" if args.step else "\n", flush=args.step or args.speed)
        if args.step and sys.stdin.readline().strip() == "q":
            return


def _line(event: Event, text: str) -> str:
    return f"{event.seq:>6} {clock_time(event.time):>7}  {text}"


def _exchange(call: dict[str, Any]) -> Iterator[str]:
    reply = {"role": "reply", "text": call.get("error") or call.get("reply"), "tool_call": call.get("tool_call")}
    for message in [*call["messages"], reply]:
        text = message.get("text") or json.dumps(message.get("tool_call"), ensure_ascii=False)
        yield f"    [{message['role']}]\n{indent(printable(text), '      ')}"


def _laid_out(value: Any) -> str:
    return indent(printable(json.dumps(value, indent=2, ensure_ascii=False)), "    ")
