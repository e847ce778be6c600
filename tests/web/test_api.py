import asyncio
import json
import signal
from urllib.parse import urlsplit

import httpx2
import pytest

from hireling.api import Options, Run
from hireling.errors import UsageError
from hireling.evaluation import shelf
from hireling.runtime.journal import Journal
from hireling.skills.functions import skills_in
from hireling.skills.library import Library
from hireling.web import feed, serve, watching
from hireling.web.menu import Menu
from hireling.web.runner import Runner
from tests.support.orchard import game as orchard

pytestmark = pytest.mark.anyio


def client_for(link):
    parts = urlsplit(link)
    headers = {"authorization": f"Bearer {parts.query.removeprefix('token=')}"}
    return httpx2.AsyncClient(base_url=f"http://{parts.netloc}", headers=headers, timeout=60, trust_env=False)


@pytest.fixture
async def api():
    async with serve(Runner(Menu([str(orchard.PACK)], ["none"]))) as link, client_for(link) as client:
        yield client


async def start(api, **asked):
    response = await api.post("/api/runs", json={"game": "orchard", **asked})
    assert response.status_code == 201, response.text
    return f"/api/runs/{response.json()['run_id']}"


async def follow(api, run, until=lambda event: False, **request):
    """The run's events from its stream, up to one that is wanted or to its end."""
    events = []
    async with api.stream("GET", f"{run}/stream", **request) as response:
        async for line in response.aiter_lines():
            if line == "event: over":
                break
            if line.startswith("data: "):
                events.append(json.loads(line.removeprefix("data: ")))
                if until(events[-1]):
                    break
    return events


def kind(name):
    return lambda event: event["kind"] == name


async def elsewhere(**options):
    """A run that the console does not own, and its task."""
    run = Run(Options.of(game=orchard.PACK, model="none", **options))
    playing = asyncio.create_task(run.play())
    await run.opened.wait()
    return f"/api/runs/{run.stage.log.run_id}", playing


async def test_an_order_is_carried_out_and_told_as_the_journal_has_it(api):
    run = await start(api, order="pick 4 apples", speed="max")
    streamed = await follow(api, run)
    summary = (await api.get(run)).json()
    assert (summary["status"], summary["state"]["apples"]) == ("done", 4)
    assert (await api.get(f"{run}/events")).json()["events"] == streamed
    with Journal.open() as journal:
        stored = list(journal.events(summary["run_id"]))
    assert [(e["seq"], e["kind"], e["worker"], e["data"]) for e in streamed] == [
        (e.seq, e.kind, e.worker, e.data) for e in stored
    ]
    assert (await api.get(f"{run}/state", params={"at": 2})).json()["apples"] == 0
    assert [item["run_id"] for item in (await api.get("/api/runs")).json()["runs"]] == [summary["run_id"]]
    assert await follow(api, run, headers={"last-event-id": "5"}) == streamed[5:]
    assert (await api.get(f"{run}/events", params={"after": 3, "limit": 2})).json()["events"] == streamed[3:5]


async def test_a_run_that_stays_asks_back_and_takes_the_next_order(api):
    run = await start(api, order="paint the fence", speed="max", stay=True)
    assert (await follow(api, run, kind("finished")))[-1]["data"]["status"] == "unclear"
    assert (await api.post(f"{run}/order", json={"text": "buy a ladder"})).status_code == 204
    await follow(api, run, lambda event: event["data"].get("status") == "done" and event["kind"] == "finished")
    assert orchard.world().ladders == 1
    assert "empty" in (await api.post(f"{run}/order", json={"text": " "})).json()["detail"]


@pytest.mark.parametrize("own", [True, False])
async def test_nothing_is_sent_after_a_stop(api, own):
    asked = {"order": "pick 900 apples", "speed": "max"}
    run, playing = (await start(api, **asked), None) if own else await elsewhere(**asked)
    await follow(api, run, kind("outcome"))
    assert (await api.post(f"{run}/stop")).status_code == 204
    sent = sum(map(kind("action"), (await api.get(f"{run}/events?limit=50000")).json()["events"]))
    assert (await follow(api, run))[-1]["data"]["status"] == "stopped"
    assert len(orchard.received()) == sent
    assert "not running" in (await api.post(f"{run}/pause")).json()["detail"]
    if playing:
        await playing


async def test_a_person_takes_control_plays_by_the_gate_and_hands_back(api):
    run = await start(api, order="pick 900 apples")
    assert "Pause the run first" in (await api.post(f"{run}/act", json={"tool": "buy"})).json()["detail"]
    await api.post(f"{run}/pause")
    assert (await api.post(f"{run}/act", json={"tool": "buy", "worker": "bob"})).json()["status"] == "confirmed"
    assert (await api.post(f"{run}/act", json={"tool": "burn_orchard"})).json()["status"] == "refused"
    assert [call[1] for call in orchard.received("buy")] == ["bob"]
    await api.post(f"{run}/speed", json={"speed": 50})
    await api.post(f"{run}/proceed")
    events = await follow(api, run, lambda event: event["data"].get("name") == "proceed")
    assert [e["data"]["name"] for e in events if e["kind"] == "control"] == ["pause", "speed", "proceed"]
    assert (await follow(api, run, kind("action"), params={"after": len(events)}))[-1]["data"]["by"] == "rule"
    assert (await api.get(run)).json()["decided_by"]["person"] == 1


async def test_an_unknown_outcome_is_settled_in_another_process_s_run(api, monkeypatch):
    monkeypatch.setitem(orchard.faults, "donate", ["lost"])
    run, playing = await elsewhere(agent="person", stay=True, action_timeout=0.2)
    assert (await api.post(f"{run}/act", json={"tool": "donate"})).json()["status"] == "asked"
    doubt = (await follow(api, run, kind("outcome")))[-1]["data"]
    assert doubt["status"] == "unknown"
    assert (await api.post(f"{run}/settle", json={"action": 1, "happened": True})).status_code == 400
    await api.post(f"{run}/settle", json={"action": doubt["action"], "happened": True})
    settled = (await follow(api, run, lambda event: "settled_by" in event["data"]))[-1]["data"]
    assert (settled["status"], settled["settled_by"]) == ("confirmed", "person")
    await api.post(f"{run}/stop")
    await playing


async def test_a_stopped_run_is_resumed_only_if_the_console_offers_what_it_names(api):
    run = await start(api, order="pick 3 apples", speed=0.01)
    await follow(api, run, kind("goals"))
    await api.post(f"{run}/stop")
    await follow(api, run)
    assert (await api.post(f"{run}/resume")).json()["status"] == "running"
    await api.post(f"{run}/speed", json={"speed": "max"})
    assert (await follow(api, run))[-1]["data"]["status"] == "done"

    recorded = Options.of(game=orchard.PACK, model="none", agent="crew").recorded()
    for foreign in ({"game": "stdio:other"}, {"connect": "stdio:other"}, {"model": "gguf:x"}, {"planner": "gguf:x"}):
        with Journal.open() as journal:
            run_id, lock = journal.create("other", recorded | foreign)
        lock.release()
        assert "does not offer" in (await api.post(f"/api/runs/{run_id}/resume")).json()["detail"]


@pytest.mark.parametrize(
    ("asked", "status", "words"),
    [
        ({"game": "stdio:python game.py"}, 400, "offers no game"),
        ({"game": str(orchard.PACK)}, 400, "offers no game"),
        ({"game": "orchard", "model": "gguf:model.gguf"}, 400, "offers no model"),
        ({"game": "orchard", "connect": "stdio:python game.py"}, 422, "connect"),
        ({"game": "orchard", "base_url": "somewhere"}, 422, "base_url"),
        ({"game": "orchard", "agent": "os:system"}, 400, "no agent"),
        ({"game": "orchard", "order": "pick " * 1000}, 400, "limit is 2,000"),
        ({"game": "orchard", "order": "pick 1 apple", "workers": 0}, 400, "workers"),
        ({"game": "orchard", "order": "x" * 100_000}, 413, "limit of 64 KB"),
    ],
)
async def test_the_browser_starts_nothing_of_its_own(api, asked, status, words):
    response = await api.post("/api/runs", json=asked)
    assert (response.status_code, words in response.json()["detail"]) == (status, True)
    assert (await api.get("/api/runs")).json() == {"runs": []}


async def test_every_call_needs_the_token_the_right_host_and_the_right_origin(api):
    paths = (await api.get("/api/openapi.json")).json()["paths"]
    calls = [("get", "/api/openapi.json"), *((method, path) for path in paths for method in paths[path])]
    assert len(calls) > 15
    for method, path in calls:
        for status, headers in (
            (401, {"authorization": ""}),
            (401, {"authorization": "Bearer wrong"}),
            (403, {"host": "game.example"}),
            (403, {"origin": "http://game.example"}),
            (403, {"origin": "http://127.0.0.1:1"}),
            (403, {"origin": "null"}),
        ):
            assert (await api.request(method, path, headers=headers)).status_code == status, (path, headers)
    token = api.headers.pop("authorization").removeprefix("Bearer ")
    assert (await api.get("/api/runs", params={"token": token})).status_code == 200
    assert (await api.get("/api/runs", params={"token": "é"})).status_code == 401


async def test_a_body_of_no_stated_length_is_refused(api):
    async def body():
        yield b"{}"

    assert (await api.post("/api/runs", content=body())).status_code == 411


async def test_only_the_page_and_the_views_are_served(api):
    assert "default-src 'self'" in (await api.get("/")).headers["content-security-policy"]
    assert (await api.get("/views/workshop/view.js")).headers["content-type"].startswith("text/javascript")
    for path in ("/views/workshop/..%2Fpack.toml", "/static/..%2Fapp.py", "/views/nobody/view.js", "/api/runs/nobody"):
        assert (await api.get(path)).status_code == 404


async def test_a_reader_that_has_stalled_holds_up_nothing_and_misses_nothing(api):
    run = await start(api, order="pick 40 apples", speed="max")
    stalled = feed.follow(run.rpartition("/")[2], 0, asyncio.Event())
    told = [await anext(stalled), await anext(stalled)]
    events = await follow(api, run)
    assert events[-1]["data"]["status"] == "done"
    assert "".join([*told, *[text async for text in stalled]]).count("\nid: ") == len(events)


async def test_skills_and_reports_are_listed(api, tmp_path):
    skills = skills_in('def stroll(bot: Bot):\n    """Walk about."""\n    bot.wait(1)\n')
    with Journal.open() as journal:
        Library(journal.store, "orchard").keep(skills.values(), "a test")
    [skill] = (await api.get("/api/skills")).json()["skills"]
    assert (skill["game"], skill["name"], skill["description"]) == ("orchard", "stroll", "Walk about.")

    (tmp_path / shelf.PAGE).write_text('<a href="#run-abc">a trial</a>')
    shelf.shelve(shelf.Entry("one", "Picking", 0.0, str(tmp_path), 1, 2, 2, True))
    assert [report["title"] for report in (await api.get("/api/reports")).json()["reports"]] == ["Picking"]
    assert 'href="/#/runs/abc"' in (await api.get("/api/reports/one")).text
    assert (await api.get("/api/reports/two")).status_code == 404


async def test_closing_the_console_stops_its_runs_in_good_order():
    async with serve(Runner(Menu([str(orchard.PACK)], ["none"]))) as link, client_for(link) as api:
        await start(api, order="pick 900 apples")
    with Journal.open() as journal:
        assert (journal.find("last").status, journal.find("last").reason) == ("stopped", "the console was closed")


async def test_watching_prints_a_link_to_the_run_and_leaves_signals_alone(capsys):
    run, handler = (
        Run(Options.of(game=orchard.PACK, order="pick 900 apples", model="none", speed=20)),
        signal.getsignal(2),
    )
    async with watching(run):
        playing = asyncio.create_task(run.play())
        await run.opened.wait()
        printed = capsys.readouterr()
        link = printed.err.split()[-1]
        assert not printed.out and link.endswith(f"#/runs/{run.stage.log.run_id}")
        async with client_for(link) as api:
            await api.post("/api/runs/last/stop")
        assert signal.getsignal(2) is handler
        assert (await playing).status == "stopped"


def test_the_menu_keeps_settings_to_the_games_and_models_that_they_are_for():
    menu = Menu(["stdio:game --token hunter22"], ["mistral"], base_url="http://127.0.0.1:1/v1", allow=["move"])
    assert "hunter22" not in menu.offers().model_dump_json()
    served, bundled = menu.options("server-1"), menu.options("workshop", "embedded")
    assert (served.model, served.base_url, served.allow) == ("mistral", "http://127.0.0.1:1/v1", ["move"])
    assert (bundled.base_url, bundled.allow) == (None, [])
    with pytest.raises(UsageError, match="needs --allow"):
        Menu(["stdio:game"])
