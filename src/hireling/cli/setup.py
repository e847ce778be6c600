"""`hireling setup`."""

import asyncio
from argparse import ArgumentParser, Namespace

lazy from hireling.home import cache_dir
lazy from hireling.models import Prompts
lazy from hireling.models.embedded.model import EmbeddedModel
lazy from hireling.planning.orders import prefix


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Otherwise this happens at the first order that needs the model."


def run(args: Namespace) -> int:
    asyncio.run(EmbeddedModel("embedded").prepare(prefix(Prompts())))
    print(f"The embedded model is ready in {cache_dir()}.")
    return 0
