"""`hireling resume`."""

from argparse import ArgumentParser, Namespace

from hireling.cli import flags
lazy from hireling.api import Run
lazy from hireling.cli.attend import EXIT_CODES, attend

CHANGEABLE = (
    *("model", "base_url", "planner", "selector", "prompts", "speed", "connect", "headers", "action_timeout"),
    *("max_turns", "max_calls", "max_rate", "max_cost", "max_time", "max_game_time"),
)


def arguments(parser: ArgumentParser) -> None:
    flags.add_run(parser)
    parser.add_argument("--game", metavar="ADDRESS", help="the game's address again, if it held a secret")
    flags.add_options(parser, CHANGEABLE)
    parser.add_argument("--watch", action="store_true", help="open the console on this run")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    resumed = Run.resumed(args.run, **flags.given_options(args), watched=args.watch or not args.json)
    return EXIT_CODES[attend(resumed, args.json, args.watch).status]
