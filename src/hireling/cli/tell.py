"""`hireling tell`."""

from argparse import ArgumentParser, Namespace

from hireling.cli import flags
from hireling.errors import UsageError
from hireling.runtime.journal import Journal


def arguments(parser: ArgumentParser) -> None:
    flags.add_run(parser)
    parser.add_argument(
        "order", metavar="ORDER", nargs="?", default="", help="a new order, in place of the present one"
    )
    parser.add_argument("--goal", action="append", default=[], help="the new order as a typed goal")
    parser.add_argument("--pause", action="store_true", help="take control: the agent does nothing until --proceed")
    parser.add_argument("--proceed", action="store_true", help="hand control back")


def run(args: Namespace) -> int:
    if [bool(args.order or args.goal), args.pause, args.proceed].count(True) != 1:
        raise UsageError("Give one of an order, --pause and --proceed.")
    with Journal.open() as journal:
        record = journal.find(args.run)
        record.check_running()
        if args.pause or args.proceed:
            journal.request(record.run_id, "pause" if args.pause else "proceed")
        else:
            journal.request(record.run_id, "order", text=args.order, goals=args.goal)
    print(f"Run {record.run_id} has been told. `hireling show {record.run_id}` shows its answer.")
    return 0
