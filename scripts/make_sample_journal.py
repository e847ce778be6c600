"""Writes the sample of this version's journal, which every later version must open whole.

    python -m scripts.make_sample_journal

Run it once for each format, and never again after that format is released.
"""

import gzip
import json
import os
import tempfile
from pathlib import Path

import hireling
from hireling.runtime.journal import Journal
from hireling.runtime.store import VERSION
from tests.runtime.test_journals import SAMPLES, contents

REPLIES = "replay:tests/skills/replies/voyager-spear.jsonl"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["HIRELING_HOME"] = home
        hireling.play("realm", "包帯を5個買って", model="none")
        voyager = {"agent": "voyager", "no_playbook": "all", "scenario": "alone", "seed": 1, "model": REPLIES}
        hireling.play("workshop", goals="make item=copper_spear count=1", **voyager)
        hireling.play("workshop", "Craft 3 stone axes", model="none", max_turns=15)
        with Journal.open() as journal:
            journal.store.query("VACUUM INTO ?", [f"{home}/copy"])
            (SAMPLES / f"{VERSION}.json").write_text(json.dumps(contents(journal), indent=1) + "\n")
        (SAMPLES / f"{VERSION}.sqlite.gz").write_bytes(gzip.compress(Path(home, "copy").read_bytes()))


if __name__ == "__main__":
    main()
