// The run's events up to the moment on show, the newest first.

import { h } from "../lib/dom.js";
import { clipped, clock, plain, spell } from "../lib/format.js";
import { badge, decider, empty, select } from "../lib/parts.js";
import { opener } from "./detail.js";

const SHOWN = 60;
const QUIET = new Set(["state", "change", "outcome"]);
const failed = ({ error, status }) => Boolean(error) || ["rejected", "unknown", "failed", "escalated"].includes(status);
const FILTERS = {
  "": ["Everything", ({ kind }) => !QUIET.has(kind)],
  moves: ["Actions", ({ kind }) => ["action", "lookup", "refusal"].includes(kind)],
  model: ["Model calls", ({ kind }) => kind === "model"],
  plans: ["Plans and steps", ({ kind }) => ["plan", "command", "response", "choice"].includes(kind)],
  trouble: ["Trouble", ({ kind, data }) => kind === "refusal" || failed(data)],
};
let found = {};

export function journalPanel(screen) {
  const { kinds } = screen.chosen;
  const choose = (key) => (event) => screen.choose({ [key]: event.target.value });
  const events = matching(screen);
  const filters = Object.entries(FILTERS).map(([key, [label]]) => [key, label]);
  return [
    h(
      ".filters",
      select({ "aria-label": "Kind of event", value: kinds, onchange: choose("kinds") }, filters),
      h("input", {
        type: "search",
        placeholder: "Search",
        "aria-label": "Search",
        value: screen.chosen.search,
        oninput: choose("search"),
      }),
    ),
    events.length
      ? h(
          "ul.events",
          events.map((event) => row(screen, event)),
        )
      : empty("Nothing of the kind so far."),
    events.length === SHOWN && h("p.dim", "Move back on the timeline for earlier events."),
  ];
}

/** While a run moves on, only its new events are looked through. */
function matching({ tape, chosen: { kinds, search } }) {
  const same = found.tape === tape && found.kinds === kinds && found.search === search && found.count <= tape.count;
  const [floor, wanted, fresh] = [same ? found.count : 0, search.toLowerCase(), []];
  for (let index = tape.count - 1; index >= floor && fresh.length < SHOWN; index--) {
    const event = tape.events[index];
    const says = () => `${event.worker} ${event.kind} ${gist(event)}`.toLowerCase().includes(wanted);
    if (FILTERS[kinds][1](event) && says()) fresh.push(event);
  }
  found = { tape, kinds, search, count: tape.count, events: [...fresh, ...(same ? found.events : [])].slice(0, SHOWN) };
  return found.events;
}

function row(screen, event) {
  const { kind, data, worker } = event;
  const status = screen.board.outcomeOf(event)?.status;
  return h(
    "li",
    opener(
      screen,
      event,
      h("time.dim", clock(event.time)),
      h("span", h("b", worker ? `${worker} ` : ""), h("span.dim", `${kind} `), clipped(gist(event), 200)),
      kind === "refusal" ? badge("refused") : status && status !== "confirmed" && badge(status),
      data.by && decider(data.by),
    ),
  );
}

function gist({ kind, data }) {
  if (data.tool || kind === "skill") return spell(data.tool ?? data.name, data.arguments);
  if (kind === "model") return `${data.purpose}: ${plain(data.error ?? data.tool_call ?? data.reply)}`;
  if (data.goals) return data.goals.map((goal) => `${goal.title} ${goal.progress ?? ""}`).join("; ");
  return plain(
    data.title ?? data.text ?? data.reason ?? data.message ?? data.choice ?? data.name ?? data.game ?? data.why ?? "",
  );
}
