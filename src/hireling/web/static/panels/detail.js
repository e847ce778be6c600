// One event in full: a model's prompt and reply, or an action with the gate's verdict and its outcome.

import { h } from "../lib/dom.js";
import { WHO, clock, number, plain, spell } from "../lib/format.js";
import { badge, button, json } from "../lib/parts.js";

const sketches = new WeakMap();

/** A button that opens an event. */
export const opener = (screen, event, ...label) =>
  h("button.opener", { type: "button", onclick: () => screen.choose({ event }) }, label);

export function detail(screen) {
  const { event } = screen.chosen;
  const close = ({ target }) => target.closest("dialog").close();
  const goThere = (click) => {
    screen.playhead.jump(event.seq);
    close(click);
  };
  return h(
    "dialog.detail",
    { "aria-label": "Event", onclose: () => screen.choose({ event: null }), closedby: "any" },
    event && [
      h(
        "header.spread",
        h(
          "h2",
          event.kind === "model" ? "Model call" : event.kind,
          h("small.dim", ` ${event.worker ?? ""} at ${clock(event.time)}, event ${event.seq}`),
        ),
        h(".controls", button(null, "Go to this moment", goThere), button(null, "Close", close, { autofocus: true })),
      ),
      h(".body", { key: event.seq, tabindex: 0 }, body(event, screen.tape.events)),
    ],
  );
}

function body(event, events) {
  if (event.kind === "model") {
    if (!sketches.has(event)) sketches.set(event, exchange(event, events));
    return sketches.get(event);
  }
  if (event.kind === "outcome") return move(events[event.data.action - 1], events);
  return ["action", "lookup", "refusal"].includes(event.kind) ? move(event, events) : json(event.data);
}

function exchange({ seq, data }, events) {
  // The journal writes a message out once, and names it by its id after that.
  const earlier = events.slice(0, seq).flatMap((event) => (event.kind === "model" ? event.data.messages : []));
  const known = new Map(earlier.map((message) => [message.id, message]));
  const message = (role, { text, tool_call, images }) =>
    h(
      "details.message",
      { class: role, open: role !== "system" },
      h("summary", role, images && ` (with ${images} pictures)`),
      h("pre", text, tool_call && spell(tool_call.name, tool_call.arguments)),
    );
  const tokens = data.error ? "" : `, ${number(data.input_tokens)} tokens in and ${number(data.output_tokens)} out`;
  return [
    h("p", h("b", data.model), ` on ${data.purpose}: ${data.seconds.toFixed(2)} s${tokens}.`),
    data.messages.map((entry) => known.get(entry) ?? entry).map((entry) => message(entry.role, entry)),
    message(data.error ? "error" : "reply", { text: data.error ?? data.reply, tool_call: data.tool_call }),
  ];
}

function move({ seq, kind, data }, events) {
  const answers = (event) => event.kind === "outcome" && event.data.action === seq;
  const outcome = kind === "action" ? events.findLast(answers)?.data : kind === "lookup" && data;
  const fact = (name, ...value) => [h("dt", name), h("dd", value)];
  return h(
    "dl.facts",
    fact("Call", h("code", spell(data.tool, data.arguments))),
    fact("Decided by", WHO[data.by], data.skill && [", in the skill ", h("code", data.skill)]),
    data.reason && fact("Why", data.reason),
    fact("Gate", kind === "refusal" ? [badge("refused"), ` ${data.guard}: ${data.message}`] : badge("passed")),
    kind !== "refusal" &&
      fact("Outcome", outcome ? [badge(outcome.status), " ", outcome.message] : "None is known yet."),
    outcome?.settled_by && fact("Settled by", WHO[outcome.settled_by]),
    outcome?.result != null &&
      fact("Reply", typeof outcome.result === "object" ? json(outcome.result) : h("pre", plain(outcome.result))),
  );
}
