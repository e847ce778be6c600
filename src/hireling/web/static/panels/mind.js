// What the agents think and remember, and every call to a model.

import { h } from "../lib/dom.js";
import { clipped, clock, plain, spell } from "../lib/format.js";
import { badge, empty } from "../lib/parts.js";
import { shown } from "../run/general.js";
import { opener } from "./detail.js";

const CALLS_SHOWN = 30;
const REFRESH_MS = 1000;
let asked = { screen: null, events: 0, at: 0 };

export function mindPanel(screen) {
  const { workers, calls } = screen.board;
  const thoughts = [...workers.values()].flatMap((worker) => [worker.thought, worker.audit]).filter(Boolean);
  const memories = Object.entries(remembered(screen)).filter(([, memory]) => Object.keys(memory).length);
  return [
    thoughts.map(thought),
    h("h3", "Model calls"),
    calls.length
      ? h(
          "ul.steps",
          calls
            .slice(-CALLS_SHOWN)
            .reverse()
            .map((event) => call(screen, event)),
        )
      : empty("No model has been asked so far."),
    memories.length > 0 && h("h3", "Memory, as it last stood"),
    memories.map(([owner, memory]) => h("details.general", { key: owner }, h("summary", owner), shown(memory))),
  ];
}

function thought({ kind, worker, data }) {
  const { reason, options, ...rest } = data;
  if (options)
    rest.options = options.map(
      ({ action, benefit, risk }) => `${spell(action.tool, action.arguments)}: benefit ${benefit}, risk ${risk}`,
    );
  return h(
    ".general",
    h("h3", kind === "audit" ? "The auditor says" : `${worker} thinks`),
    h("blockquote", reason),
    Object.keys(rest).length > 0 && shown(rest),
  );
}

function call(screen, event) {
  const { purpose, seconds, error, tool_call, reply } = event.data;
  const about = h("span.dim", `${clock(event.time)} · ${seconds.toFixed(1)} s`);
  return h(
    "li",
    opener(screen, event, h("span", h("b", purpose), " ", event.worker), error && badge("error"), about),
    h("small.dim", clipped(plain(error ?? tool_call ?? reply), 160)),
  );
}

/** Memories are no events, so they are asked for while they are on show and the run has moved. */
function remembered(screen) {
  const now = { screen, events: screen.tape.events.length, at: performance.now() };
  if (asked.screen !== screen || (asked.events !== now.events && now.at - asked.at > REFRESH_MS)) {
    asked = now;
    screen.source.memory().then((memory) => Object.assign(screen, { memory }).touch(), console.warn);
  }
  return screen.memory;
}
