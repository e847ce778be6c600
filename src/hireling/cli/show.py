"""`hireling show`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from hireling.cli import flags, printable
from hireling.cli.lines import DETAILS, HEADLINES, closing_lines, line_for
from hireling.runtime.decisions import spell
from hireling.runtime.journal import Journal, RunRecord

SHOWN = 40


def arguments(parser: ArgumentParser) -> None:
    flags.add_run(parser)
    parser.add_argument(
        "--all", action="store_true", help=f"tell every action and model call, not the last {SHOWN} lines"
    )
    flags.add_json(parser)


def run(args: Namespace) -> int:
    with Journal.open() as journal:
        record = journal.find(args.run)
        summary = journal.summary(record)
        if args.json:
            events = {"events": [asdict(event) for event in journal.events(record.run_id)]} if args.all else {}
            flags.print_json(summary | events)
        else:
            _tell(journal, record, summary, args.all)
    return 0


def _tell(journal: Journal, record: RunRecord, summary: dict[str, Any], everything: bool) -> None:
    print(printable(f"Run {record.run_id} of {record.game}, by {record.agent}: {record.order}"))
    if everything:
        for event in journal.events(record.run_id, [*HEADLINES, *DETAILS]):
            if line := line_for(event, details=True):
                print(line)
    else:
        events = journal.latest(record.run_id, [*HEADLINES, *DETAILS], 100 * SHOWN)
        print(*list(filter(None, map(line_for, events)))[-SHOWN:], sep="\n")
    for action in summary["unsettled"]:
        print(
            printable(
                f"The outcome of action {action['action']}, {spell(action['tool'], action['arguments'])}, is unknown."
            )
        )
    print(
        *closing_lines(summary) if "read_by" in summary else [printable(f"{record.status}: {record.reason}")], sep="\n"
    )
