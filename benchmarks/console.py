"""How quickly the console answers, in real Chromium: python -m benchmarks.console [PART ...]"""

import argparse
import os
import socket
import statistics
import tempfile
import time
from urllib.parse import urlsplit

import httpx2

from hireling.runtime.journal import Journal
from tests.support.browser import chromium, console

KNOWN_WORDS = ["make 2 planks", "I need a torch", "get me 4 coal", "build a furnace", "石の斧を2つ作って"] * 4
STRANGE_WORDS = ["generate 2 planks", "synthesize a torch", "excavate 4 coal", "handcraft a plank", "knap a stone axe"]
LONG_RUN = 100_000
WINDOW = {"width": 1440, "height": 900}

# Notes how old each event is when it arrives, and when the frame that shows it has been made.
STOPWATCH = """
window.ages = { arrived: [], shown: [] };
window.EventSource = class extends EventSource {
  constructor(address) {
    super(address);
    const opened = Date.now();
    this.addEventListener("message", ({ data }) => {
      const born = JSON.parse(data).wall * 1000;
      if (born < opened) return;
      ages.arrived.push(Date.now() - born);
      requestAnimationFrame(() => ages.shown.push(Date.now() - born));
    });
  }
};
"""
FRAMES = """async (seconds) => {
  const times = [];
  while (!(times.at(-1) - times[0] > seconds * 1000)) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, at) => time - times[at]);
}"""


class Console:
    def __init__(self, link):
        self.link, self.address = link, urlsplit(link)
        self._http = httpx2.Client(base_url=f"http://{self.address.netloc}/api", params=self.address.query, timeout=600)

    def post(self, path, **body):
        return self._http.post(path, json=body).raise_for_status()

    def start(self, **asked):
        return self.post("/runs", **{"game": "workshop", "model": "none", **asked}).json()["run_id"]

    def wait(self, run, kinds, after=0):
        with Journal.open() as journal:
            while not (event := next(journal.events(run, kinds, after), None)):
                time.sleep(0.02)
        return event

    def open(self, page, run):
        page.goto(f"{self.link}#/runs/{run}")
        page.wait_for_selector("[data-item]", timeout=120_000)


def spread(values, unit="ms"):
    median, high = statistics.median(values), statistics.quantiles(values, n=20, method="inclusive")[-1]
    return f"median {median:.1f} {unit}, p95 {high:.1f} {unit}, most {max(values):.1f} {unit} (n={len(values)})"


def give_orders(site, orders, model):
    """Each order goes to an idle crew. Yields its delay in ms, or None if it was asked back, and its model calls."""
    run = site.start(stay=True, model=model, speed="max")
    with Journal.open() as journal:
        for order in orders:
            before, sent = journal.latest(run)[0].seq, time.time()
            site.post(f"/runs/{run}/order", text=order)
            first = site.wait(run, ["action", "finished"], before)
            site.wait(run, ["finished"], before)
            calls = len(list(journal.events(run, ["model"], before)))
            yield order, 1000 * (first.wall - sent) if first.kind == "action" else None, calls
    site.post(f"/runs/{run}/stop")


def orders(site):
    sent = time.time()
    first = site.wait(run := site.start(order="Craft 3 stone axes", speed="max"), ["action"])
    print(f"The console's first run, from the request to its first action: {1000 * (first.wall - sent):.0f} ms")
    site.wait(run, ["end"])
    results = list(give_orders(site, KNOWN_WORDS, "embedded"))
    calls = sum(calls for *_, calls in results)
    print(f"Order to first action: {spread([delay for _, delay, _ in results])}; {calls} model calls in all")


def model(site):
    print("Orders with a verb that only the embedded model can place; the first call loads it:")
    for order, delay, calls in give_orders(site, STRANGE_WORDS, "embedded"):
        print(f"  {order}: {'asked back' if delay is None else f'{delay:.0f} ms'}, {calls} model calls")


def watching(site):
    with chromium() as browser:
        for workers in (4, 16):
            page = browser.new_page(viewport=WINDOW)
            page.add_init_script(STOPWATCH)
            site.open(page, run := site.start(order="Craft 200 stone axes", workers=workers))
            meter = page.context.new_cdp_session(page)
            meter.send("Performance.enable", {"timeDomain": "threadTicks"})
            gaps = page.evaluate(FRAMES, 15)
            used = {metric["name"]: metric["value"] for metric in meter.send("Performance.getMetrics")["metrics"]}
            ages = page.evaluate("ages")
            site.post(f"/runs/{run}/stop")
            print(f"{workers} helpers at the usual speed, drawn without a GPU:")
            print(f"  an event arrives: {spread(ages['arrived'])}\n  and is drawn: {spread(ages['shown'])}")
            print(f"  {1000 / statistics.mean(gaps):.0f} frames a second; between frames: {spread(gaps)}")
            print(f"  CPU of the page's thread: {1000 * used['TaskDuration'] / len(gaps):.1f} ms a frame")
            page.close()


def long_run(site):
    """A real run's events, repeated: playing so many would take minutes."""
    count = site.wait(run := site.start(order="Craft 20 stone axes", speed="max"), ["end"]).seq
    copy = """
        INSERT INTO events
        SELECT run, seq + :by, time, wall, kind, worker, json_replace(data, '$.action', data ->> 'action' + :by)
        FROM events WHERE run = :run AND seq <= :count
    """
    with Journal.open() as journal, journal.store.transaction() as db:
        db.executemany(copy, [{"by": by, "run": run, "count": count} for by in range(count, LONG_RUN, count)])
    with chromium() as browser:
        seconds = []
        for _ in range(5):
            page = browser.new_page(viewport=WINDOW)
            page.goto(f"{site.link}#/api")
            began = time.perf_counter()
            page.evaluate("(run) => (location.hash = `#/runs/${run}`)", run)
            page.wait_for_selector("[data-item]", timeout=120_000)
            seconds.append(time.perf_counter() - began)
            shown = page.get_by_label("Timeline").get_attribute("max")
            page.close()
    print(f"Opening a run of {int(shown):,} events: {spread(seconds, 's')}")


def stalled(site):
    def play(readers):
        run, sockets = site.start(stay=True, speed="max"), [socket.socket() for _ in range(readers)]
        for reader in sockets:
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            reader.connect((site.address.hostname, site.address.port))
            request = f"GET /api/runs/{run}/stream?{site.address.query} HTTP/1.1\r\nHost: {site.address.netloc}\r\n\r\n"
            reader.sendall(request.encode())
        site.post(f"/runs/{run}/order", text="Craft 40 stone axes")
        seconds = site.wait(run, ["finished"]).wall - site.wait(run, ["order"]).wall
        site.post(f"/runs/{run}/stop")
        for reader in sockets:
            reader.close()
        return seconds

    alone, read = zip(*[(play(0), play(1)) for _ in range(5)], strict=True)
    print(f"40 stone axes at full speed, unwatched: {spread(alone, 's')}")
    print(f"  with a reader of its stream that never reads: {spread(read, 's')}")


PARTS = {part.__name__: part for part in (orders, watching, long_run, stalled, model)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all but model)")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HIRELING_HOME"] = home
        with console() as link:
            for name in parser.parse_args().parts or [name for name in PARTS if name != "model"]:
                PARTS[name](Console(link))


if __name__ == "__main__":
    main()
