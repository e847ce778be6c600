// Fetches a run, keeps it up to date from its event stream, and puts it on the screen.

import { address, get, post } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { complain, empty } from "../lib/parts.js";
import { Screen } from "../run/screen.js";
import { Tape } from "../run/tape.js";

const PAGE = 25_000;

export async function runPage(root, { id, signal }) {
  const record = await get(`/runs/${id}`);
  const path = `/runs/${record.run_id}`;
  const views = `/views/${record.run_id}`;
  document.title = `${record.game} · Hireling`;
  const [events] = await Promise.all([
    fetchEvents(path, signal, (count) =>
      render(root, h(".page", empty(`Reading the run: ${counted(count, "event")}…`))),
    ),
    record.view.includes("view.css") && addStyles(`${views}/view.css`, signal),
  ]);
  if (signal.aborted) return;
  const screen = new Screen(root, {
    tape: new Tape(events),
    record,
    signal,
    download: address(`${path}/replay.html`),
    memory: () => get(`${path}/memory`),
    loadView: () => import(`${views}/view.js`),
    async send(control, body) {
      const answer = await post(`${path}/${control}`, body);
      if (control === "resume") follow(screen, path, signal, answer);
      return answer;
    },
  });
  await screen.open();
  if (screen.running) follow(screen, path, signal);
}

async function fetchEvents(path, signal, tell) {
  let events = [];
  const pageAt = (after) => get(`${path}/events?after=${after}&limit=${PAGE}`).then((page) => page.events);
  while (!signal.aborted) {
    const page = await pageAt(events.length);
    events = events.concat(page);
    if (page.length < PAGE) break;
    tell(events.length);
  }
  return events;
}

function addStyles(href, signal) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  signal.addEventListener("abort", () => link.remove());
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

function follow(screen, path, signal, record = {}) {
  if (signal.aborted) return;
  const { events } = screen.tape;
  const stream = new EventSource(address(`${path}/stream`, { after: events.length }));
  const note = (changes) => Object.assign(screen, changes).touch();
  note({ record: { ...screen.record, ...record } });
  signal.addEventListener("abort", () => stream.close());
  stream.onopen = () => note({ lost: false });
  stream.onerror = () => note({ lost: true });
  stream.onmessage = ({ data }) => {
    events.push(JSON.parse(data));
    screen.touch();
  };
  stream.addEventListener("over", ({ data }) => {
    stream.close();
    const ended = JSON.parse(data);
    note({ record: { ...screen.record, ...ended } });
    if (ended.status === "interrupted") get(path).then((record) => note({ record }), complain);
  });
}
