"""`hireling play`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from hireling.cli import flags, printable
lazy from hireling.api import Options, Run
lazy from hireling.cli.attend import EXIT_CODES, attend


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help='a bundled name, a pack folder, a URL or "stdio:COMMAND"')
    parser.add_argument("order", metavar="ORDER", nargs="?", help="what is to be done, in plain words")
    flags.add_options(parser)
    parser.add_argument("--watch", action="store_true", help="open the console on this run")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    given = flags.given_options(args) | {"watched": args.watch or not args.json}
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty() and not args.json
    while True:
        result = attend(Run(Options.of(**given), confirm=confirm if at_terminal else None), args.json, args.watch)
        if result.status != "unclear" or not at_terminal or not (answer := _ask("Your order (empty to leave): ")):
            return EXIT_CODES[result.status]
        given["order"] = answer


def confirm(tools: Sequence[str]) -> bool:
    print(printable(f"This game has no pack, so nothing is known of its tools: {', '.join(tools)}"))
    return _ask("May the agent use them all? --allow and --deny choose some. [y/N] ").lower() in ("y", "yes")


def _ask(question: str) -> str:
    try:
        return input(question).strip()
    except EOFError:
        return ""
