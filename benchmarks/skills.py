"""How often the library finds a skill from a reworded task, and how long a search takes in a large library."""

import tempfile
import time
import tomllib
from dataclasses import replace
from pathlib import Path

from hireling.runtime.journal import Journal
from hireling.runtime.packs import find_pack
from hireling.skills.functions import Function, skills_in
from hireling.skills.library import Library

TASKS = Path(__file__).parents[1] / "tests" / "skills" / "data" / "reworded.toml"
COPIES = 40


def main() -> None:
    games = tomllib.loads(TASKS.read_text(encoding="utf-8"))
    skills: dict[str, Function] = {}
    for game in games:
        skills |= skills_in("\n".join(find_pack(game).playbook.values()))
    tasks = {name: pair for wanted in games.values() for name, pair in wanted.items()}
    with tempfile.TemporaryDirectory() as folder, Journal.open(Path(folder)) as journal:
        library = Library(journal.store, "all")
        library.keep(skills.values(), "the playbooks")
        print(f"{len(skills)} skills, {len(tasks)} tasks of each kind")
        for index, kind in enumerate(("plain", "without the name's words")):
            found = {name: library.search(pair[index]) for name, pair in tasks.items()}
            first, five = (sum(name in names[:count] for name, names in found.items()) for count in (1, 5))
            print(f"{kind}: {first} first, {five} among the best five")

        library.keep([replace(one, name=f"{one.name}_{n}") for one in skills.values() for n in range(COPIES)], "copies")
        began = time.process_time()
        for pair in tasks.values():
            library.search(pair[0])
        each = (time.process_time() - began) / len(tasks)
        print(f"{each * 1000:.1f} ms of CPU a search among {len(library.entries())} skills")


if __name__ == "__main__":
    main()
