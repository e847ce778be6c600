"""Packs for servers that are shaped like published ones, over stdio."""

from pathlib import Path

import psutil

from hireling.runtime.decisions import Decision
from tests.support.runs import drive, journalled, play

PACKS = Path(__file__).parents[1] / "support" / "real_shaped"


def test_a_crew_of_three_processes_gathers_a_total_from_prose(tmp_path, monkeypatch):
    monkeypatch.setenv("QUARRY_WORLD", str(tmp_path))
    before = set(psutil.Process().children(recursive=True))
    result = play("dig 12 cobble", pack=PACKS / "quarry")
    bags = {path.stem: len(path.read_text().split()) for path in tmp_path.glob("*.bag")}
    assert result.status == "done"
    assert len(bags) == 3
    assert 12 <= sum(bags.values()) <= 14
    assert any("Failed: no cobblestone" in event.data.get("message", "") for event in journalled("last", "outcome"))
    assert set(psutil.Process().children(recursive=True)) <= before


def test_one_tool_for_everything_trains_a_skill_and_is_told_to_stop(tmp_path, monkeypatch):
    monkeypatch.setenv("MACROS_LOG", str(tmp_path / "log"))
    result = play("raise hiding to 33", pack=PACKS / "macros")
    commands = (tmp_path / "log").read_text().split()
    assert (result.status, result.state["hiding"], commands.count("UseSkill")) == ("done", 33, 6)
    assert commands[-1] == "StopAll"


def test_no_macro_gets_through(tmp_path, monkeypatch):
    monkeypatch.setenv("MACROS_LOG", str(tmp_path / "log"))

    async def script(job):
        commands = ["PlayMacro", "StopAll", "UseSkill; PlayMacro", "useskill", ["UseSkill"], None]
        basis = job.basis(job.lead)
        return [await job.gate.act(Decision(job.lead, "invoke", {"command": c}, "model", basis)) for c in commands]

    assert {outcome.guard for outcome in drive(script, pack=PACKS / "macros")} == {"denied"}
    assert set((tmp_path / "log").read_text().split()) == {"Skill"}
