import asyncio
import csv
import json
import shutil
import sqlite3
from contextlib import suppress

import pytest

from hireling import HirelingError, UsageError
from hireling.cli import main
from hireling.errors import ModelError
from hireling.evaluation import evaluate, evaluate_async, shelf
from hireling.evaluation.results import open_results
from hireling.models import ScriptedModel
from hireling.runtime.journal import Journal
from hireling.runtime.shift import Ending
from hireling.skills.functions import skills_in
from hireling.skills.library import Library
from tests.support.chat_server import ChatServer, Raw
from tests.support.orchard.game import PACK
from tests.support.runs import act
from tests.support.suites import PICK, findings, runs, write_suite


def picker(**keywords):
    return ScriptedModel(lambda request: PICK, **keywords)


def quitter(reason, seeds=None):
    """Gives up on these seeds, and picks on the others."""

    async def quits(job):
        while seeds is not None and job.options.seed not in seeds:
            await act(job, "pick")
        return Ending("failed", reason.replace("SEED", str(job.options.seed)))

    return quits


def trials_csv(report):
    with (report.folder / "trials.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_prints_cells_and_its_trials_are_runs(tmp_path, capsys):
    path = write_suite(tmp_path, max_turns=[1, 9])
    assert main(["eval", str(path), "--json"]) == 0
    printed = capsys.readouterr()
    cells = json.loads(printed.out)["cells"]
    assert [(cell["trials"], cell["done"], cell["limit"], cell["errors"]) for cell in cells] == [
        (2, 0, 2, 0),
        (2, 2, 0, 0),
    ]
    assert "4 trials" in printed.err
    assert len(runs()) == 4

    assert main(["eval", str(path), "--min-success", "0.5"]) == 1
    assert "max_turns=1) is below the threshold of 50%, with 0 of 2 done" in capsys.readouterr().out
    assert main(["eval", str(path), "--min-success", "1", "--max-turns", "9"]) == 0
    assert main(["eval", str(path), "--estimate", "--fresh", "--seeds", "1-5"]) == 0
    assert len(runs()) == 4
    assert main(["eval", str(path), "--fresh", "--max-turns", "9"]) == 0
    assert len(runs()) == 6


def test_a_cell_holds_what_its_trials_did(tmp_path):
    pack = shutil.copytree(PACK, tmp_path / "orchard")
    text = (pack / "pack.toml").read_text().replace('tool = ["donate", "say"]', 'tool = "say"\nkind = "guess"')
    (pack / "pack.toml").write_text(f'score = "apples"\n{text}')

    async def clumsy(job):
        for word in ("a", "b", "a", "a"):
            await act(job, "say", text=word)
        await act(job, "burn_orchard")
        await act(job, "pick", count="many")
        for _ in range(2):
            await job.mind().write("chat", [])
            await act(job, "pick")

    [cell] = evaluate(write_suite(tmp_path, game="orchard"), agent=clumsy, model=picker(cost=0.25)).cells
    assert cell.totals == cell.totals | {
        "repeated_guesses": 4,
        "invalid": 4,
        "refused": 4,
        "model_calls": 4,
        "cost_usd": 1,
    }
    assert cell.decided_by == {"rule": 0, "model": 12, "person": 0}
    assert (cell.means["score"].mean, cell.means["turns"].mean) == (2, 6)
    assert 0 <= cell.latency_p50 <= cell.latency_p95
    assert sorted({share for _, share in cell.progress}) == [0, 0.5, 1]


def test_a_claim_is_not_success(tmp_path):
    async def boasts(job):
        return Ending("claimed", "trust me")

    [cell] = evaluate(write_suite(tmp_path, goals=None), agent=boasts).cells
    assert (cell.trials, cell.claimed, cell.done, cell.success) == (2, 2, 0, 0)


def test_an_agent_that_crashes_fails_its_trial_and_no_other(tmp_path):
    async def crashes(job):
        raise KeyError("oops")

    report = evaluate(write_suite(tmp_path), agents=[crashes, "crew"])
    assert [(cell.failed, cell.done) for cell in report.cells] == [(2, 0), (0, 2)]


def test_an_outage_is_counted_apart_and_played_again(tmp_path):
    path = write_suite(tmp_path, agents="single", seeds="1-7")
    report = evaluate(path, model=ScriptedModel(lambda request: ModelError("The key was refused.")))
    [cell] = report.cells
    assert (cell.trials, cell.errors, cell.pending, cell.success, report.passed) == (0, 5, 2, None, False)
    assert "The key was refused" in report.notes[0]
    [cell] = evaluate(path, model=picker()).cells
    assert (cell.trials, cell.done, cell.errors) == (7, 7, 0)


@pytest.mark.parametrize(
    ("limit", "more"), [({"max_calls": 5}, {"max_calls": 50}), ({"max_cost": 5}, {"max_cost": 50})]
)
def test_one_budget_covers_the_suite_and_its_resumes(tmp_path, limit, more):
    path, model = write_suite(tmp_path, agents="single", seeds="1-4"), picker(cost=1)
    for _ in range(2):
        report = evaluate(path, model=model, **limit)
        [cell] = report.cells
        assert (len(model.requests), cell.done, cell.limit, cell.pending, report.passed) == (5, 2, 0, 2, False)
        assert "the suite's budget is spent" in report.notes[0]
    assert evaluate(path, model=model, **more).cells[0].done == 4
    assert len(model.requests) == 9


def test_a_trial_that_was_refused_a_call_does_not_count(tmp_path):
    async def makes_do(job):
        with suppress(HirelingError):
            await job.mind().write("chat", [])
        return Ending("failed", "I had no model")

    [cell] = evaluate(write_suite(tmp_path, max_calls=0), agent=makes_do, model=picker()).cells
    assert (cell.trials, cell.pending) == (0, 2)


def test_a_served_model_is_set_beside_the_embedded_one(tmp_path):
    lines = iter(["not JSON", PICK, PICK, Raw(401)])
    with ChatServer(lambda body: next(lines)) as server:
        path = write_suite(tmp_path, agents="single", models=["embedded", "local"], base_url=server.url)
        assert len(evaluate(path, only_estimate=True).cells) == 2
        [cell] = evaluate(path, model="local").cells
    assert (cell.trials, cell.done, cell.errors) == (1, 1, 1)
    assert (cell.totals["invalid"], cell.totals["input_tokens"], cell.totals["cost_usd"]) == (1, 30, None)


def test_one_rate_covers_the_suite(tmp_path, monkeypatch):
    model, waits = picker(), []

    async def sleep(seconds):
        waits.append((len(model.requests), round(seconds / 60)))
        raise ModelError("The test waits no longer.")

    monkeypatch.setattr("hireling.runtime.budget.asyncio", type("asyncio", (), {"sleep": sleep}))
    evaluate(write_suite(tmp_path, agents="single", max_rate=3), model=model)
    assert waits == [(3, 1)]


def test_a_cancelled_suite_reports_what_it_has_and_goes_on(tmp_path):
    path = write_suite(tmp_path, seeds="1-4", workers=[1, 2])

    async def interrupted():
        task = asyncio.current_task()

        def on_start(runner, _):
            runner.listeners.append(lambda *_: len(runs()) == 3 and task.cancel())

        await evaluate_async(path, on_start=on_start)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupted())
    assert [(entry.trials, entry.complete) for entry in shelf.list_reports()] == [(3, False)]
    resumed = evaluate(path)
    assert [run.status for run in runs()].count("done") == 8
    assert findings(resumed) == findings(evaluate(path, out=tmp_path / "whole"))


def test_a_run_that_ended_just_before_a_kill_is_not_played_again(tmp_path):
    path = write_suite(tmp_path)
    first = evaluate(path)
    db = sqlite3.connect(first.folder / "trials.sqlite", isolation_level=None)
    db.execute("UPDATE attempts SET measures = NULL")
    db.close()
    assert evaluate(path).cells == first.cells
    assert len(runs()) == 2


def test_one_folder_takes_one_evaluation_at_a_time(tmp_path):
    with open_results(tmp_path / "out"), pytest.raises(UsageError, match="Another evaluation"):
        evaluate(write_suite(tmp_path), out=tmp_path / "out")


@pytest.mark.parametrize(("learning", "expected"), [(False, [1, 1, 1]), (True, [1, 2, 3])])
def test_skills_pass_between_trials_only_on_a_learning_curve(tmp_path, learning, expected):
    known = []

    def learn(store, library, name):
        kept = Library(store, "orchard", library)
        kept.keep(skills_in(f'def {name}(bot: Bot):\n    """Pick."""\n').values(), "a test")
        kept.record(name, True, "pick plums")

    async def student(job):
        store, library = job.log.journal.store, job.options.library
        known.append(len(Library(store, "orchard", library).search("plums")))
        learn(store, library, f"skill_{job.options.seed}")
        return Ending("failed", "class is over")

    with Journal.open() as journal:
        learn(journal.store, "mine", "heirloom")
    path = write_suite(tmp_path, learning=learning, library="mine")
    evaluate(path, agent=student)
    report = evaluate(path, agent=student, seeds="1-3")
    assert known == expected
    assert report.cells[0].independent != learning
    assert [lesson.skills for lesson in report.learning] == ([2, 3, 4] if learning else [])


@pytest.mark.parametrize(("seeds", "verdict"), [(5, "too few"), (6, "first")])
def test_cells_are_compared_on_the_same_seeds(tmp_path, seeds, verdict):
    report = evaluate(write_suite(tmp_path, seeds=f"0-{seeds}"), agents=["crew", quitter("no", range(1, 9))])
    success = report.comparisons[0]
    assert (success.pairs, success.wins, success.losses, success.verdict) == (seeds + 1, seeds, 0, verdict)
    assert [item.pairs for item in report.comparisons if item.measure == "game_seconds"] == [1]


def test_foreign_text_stays_text(tmp_path):
    reason = '=1+SEED <script>alert("x")</script> href="#run-abc"'
    report = evaluate(write_suite(tmp_path, title="<b>T</b>"), agent=quitter(reason))
    [cause] = report.cells[0].causes
    assert cause.count == 2
    assert [row["reason"][:5] for row in trials_csv(report)] == ["'=1+1", "'=1+2"]
    [entry] = shelf.list_reports()
    page = shelf.report_page(entry.id, "/runs/{run}")
    assert "<script" not in page and "<b>T" not in page and "/runs/abc" not in page
    assert all(f'href="/runs/{run.run_id}"' in page for run in runs())


def test_no_secret_reaches_a_report(tmp_path):
    report = evaluate(write_suite(tmp_path, headers=[["X-Pass: sesame-one"], ["X-Pass: sesame-two"]], seeds=1))
    assert report.complete
    assert report.cells[0].label != report.cells[1].label
    assert not [file.name for file in report.folder.iterdir() if b"sesame" in file.read_bytes()]
