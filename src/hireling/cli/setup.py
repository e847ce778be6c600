"""`hireling setup`."""

import asyncio
from argparse import ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Otherwise this happens at the first order that needs the model."


def run(args: Namespace) -> int:
    from hireling.home import cache_dir
    from hireling.models import Prompts
    from hireling.models.embedded.model import EmbeddedModel
    from hireling.planning.orders import prefix

    asyncio.run(EmbeddedModel("embedded").prepare(prefix(Prompts())))
    print(f"The embedded model is ready in {cache_dir()}.")
    return 0
