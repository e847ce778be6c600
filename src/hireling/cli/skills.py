"""`hireling skills`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hireling.cli import flags, printable
from hireling.errors import UsageError, suggest
from hireling.runtime import packs
from hireling.runtime.journal import Journal
from hireling.skills.files import read_files, write_files
from hireling.skills.functions import reach
from hireling.skills.library import Entry, Library

USAGE = """\
hireling skills [list] [WORD ...]      all, or those nearest to the words
       hireling skills show NAME ...
       hireling skills remove NAME ...
       hireling skills export DIR [NAME ...]  with the skills that they call
       hireling skills import PATH ... --game GAME"""


def arguments(parser: ArgumentParser) -> None:
    parser.usage = USAGE
    parser.add_argument("action", nargs="?", default="list", metavar="ACTION", help=", ".join(ACTIONS))
    parser.add_argument("words", nargs="*", metavar="...")
    parser.add_argument("--game", help="needed where more than one game has skills")
    parser.add_argument("--library", metavar="NAME", help="as in `hireling play` (default: default)")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    if args.action not in ACTIONS:
        raise UsageError(f"`hireling skills` cannot {args.action!r}. {suggest(args.action, ACTIONS)}")
    if args.action != "list" and not args.words:
        raise UsageError(f"Say what to {args.action}. `hireling skills --help` shows how.")
    with Journal.open() as journal:
        result, lines = ACTIONS[args.action](journal, args)
    if args.json:
        flags.print_json(result)
    else:
        print(printable("\n".join(lines)))
    return 0


Output = tuple[dict[str, Any], list[str]]


def _list(journal: Journal, args: Namespace) -> Output:
    skills, lines = [], []
    for library in _libraries(journal, args):
        entries = library.entries()
        shown = [entries[name] for name in (library.search(" ".join(args.words)) if args.words else entries)]
        lines += [f"{library.game}, library {library.name}:"] if shown else []
        for entry in shown:
            skills.append(_data(library, entry))
            lines.append(f"  {entry.name:24} {_record(entry):32} {' '.join(entry.description.split())[:100]}")
    return {"skills": skills}, lines or ["No skills were found. voyager, peers and crew keep those that they write."]


def _show(journal: Journal, args: Namespace) -> Output:
    library = _one_library(journal, args)
    skills, lines = [], []
    for entry in _named(library, args.words):
        versions, tasks = library.versions(entry.name), library.tasks(entry)
        skills.append(_data(library, entry) | {"tasks": tasks, "earlier": [asdict(old) for old in versions[:-1]]})
        lines += [f"# {_record(version)}, from {version.origin}" for version in versions]
        lines += [*(f"# It has done: {task}" for task in tasks), entry.source.expandtabs(), ""]
    return {"skills": skills}, lines[:-1]


def _remove(journal: Journal, args: Namespace) -> Output:
    library = _one_library(journal, args)
    names = [entry.name for entry in _named(library, args.words)]
    for entry in library.entries().values():
        if entry.name not in names and (needed := sorted(entry.function.needs & set(names))):
            raise UsageError(f"{entry.name} calls {needed[0]}. Remove both, or neither.")
    library.remove(names)
    return {"removed": names}, [f"Removed {', '.join(names)}."]


def _export(journal: Journal, args: Namespace) -> Output:
    library, (folder, *names) = _one_library(journal, args), args.words
    entries = library.entries()
    asked = [entry.name for entry in _named(library, names)] or list(entries)
    needed = reach(asked, lambda name: entries[name].function.needs & entries.keys())
    files = [str(path) for path in write_files([entries[name] for name in sorted(needed)], Path(folder).expanduser())]
    return {"files": files}, files


def _import(journal: Journal, args: Namespace) -> Output:
    game = _game(journal, args) or _one_library(journal, args).game
    library, paths = Library(journal.store, game, args.library or "default"), [Path(word) for word in args.words]
    skills = read_files([path.expanduser() for path in paths])
    if clash := library.clash(skills):
        raise UsageError(clash)
    kept = library.keep(skills.values(), "an import")
    return {"imported": kept}, [f"Imported {', '.join(kept)}." if kept else "The library has them all already."]


ACTIONS = {"list": _list, "show": _show, "remove": _remove, "export": _export, "import": _import}


def _game(journal: Journal, args: Namespace) -> str | None:
    """By the name that the list shows, or as `hireling play` takes it."""
    known = [None, *(library.game for library in Library.all_in(journal.store))]
    return args.game if args.game in known else packs.find_pack(args.game).name


def _libraries(journal: Journal, args: Namespace) -> list[Library]:
    game, libraries = _game(journal, args), Library.all_in(journal.store)
    return [library for library in libraries if game in (None, library.game) and args.library in (None, library.name)]


def _one_library(journal: Journal, args: Namespace) -> Library:
    found = _libraries(journal, args)
    if len({library.game for library in found}) == 1:
        found = [library for library in found if library.name == "default"] or found
    if len(found) != 1:
        known = "; ".join(f"--game {one.game} --library {one.name}" for one in Library.all_in(journal.store))
        raise UsageError(f"Say which library: {known}." if known else "There are no skills yet. To import, add --game.")
    return found[0]


def _named(library: Library, names: list[str]) -> list[Entry]:
    entries = library.entries()
    if missing := next((name for name in names if name not in entries), None):
        raise UsageError(f"{library.game} has no skill {missing!r}. {suggest(missing, entries)}")
    return [entries[name] for name in names]


def _record(entry: Entry) -> str:
    return f"v{entry.version}, {entry.successes} passed, {entry.failures} failed{', retired' if entry.retired else ''}"


def _data(library: Library, entry: Entry) -> dict[str, Any]:
    return {"game": library.game, "library": library.name, **asdict(entry), "retired": entry.retired}
