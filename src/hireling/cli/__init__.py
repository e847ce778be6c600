"""The command line. Each command is a module with `arguments(parser)` and `run(args)`, imported only when used."""

import argparse
import gc
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from hireling.errors import HirelingError, UsageError, suggest

COMMANDS = {
    "play": "carry out an order in a game",
    "runs": "list the runs in the journal",
    "show": "tell what happened in a run",
    "stop": "stop a run",
    "tell": "give a running run a new order, pause it, or let it proceed",
    "settle": "say what came of an action whose outcome is unknown",
    "resume": "go on with a run that was stopped or killed",
    "replay": "step through a stored run, or save it as a web page",
    "serve": "open the console in a browser",
    "eval": "run a suite of trials and sum them up",
    "game": "serve a game as a plain MCP server",
    "gate": "serve a game over MCP behind the gate and the journal",
    "skills": "list, show, remove, export and import learned skills",
    "pack": "write a new pack, or check one",
    "setup": "download and prepare the embedded model now",
}
HELP = f"""\
usage: hireling COMMAND ...

Give an order in plain words, and a crew of agents carries it out in the game.

    hireling play workshop "Craft 3 stone axes"

commands:
{"\n".join(f"  {name:8}{about}" for name, about in COMMANDS.items())}

`hireling COMMAND --help` tells more.
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. `{self.prog} --help` lists what it takes.")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        args, left = self.parse_known_intermixed_args(words)
        if flag := next((word.partition("=")[0] for word in left if word.startswith("--")), None):
            raise UsageError(f"There is no option {flag}. {suggest(flag, self._option_string_actions)}")
        if left:
            raise UsageError(f"Too many arguments: {' '.join(left)}. Put quotes round an order of several words.")
        return args


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    gc.set_threshold(100_000)  # at the usual 700, a tenth of a short run goes on looking for garbage among the imports
    try:
        return _dispatch(words)
    except HirelingError as error:
        if "--json" in words:
            print(json.dumps({"status": "error", "reason": str(error)}))
        print(f"hireling: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def printable(text: str) -> str:
    """Text from a game or a model must not drive the terminal."""
    return "".join(char if char.isprintable() or char in "\n\u3000" else " " for char in text)


def _dispatch(words: list[str]) -> int:
    name = words[0] if words else "--help"
    if any("\ud800" <= char <= "\udfff" for word in words for char in word):
        raise UsageError("The command holds bytes that are not UTF-8 text. Set your terminal to UTF-8.")
    if name in ("-h", "--help", "help"):
        print(HELP, end="")
        return 0 if words else 2
    if name == "--version":
        print(import_module("importlib.metadata").version("hireling"))
        return 0
    if name not in COMMANDS:
        raise UsageError(f"There is no command {name!r}. {suggest(name, COMMANDS)}")
    command = import_module(f"hireling.cli.{name}")
    parser = Parser(prog=f"hireling {name}", description=f"{COMMANDS[name].capitalize()}.", allow_abbrev=False)
    command.arguments(parser)
    return int(command.run(parser.parse(words[1:])))
