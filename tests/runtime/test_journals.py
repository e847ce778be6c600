"""A journal of each format opens whole, and its unfinished run goes on. Its model replies are model-written."""

import gzip
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import pytest

import hireling
from hireling.models.transcript import restore
from hireling.runtime.journal import Journal
from hireling.runtime.store import VERSION
from hireling.skills.library import Library

SAMPLES = Path(__file__).parent / "journals"


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def contents(journal):
    runs = {
        run.run_id: {
            "order": run.order,
            "status": run.status,
            "actions": journal.summary(run)["actions"],
            "events": digest([asdict(event) for event in restore(journal.events(run.run_id))]),
            "state": digest(journal.state_at(run.run_id)),
        }
        for run in journal.runs()
    }
    entries = [entry for library in Library.all_in(journal.store) for entry in library.entries().values()]
    return {"runs": runs, "skills": {entry.name: digest(entry.source) for entry in entries}}


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_stored_journal_opens_whole_and_resumes(home, version):
    home.mkdir()
    (home / "journal.sqlite").write_bytes(gzip.decompress((SAMPLES / f"{version}.sqlite.gz").read_bytes()))
    with Journal.open() as journal:
        assert contents(journal) == json.loads((SAMPLES / f"{version}.json").read_text())
    result = hireling.resume("last", max_turns=500)
    assert (result.status, result.state["stock"]["stone_axe"]) == ("done", 3)
