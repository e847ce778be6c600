"""The console in real Chromium, against `hireling serve` in a process of its own."""

import json
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hireling
from hireling.cli import main
from hireling.games.gengo.tables import dictionary
from hireling.models import ScriptedModel
from hireling.runtime.journal import Journal
from tests.support.browser import chromium, console
from tests.support.orchard import game as orchard

pytestmark = [pytest.mark.outside, pytest.mark.timeout(600)]

PATIENCE = 120_000
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One journal and one console serve all of these tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIRELING_HOME", str(folder := tmp_path_factory.mktemp("home")))
        yield folder


@pytest.fixture(scope="module")
def link(home):
    with console("--model", "none", "--game", orchard.PACK) as link:
        yield link


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: re.match(r"http://127.0.0.1:|data:|file:", asked.url) or faults.append(asked))
        yield page
        assert page.locator(".toast").all_inner_texts() == []
    assert faults == []


def play(*arguments, **options):
    """In a thread, since Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(hireling.play, *arguments, **{"model": "none", **options}).result()


def start(page, link, game, order):
    page.goto(link)
    page.get_by_role("radio", name=game).check()
    page.get_by_label("Order", exact=True).fill(order)
    page.keyboard.press("Enter")
    expect(page.locator(".talk")).to_contain_text(order)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def events_of(page, *kinds):
    with Journal.open() as journal:
        return list(journal.events(page.url.rpartition("/")[2], kinds))


def stop(page):
    press(page, "Stop")
    expect(page.locator(".bar .status")).to_have_text("stopped")


def test_three_stone_axes_are_ordered_and_counted(page, link):
    start(page, link, "workshop", "Craft 3 stone axes")
    expect(page.locator(".quest.met")).to_contain_text("3 of 3")
    expect(page.locator("[data-item=stone_axe] b")).to_have_text("3")
    page.get_by_label("New order").fill("build a castle")
    page.keyboard.press("Enter")
    expect(page.locator(".line.crew").last).to_contain_text("castle")
    page.get_by_label("New order").fill("石の斧を1つ作って")
    page.keyboard.press("Enter")
    expect(page.locator("[data-item=stone_axe] b")).to_have_text("4")
    stop(page)


def test_no_action_follows_a_stop(page, link):
    start(page, link, "workshop", "Craft 50 stone axes")
    expect(page.locator(".tally")).to_contain_text("by rule")
    with page.expect_response("**/stop"):
        press(page, "Stop")
    answered = time.time()
    expect(page.locator(".bar .status")).to_have_text("stopped")
    actions = events_of(page, "action")
    assert actions and max(action.wall for action in actions) < answered
    expect(page.locator(".tally")).to_contain_text(f"{len(actions)} by rule")


def test_gengo_is_cleared_by_hand(page, link):
    def guess(kanji, reading):
        page.get_by_label("The era's two kanji").fill(kanji)
        page.get_by_label("Its reading").fill(reading)
        page.keyboard.press("Enter")

    page.goto(link)
    page.get_by_role("radio", name="gengo").check()
    page.get_by_label("Scenario").select_option("reiwa")
    page.get_by_label("Seed").fill("1")
    press(page, "Play it yourself")
    for day in range(1, 5):
        expect(page.locator(".gengo header")).to_contain_text(f"Day {day}")
        reading, strokes = re.search(r"read (\S+) with (\d+)", page.get_by_text("A kanji read").inner_text()).groups()
        for used, kanji in enumerate(answers_to(reading, int(strokes)), 1):
            page.get_by_label("A kanji for the challenge").fill(kanji)
            page.keyboard.press("Enter")
            expect(page.get_by_text("A kanji read")).to_contain_text(f"Answers left: {3 - used}")
        press(page, "寝る End the day")
    for name in ("Buy hint take", "Buy hint matsu", "Buy senbei", "Eat senbei"):
        press(page, name)
    expect(page.locator(".hints")).to_contain_text("ら行")
    guess("永和", "えいわ")
    expect(page.locator(".wall .lamps")).to_have_attribute("aria-label", "4 of 5 lamps lit")
    expect(page.get_by_label("Compass: spinning")).to_have_count(2)
    guess("令和", "れいわ")
    expect(page.locator(".frame")).to_contain_text("令和")
    expect(page.locator(".bar .status")).to_have_text("done")
    assert {event.data["by"] for event in events_of(page, "action")} == {"person"}


def answers_to(reading, strokes):
    return [kanji for kanji, entry in dictionary().items() if reading in entry.readings and entry.strokes >= strokes][
        :3
    ]


def test_a_reload_in_mid_run_loses_nothing(page, link):
    start(page, link, "workshop", "Craft 50 stone axes")
    expect(page.locator(".tally")).to_contain_text("by rule")
    page.reload()
    expect(page.locator(".talk")).to_contain_text("Craft 50 stone axes")
    expect(page.locator(".quest")).to_contain_text(re.compile(r"[1-9]\d* of 50"))
    stop(page)
    expect(page.get_by_label("Timeline")).to_have_attribute("max", str(len(events_of(page))))
    expect(page.locator(".tally")).to_contain_text(f"{len(events_of(page, 'action'))} by rule")


def test_a_game_without_a_view_is_played_through_forms_by_keyboard(page, link):
    start(page, link, "orchard", "pick 1000 apples")
    page.keyboard.press("p")
    expect(page.locator(".bar .status")).to_have_text("paused")
    page.get_by_role("tab", name="Plan").focus()
    page.keyboard.press("ArrowLeft")
    page.get_by_label("Tool").select_option("pick")
    page.get_by_label("count").fill("7000")
    page.keyboard.press("Enter")
    expect(page.locator(".quest.met")).to_be_visible()
    expect(page.locator(".stage .tile", has_text="apples")).to_contain_text(re.compile(r"[78],\d\d\d"))
    move = events_of(page, "action")[-1].data
    assert (move["by"], move["arguments"]) == ("person", {"count": 7000})
    stop(page)


def test_a_run_from_the_terminal_shows_live_and_obeys(page, link):
    command = [sys.executable, "-m", "hireling", "play", orchard.PACK, "pick 777 apples", "--json", "--speed", "2"]
    with subprocess.Popen([*command, "--model", "none"], stdout=subprocess.PIPE) as process:
        try:
            page.goto(f"{link}#/runs")
            page.get_by_role("link", name="pick 777 apples").click()
            expect(page.locator(".quest")).to_contain_text(re.compile(r"[1-9]\d+ of 777"))
            stop(page)
            assert json.loads(process.stdout.read())["status"] == "stopped"
        finally:
            process.terminate()


def test_an_unknown_outcome_is_settled_in_the_page(page, link, monkeypatch):
    monkeypatch.setitem(orchard.faults, "donate", ["lost"])
    model = ScriptedModel([{"reason": "kind", "action": {"tool": "donate", "arguments": {}}}])
    result = play(orchard.PACK, "pick 1 apple", agent="single", model=model, action_timeout=0.2)
    page.goto(f"{link}#/runs/{result.run_id}")
    expect(page.locator(".doubt")).to_contain_text("donate()")
    press(page, "It happened")
    expect(page.locator(".doubt")).to_contain_text("hears your word")
    with Journal.open() as journal:
        [(kind, data)] = journal.store.query("SELECT kind, data FROM requests WHERE run = ?", [result.run_id])
    assert (kind, json.loads(data)["happened"]) == ("settle", True)


@pytest.fixture
def marked_up(home, tmp_path, monkeypatch):
    """A run in which the game, the model and the order all speak in markup, and whose pack is gone."""
    begin = orchard.World.__init__

    def with_markup(world, *arguments):
        begin(world, *arguments)
        vars(world).update({"sign": MARKUP, MARKUP: {"__proto__": {"ran": 1}}})

    monkeypatch.setattr(orchard.World, "__init__", with_markup)
    lines = [{"reason": MARKUP, "action": {"tool": "say", "arguments": {"text": MARKUP}}}]
    lines += [{"reason": "ripe", "action": {"tool": "pick", "arguments": {}}}] * 2
    pack = shutil.copytree(orchard.PACK, tmp_path / "pack")
    result = play(
        pack,
        f"</title>{MARKUP}",
        until="apples >= 2",
        goals=["gather fruit=apple count=2"],
        agent="single",
        model=ScriptedModel(lines),
    )
    shutil.rmtree(pack)
    assert result.status == "done"
    return result.run_id


@pytest.mark.parametrize("saved", [False, True])
def test_a_run_is_replayed_down_to_its_prompts_and_markup_stays_text(page, link, marked_up, tmp_path, saved):
    page.goto(f"{link}#/runs/{marked_up}")
    if saved:
        with page.expect_download() as download:
            page.get_by_role("link", name="Save replay").click()
        download.value.save_as(tmp_path / "run.html")
        page.context.set_offline(True)
        page.goto((tmp_path / "run.html").as_uri())
    apples = page.locator(".stage .tile", has_text="apples").locator("b")
    expect(apples).to_have_text("2")
    for place in (".stage", ".talk"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    page.get_by_label("Timeline").press("Home")
    expect(apples).to_have_text("0")
    page.keyboard.press("k")
    expect(apples).to_have_text("2")

    page.get_by_role("tab", name="Journal").click()
    page.get_by_label("Kind of event").select_option("model")
    expect(page.locator(".events li")).to_have_count(3)
    page.locator(".events button").first.click()
    page.get_by_text("system", exact=True).click()
    expect(page.locator(".message.system pre")).not_to_be_empty()  # which the journal holds only in the first call
    expect(page.locator(".message.reply")).to_contain_text("ripe")
    page.keyboard.press("Escape")
    page.get_by_label("Kind of event").select_option("moves")
    page.locator(".events button", has_text="say").click()
    expect(page.locator(".facts")).to_contain_text(re.compile(f"{re.escape(MARKUP)}.*passed.*confirmed"))
    assert page.evaluate("[window.ran, {}.ran, document.querySelector('img[src=x]')]") == [None, None, None]


@pytest.mark.parametrize(("game", "part"), [("workshop", "[data-item]"), ("realm", ".skills"), ("crafter", ".won")])
def test_each_view_draws_any_moment_of_a_saved_run_as_the_journal_has_it(page, tmp_path, game, part):
    result = play(game, max_game_time=25, seed=1)
    assert main(["replay", result.run_id, "--html", str(tmp_path / "run.html")]) == 0
    page.goto((tmp_path / "run.html").as_uri())
    expect(page.locator(f".stage .{game} {part}").first).to_be_visible()
    picture = "document.querySelector('.stage canvas').toDataURL()"
    page.wait_for_function(f"() => {picture}.length > 20000")
    last = page.evaluate(picture)
    page.get_by_label("Timeline").press("Home")
    page.wait_for_function(f"(last) => {picture} !== last", arg=last)

    with Journal.open() as journal:
        count = journal.latest(result.run_id)[0].seq
        moments = [count // 2, count, 3, count // 3, count // 3 + 1]
        states = [journal.state_at(result.run_id, seq) for seq in moments]
        events = [
            {"seq": e.seq, "kind": e.kind, "worker": e.worker, "data": e.data} for e in journal.events(result.run_id)
        ]
    seek = """async ([events, moments]) => {
        const tape = new (await import("hireling/static/run/tape.js")).Tape(JSON.parse(events));
        return moments.map((count) => (tape.seek(count), JSON.stringify(tape.state)));
    }"""
    assert list(map(json.loads, page.evaluate(seek, [json.dumps(events), moments]))) == states


def test_the_other_pages_open_and_a_page_without_the_token_says_so(page, link):
    page.goto(link.partition("?")[0])
    expect(page.get_by_role("alert")).to_contain_text("no valid token")
    page.goto(link)
    assert "token" not in page.url
    for name, words in (("Skills", "No skill"), ("Reports", "no reports"), ("API", "/api/runs/{run}/stream")):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("main")).to_contain_text(words)


def test_the_manual_s_view_works_and_a_broken_one_gives_way_to_the_general_view(page, link, tmp_path):
    pack = shutil.copytree(orchard.PACK, tmp_path / "pack")
    manual = (Path(__file__).parents[2] / "docs" / "console.md").read_text()
    (pack / "view").mkdir()
    (pack / "view" / "view.js").write_text(re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1])
    page.goto(f"{link}#/runs/{play(pack, 'pick 2 apples').run_id}")
    expect(page.locator(".stage h2")).to_have_text("2 apples")
    (pack / "view" / "view.js").write_text("export default () => { throw new Error('no paint') }")
    page.reload()
    page.locator(".toast", has_text="no paint").evaluate("(toast) => toast.remove()")
    expect(page.locator(".stage .tile", has_text="apples")).to_be_visible()


def test_crafter_is_played_with_the_keys(page, link):
    page.goto(link)
    page.get_by_role("radio", name="crafter").check()
    press(page, "Play it yourself")
    for step, key in enumerate(["ArrowLeft", "Space"]):
        expect(page.locator(".sheet")).to_contain_text(f"Step {step}")
        page.get_by_label("What the player sees").press(key)
    expect(page.locator(".sheet")).to_contain_text("Step 2")
    assert [event.data["arguments"]["action"] for event in events_of(page, "action")] == ["move_left", "do"]
    stop(page)
