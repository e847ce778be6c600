// The conversation between a person and the crew.

import { h, submitted } from "../lib/dom.js";
import { WHO, clock, number } from "../lib/format.js";
import { badge, button, empty, icon } from "../lib/parts.js";

const SHOWN = 100;
const CONTROLS = { pause: "A person took control", proceed: "Control was handed back" };

export function talk(screen) {
  const { board, chosen } = screen;
  const count = chosen.lines ?? SHOWN;
  const earlier = board.talk.length - count;
  const lines = [
    earlier > 0 && button(null, `${number(earlier)} earlier`, () => screen.choose({ lines: count * 4 })),
    board.talk.slice(-count).map((event) => lineOf(event, board)),
    board.reading && !board.paused && screen.running && h(".line.crew.dim", "Reading the order…"),
    !board.talk.length && empty(screen.running ? "The crew is waiting for an order." : "Nothing was said."),
  ];
  return h(
    "section.talk",
    { "aria-label": "Conversation" },
    h(".scroll", { tabindex: 0 }, h(".lines", { role: "log" }, lines)),
    screen.running && screen.record.agent !== "person" && orderForm(screen),
  );
}

function lineOf({ kind, data, worker, time }, board) {
  const crew = (...words) => h(".line.crew", h("small", `${worker ?? "Crew"} · ${clock(time)}`), words);
  switch (kind) {
    case "order":
      return data.text && h(".line.mine", h("small", `${data.player ?? "You"} · ${clock(time)}`), data.text);
    case "goals":
      if (!data.goals.length) return data.text && crew("We will work from your words.");
      return crew(
        "Understood: ",
        h("b", data.goals.map((goal) => goal.title).join("; ")),
        h("em", `Read by ${WHO[data.by]}`),
      );
    case "finished":
      return crew(data.status !== "unclear" && [badge(data.status), " "], data.reason);
    case "said":
      return crew(data.text);
    case "task":
      return crew("Next task: ", h("b", data.text));
    case "control":
      return h(".aside", CONTROLS[data.name] ?? `Speed set to ${data.speed}`);
    case "end":
      return ending(data, board);
    default:
      return h(".aside", worker && `${worker}: `, data.text);
  }
}

function ending({ status, reason }, { planners, talk }) {
  const told = talk.findLast(({ kind }) => kind === "finished")?.data.reason === reason;
  const planned = planners.size > 0 && ` Planned by ${[...planners].map((by) => WHO[by]).join(" and ")}.`;
  return h(".aside", `The run ended as ${status}.`, planned, !told && h("p", reason));
}

function orderForm(screen) {
  const { examples } = screen.board.head;
  const give = async ({ text }, form) => {
    screen.playhead.jump(Infinity);
    if ((await screen.send("order", { text })) !== undefined && form.elements.text.value === text) form.reset();
  };
  return h(
    "form",
    { onsubmit: submitted(give) },
    h("input", {
      name: "text",
      required: true,
      autocomplete: "off",
      list: "examples",
      "aria-label": "New order",
      placeholder: "Give a new order, in English or 日本語",
    }),
    h(
      "datalist",
      { id: "examples" },
      examples.map((value) => h("option", { value })),
    ),
    h("button.primary", { "aria-label": "Send" }, icon("send")),
  );
}
