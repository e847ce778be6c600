"""`hireling game`."""

from argparse import ArgumentParser, Namespace

from hireling.errors import UsageError
lazy from hireling.cli.serving import serve
lazy from hireling.runtime.packs import find_pack
lazy from hireling.runtime.servers import make_server, resolve


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="NAME", help="a bundled game, or a pack folder with a server")
    parser.add_argument("--port", type=int, metavar="N", help="serve HTTP on this loopback port, and not stdio")
    parser.add_argument("--seed", type=int, metavar="N", help="the seed of the world")
    parser.add_argument("--scenario", metavar="NAME", help="how the game starts")
    parser.add_argument("--speed", type=float, metavar="N", help="game seconds to the second (default: 1)")
    parser.add_argument(
        "--host-tools", action="store_true", help="offer reset, advance, save and load, and keep no time"
    )


def run(args: Namespace) -> int:
    pack = find_pack(args.game)
    if not pack.connection.server:
        raise UsageError(
            f"{args.game} runs as a program of its own. To serve it, its pack needs `server = 'FILE:NAME'`."
        )
    if args.speed is not None and not 0 < args.speed <= 1e6:
        raise UsageError("--speed must be a number above 0.")
    settings = {"hosted": args.host_tools, "seed": args.seed, "scenario": args.scenario, "speed": args.speed}
    server = make_server(pack.connection.server, pack.folder, **settings)
    if args.port is None:
        server.run("stdio")
    else:
        app = resolve(pack.connection.app, pack.folder)(server) if pack.connection.app else server.streamable_http_app()
        serve(app, args.port, f"{pack.name} is at {{address}}/mcp")
    return 0
