"""`hireling settle`."""

from argparse import ArgumentParser, Namespace

from hireling.cli import flags
from hireling.errors import UsageError
from hireling.runtime.journal import Journal


def arguments(parser: ArgumentParser) -> None:
    flags.add_run(parser)
    parser.add_argument("action", metavar="ACTION", type=int, help="its number, as `hireling show` gives it")
    parser.add_argument("verdict", choices=["happened", "did-not-happen"], help="what you see in the game")


def run(args: Namespace) -> int:
    with Journal.open() as journal:
        record = journal.find(args.run)
        if args.action not in [action["action"] for action in journal.summary(record)["unsettled"]]:
            raise UsageError(f"Action {args.action} has no unknown outcome. `hireling show` lists those that do.")
        journal.request(record.run_id, "settle", action=args.action, happened=args.verdict == "happened")
    print("Settled." if record.status == "running" else "The run will be told when it is resumed.")
    return 0
