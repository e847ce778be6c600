"""`hireling stop`."""

import time
from argparse import ArgumentParser, Namespace

from hireling.cli import flags
from hireling.runtime.journal import Journal

PATIENCE = 10.0


def arguments(parser: ArgumentParser) -> None:
    flags.add_run(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    with Journal.open() as journal:
        record = journal.find(args.run)
        if was_running := record.status == "running":
            journal.request(record.run_id, "stop")
        deadline = time.monotonic() + PATIENCE
        while (record := journal.find(record.run_id)).status == "running" and time.monotonic() < deadline:
            time.sleep(0.02)
    if args.json:
        flags.print_json(vars(record))
    elif record.status == "running":
        print(f"Run {record.run_id} will send no more actions, but its process has not ended yet.")
    else:
        print(f"Run {record.run_id} {'is' if was_running else 'had already ended as'} {record.status}.")
    return 0
