// The scrubber under the game, and the running count of actions, tokens and cost.

import { h } from "../lib/dom.js";
import { clock, counted, number } from "../lib/format.js";
import { button, select } from "../lib/parts.js";
import { speedChoices } from "./bar.js";

const MARKS = new Map([
  ["order", "by-person"],
  ["model", "by-model"],
  ["refusal", "bad"],
  ["finished", "good"],
]);
const SLOTS = 200;
const marked = new WeakMap();

export function timeline(screen) {
  const { playhead, tape, running } = screen;
  const then = (change) => (event) => {
    change(event.target.value);
    screen.touch();
  };
  const moving = playhead.mode === "playing" || (playhead.mode === "live" && running);
  const control = (name, label, key, change) =>
    button(name, null, then(change), { class: "quiet", "aria-label": label, title: `${label} (${key})` });
  const scrubber = h("input", {
    type: "range",
    max: tape.events.length,
    value: String(tape.count),
    style: `--share:${(100 * tape.count) / (tape.events.length || 1)}%`,
    "aria-label": "Timeline",
    "aria-valuetext": `${clock(playhead.time)}, event ${tape.count} of ${tape.events.length}`,
    oninput: then((value) => playhead.jump(Number(value))),
  });
  const rate = { "aria-label": "Replay speed", value: String(playhead.rate) };
  return h(
    ".timeline",
    control("back", "Previous event", "J", () => playhead.step(-1)),
    control(moving ? "pause" : "play", moving ? "Hold the picture" : "Replay", "K", () => playhead.toggle(running)),
    control("forward", "Next event", "L", () => playhead.step(1)),
    h("time", clock(playhead.time)),
    h(".track", h(".marks", { "aria-hidden": "true" }, marks(tape)), scrubber),
    (playhead.mode !== "live" || !running) &&
      select({ ...rate, onchange: then((value) => (playhead.rate = Number(value))) }, speedChoices(playhead.rate)),
    running &&
      button(
        null,
        "Live",
        then(() => playhead.jump(Infinity)),
        {
          class: "live",
          "aria-pressed": String(playhead.mode === "live"),
        },
      ),
  );
}

function marks(tape) {
  const { events } = tape;
  if (!marked.has(tape)) marked.set(tape, { read: 0, found: [] });
  const known = marked.get(tape);
  for (; known.read < events.length; known.read++) {
    if (MARKS.has(events[known.read].kind)) known.found.push(events[known.read]);
  }
  const slots = new Map(known.found.map(({ seq, kind }) => [Math.round((seq / events.length) * SLOTS), kind]));
  return [...slots].map(([slot, kind]) => h("i", { class: MARKS.get(kind), style: `left:${(100 * slot) / SLOTS}%` }));
}

export function tally({ board }) {
  const { usage, calls, head } = board;
  const item = (value, words, limit) =>
    h("li", h("b", value), ` ${words}`, limit && h("span.dim", ` (limit ${limit})`));
  const deciders = ["rule", "model", "person"].filter((by) => usage[by]);
  return h(
    "ul.tally",
    { "aria-label": "Use so far" },
    h(
      "li",
      h("b", counted(usage.rule + usage.model + usage.person, "action")),
      head.limits.turns && h("span.dim", ` (limit ${head.limits.turns})`),
      deciders.map((by) => h("span.badge", { class: `by-${by}` }, `${number(usage[by])} by ${by}`)),
    ),
    usage.refused > 0 && item(number(usage.refused), "refused"),
    item(number(calls.length), calls.length === 1 ? "model call" : "model calls", head.model && head.limits.calls),
    calls.length > 0 && item(number(usage.tokens), "tokens"),
    usage.cost != null && item(`$${usage.cost.toFixed(4)}`, "spent", head.limits.cost && `$${head.limits.cost}`),
  );
}
