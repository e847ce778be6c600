"""Flags that several commands share."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Collection
from typing import Any, cast

lazy from hireling.options import Options


def add_options(parser: ArgumentParser, only: Collection[str] | None = None) -> None:
    """A flag for each described field of `Options`. Those that are not given stay out of the namespace."""
    for name, field in Options.model_fields.items():
        if field.description and (only is None or name in only):
            extra = cast(dict[str, str], field.json_schema_extra)
            flag = f"--{extra['flag'] or name.replace('_', '-')}"
            about = field.description + (f" (default: {field.default})" if field.default else "")
            if field.default is False:
                parser.add_argument(flag, dest=name, action="store_true", default=SUPPRESS, help=about)
            else:
                action = "append" if field.default == [] else "store"
                parser.add_argument(
                    flag, dest=name, action=action, metavar=extra["metavar"], default=SUPPRESS, help=about
                )
    if only is None:
        for flag, value, about in (
            ("--no-playbook", "methods", "hide the pack's methods, so that the model plans alone"),
            ("--no-playbook=all", "all", "hide its skills and reflexes too"),
        ):
            parser.add_argument(
                flag, dest="no_playbook", action="store_const", const=value, default=SUPPRESS, help=about
            )


def given_options(args: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(args).items() if name in Options.model_fields and value is not None}


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help='a run\'s id, or "last"')


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def print_json(value: Any) -> None:
    print(json.dumps(value))
