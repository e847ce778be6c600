// Fetches a run, keeps it up to date from its event stream, and puts it on the screen.

import { address, get, post } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { complain, empty } from "../lib/parts.js";
import { Screen } from "../run/screen.js";
import { Tape } from "../run/tape.js";

const PAGE = 20_000;

export async function runPage(root, { id, signal }) {
  const record = await get(`/runs/${id}`);
  const path = `/runs/${record.run_id}`;
  const views = `/views/${record.run_id}`;
  document.title = `${record.game} · Hireling`;
  render(root, h(".page", empty(`Reading ${counted(record.event_count, "event")}…`)));
  const [events, view] = await Promise.all([
    fetchEvents(path, record.event_count),
    record.view.includes("view.js") && import(`${views}/view.js`).catch(complain),
    record.view.includes("view.css") && addStyles(`${views}/view.css`, signal),
  ]);
  if (signal.aborted) return;
  const screen = new Screen(root, {
    tape: new Tape(events),
    record,
    signal,
    download: address(`${path}/replay.html`),
    memory: () => get(`${path}/memory`),
    view,
    async send(control, body) {
      const answer = await post(`${path}/${control}`, body);
      if (control === "resume") follow(screen, path, signal, answer);
      return answer;
    },
  });
  screen.open();
  if (screen.running) follow(screen, path, signal);
}

/** All pages are asked for at once, so that one is parsed while the next is read. */
async function fetchEvents(path, count) {
  const pages = Array.from({ length: Math.ceil(count / PAGE) }, (_, page) =>
    get(`${path}/events?after=${page * PAGE}&limit=${PAGE}`),
  );
  return (await Promise.all(pages)).flatMap((page) => page.events);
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
