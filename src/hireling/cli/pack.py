"""`hireling pack new` and `hireling pack check`."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hireling.cli import flags, printable
from hireling.errors import UsageError
lazy from hireling.authoring.check import check_pack
lazy from hireling.authoring.scaffold import new_pack
lazy from hireling.options import Options


def arguments(parser: ArgumentParser) -> None:
    parser.usage = "hireling pack new GAME DIR [--header ...]\n       hireling pack check DIR [--play] [...]"
    parser.add_argument("verb", choices=["new", "check"], help="write a pack from a server's tools, or find its faults")
    parser.add_argument("game", metavar="GAME|DIR", help='for new, a URL or "stdio:COMMAND"; for check, the pack')
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, help="for new, where to write it")
    parser.add_argument("--play", action="store_true", help="also reset the game and play twice, to see if it repeats")
    parser.add_argument("--order", help="what to play, if not the pack's default order")
    flags.add_options(parser, ("goals", "connect", "headers"))
    flags.add_json(parser)


def run(args: Namespace) -> int:
    if (args.verb == "new") != (args.folder is not None):
        raise UsageError("Write `hireling pack new GAME DIR` or `hireling pack check DIR`.")
    return _new(args) if args.verb == "new" else _check(args)


def _new(args: Namespace) -> int:
    paths = asyncio.run(new_pack(args.game, args.folder, getattr(args, "headers", ())))
    if args.json:
        flags.print_json({"files": [str(path) for path in paths]})
    else:
        print(f"Wrote {' and '.join(map(str, paths))}. Allow the tools that agents may use, then check the pack.")
    return 0


def _check(args: Namespace) -> int:
    findings = asyncio.run(check_pack(Options.of(**flags.given_options(args)), play=args.play))
    if args.json:
        flags.print_json({"findings": [vars(finding) for finding in findings]})
    for finding in [] if args.json else findings:
        print(printable(f"{finding.place}: {finding.message}"))
    if not findings and not args.json:
        print("The pack is sound, and one seed gave the same run twice." if args.play else "The pack is sound.")
    return 1 if findings else 0
