"""Suites that reach beyond this process: jobs, kills, outside games and a cluster."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from hireling import UsageError
from hireling.evaluation import evaluate
from hireling.models import ScriptedModel
from hireling.runtime.journal import Journal
from tests.support.orchard.game import PACK
from tests.support.suites import findings, runs, write_script, write_suite

HIRELING = [sys.executable, "-m", "hireling"]


@pytest.fixture(autouse=True)
def importable_orchard(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PACK.parents[2]))


@pytest.fixture
def suite(tmp_path):
    shutil.copytree(PACK, tmp_path / "orchard")
    keys = {"agents": ["crew", "single"], "models": write_script(tmp_path), "max_turns": [1, 9], "seeds": "1-3"}
    return write_suite(tmp_path, game="orchard", **keys)


@contextmanager
def started(*command, **keywords):
    with subprocess.Popen(command, **keywords) as process:
        try:
            yield process
        finally:
            process.kill()


def test_jobs_give_the_same_results_also_after_a_kill(suite, tmp_path):
    with started(*HIRELING, "eval", suite, "--jobs", "2") as process:
        while len(runs()) < 3:
            assert process.poll() is None
            time.sleep(0.02)
        jobs = psutil.Process(process.pid).children()
        process.kill()
    assert len(jobs) == 2
    while any(job.is_running() and job.status() != psutil.STATUS_ZOMBIE for job in jobs):
        time.sleep(0.05)
    resumed = evaluate(suite)
    assert sum(run.status in ("done", "limit") for run in runs()) == 12
    assert findings(resumed) == findings(evaluate(suite, out=tmp_path / "local"))


def test_jobs_share_one_budget(suite):
    report = evaluate(suite, jobs=2, agent="single", max_turns=9, seeds="1-9", max_calls=5)
    with Journal.open() as journal:
        assert sum(len(list(journal.events(run.run_id, ["model"]))) for run in runs()) == 5
    assert report.cells[0].pending >= 7


def test_an_object_cannot_go_to_another_process(suite):
    with pytest.raises(UsageError, match="model is an object"):
        evaluate(suite, jobs=2, model=ScriptedModel([]))


@pytest.mark.parametrize("resets", [True, False])
def test_an_outside_game_is_reset_or_else_the_report_says_so(tmp_path, resets):
    command = [*HIRELING, "game", PACK, "--port", "0", "--speed", "200", *["--host-tools"] * resets]
    with started(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as game:
        url = next(word for line in game.stdout for word in line.split() if word.startswith("http://"))
        report = evaluate(write_suite(tmp_path, connect=url, speed=200, max_turns=[8, 9]))
    with Journal.open() as journal:
        played = [(journal.options(run.run_id), journal.summary(run)) for run in reversed(runs())]
    assert [(options["seed"], options["max_turns"]) for options, _ in played] == [(1, 8), (1, 9), (2, 9), (2, 8)]
    assert [result["start"]["apples"] for _, result in played] == ([0, 0, 0, 0] if resets else [0, 2, 4, 6])
    assert [cell.independent for cell in report.cells] == [resets] * 2
    assert any("not independent" in note for note in report.notes) != resets


@pytest.mark.timeout(600)
def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(suite, tmp_path):
    from distributed import LocalCluster

    loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    elsewhere, killed = {"HIRELING_HOME": str(tmp_path / "elsewhere")}, []
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, env=elsewhere, **loopback) as cluster:

        def kill_a_busy_worker(*_):
            busy = {worker.address for worker in list(cluster.scheduler.workers.values()) if worker.processing}
            for nanny in cluster.workers.values():
                if not killed and nanny.worker_address in busy:
                    killed.append(nanny.pid)
                    psutil.Process(nanny.pid).kill()

        os.environ["HIRELING_HOME"] = str(tmp_path / "home")  # Dask also sets its workers' variables here
        report = evaluate(
            suite,
            scheduler=cluster.scheduler_address,
            on_start=lambda runner, _: runner.listeners.append(kill_a_busy_worker),
        )
    assert killed
    assert (tmp_path / "elsewhere/journal.sqlite").exists()
    assert len(runs()) == 12
    with Journal.open() as journal:
        for run in runs():
            assert journal.state_at(run.run_id)["apples"] == (2 if run.status == "done" else 1)
            assert journal.options(run.run_id)["game"] == str(tmp_path / "orchard")
    assert findings(report) == findings(evaluate(suite, out=tmp_path / "local"))
