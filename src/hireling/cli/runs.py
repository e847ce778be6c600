"""`hireling runs`."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from hireling.cli import flags, printable
from hireling.runtime.journal import Journal

SHOWN = 20


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"list all, not only the latest {SHOWN}")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    with Journal.open() as journal:
        runs = journal.runs(None if args.all or args.json else SHOWN)
    if args.json:
        flags.print_json({"runs": [vars(record) for record in runs]})
        return 0
    for record in runs:
        when = f"{datetime.fromtimestamp(record.created):%Y-%m-%d %H:%M}"
        line = f"{record.run_id}  {when}  {record.status:11} {record.game[:20]:10} {record.agent:9} {record.order[:60]}"
        print(printable(line.replace("\n", " ")))
    if not runs:
        print("There are no runs yet. Start one with `hireling play`.")
    return 0
