"""Small suites on the orchard."""

import json

from hireling.runtime.journal import Journal
from tests.support.orchard.game import PACK

PICK = {"reason": "Apples are wanted.", "action": {"tool": "pick", "arguments": {}}}


def write_suite(folder, more="", **keys):
    """Strings, numbers and their lists are spelled alike in JSON and TOML."""
    usual = {"game": str(PACK), "goals": "gather fruit=apple count=2", "models": "none", "seeds": [1, 2]}
    lines = [f"{key} = {json.dumps(value)}" for key, value in (usual | keys).items() if value is not None]
    path = folder / "suite.toml"
    path.write_text("\n".join([*lines, more]), encoding="utf-8")
    return path


def write_script(folder, turns=5):
    """A model that picks apples, and that other processes can open."""
    (folder / "script.jsonl").write_text(turns * (json.dumps({"purpose": "turn", "reply": json.dumps(PICK)}) + "\n"))
    return "replay:script.jsonl"


def runs():
    with Journal.open() as journal:
        return journal.runs()


def findings(report):
    """What must not depend on where, or in how many goes, the trials were played."""
    cells = report.as_json()["cells"]
    for cell in cells:
        del cell["latency_p50"], cell["latency_p95"], cell["means"]["wall_seconds"]
        for example in (example for cause in cell["causes"] for example in cause["examples"]):
            del example["run_id"]
    return cells, report.comparisons
