// The plan: who has which step, what each could do and chose to do, and what comes next.

import { h } from "../lib/dom.js";
import { WHO, clock, number, spell } from "../lib/format.js";
import { badge, decider, empty, meter } from "../lib/parts.js";
import { opener } from "./detail.js";

const NEXT_SHOWN = 12;
const REPORTS_SHOWN = 8;

export function planPanel(screen) {
  const { board } = screen;
  const workers = [...board.workers.values()];
  const active = workers.filter((worker) => worker.command || worker.action);
  const pending = [...board.pending.values()];
  const reports = board.reports.slice(-REPORTS_SHOWN).reverse();
  if (!board.plan && !active.length) return empty("There is no plan yet.");
  return [
    board.plan && summary(screen, workers.filter((worker) => worker.command).length),
    h(
      "ul.crew",
      active.map((worker) => hand(screen, worker)),
    ),
    pending.length > 0 && [
      h("h3", "Next"),
      h("ul.steps", pending.slice(0, NEXT_SHOWN).map(upcoming)),
      pending.length > NEXT_SHOWN && h("p.dim", `and ${pending.length - NEXT_SHOWN} more`),
    ],
    reports.length > 0 && [
      h("h3", "Reports"),
      h(
        "ul.steps",
        reports.map((event) => report(screen, event)),
      ),
    ],
  ];
}

function summary(screen, inHand) {
  const { plan, reports, pending, currentOrders } = screen.board;
  const done = reports.filter(({ data }) => data.status === "done").length;
  const left = plan.expires - screen.playhead.time;
  const over = currentOrders.every((order) => order.ending) || screen.tape.last.kind === "end";
  return h(
    ".plan",
    h(
      ".spread",
      opener(screen, screen.tape.events[plan.seq - 1], h("b", `Planned by ${WHO[plan.by]}`)),
      !over && (left > 0 ? h("span.dim", `expires in ${clock(left)}`) : badge("expired")),
    ),
    !over && plan.reason && h("p", plan.reason),
    !over && meter(done / (done + inHand + pending.size), "Steps done"),
    h("small.dim", `${number(done)} done · ${inHand} in hand · ${number(pending.size)} to come`),
  );
}

function hand(screen, { name, colour, command, skill, action, choice }) {
  const outcome = action && screen.board.outcomeOf(action)?.status;
  return h(
    "li",
    { style: `--tint:${colour}` },
    h("p", h("b", name), " ", command ? command.data.title : h("span.dim", screen.board.plan && "is free")),
    action &&
      (command || !screen.board.plan || action.data.by === "person") &&
      opener(
        screen,
        action,
        h(
          "code",
          skill && action.data.skill && `${action.data.skill} › `,
          spell(action.data.tool, action.data.arguments),
        ),
        outcome && outcome !== "confirmed" && badge(outcome),
        decider(action.data.by),
      ),
    choice && candidates(choice.data),
  );
}

function candidates({ eligible, blocked, choice, by }) {
  const picked = [h("span.dim", "chosen by"), decider(by)];
  return h(
    "ul.candidates",
    { "aria-label": "Candidates" },
    !eligible.includes(choice) && h("li.picked", h("code", choice), picked),
    eligible.map((name) => h("li", { class: name === choice && "picked" }, h("code", name), name === choice && picked)),
    Object.entries(blocked).map(([name, why]) => h("li.blocked", h("code", name), h("span.dim", why))),
  );
}

function upcoming(step) {
  const waits = [
    step.worker && `for ${step.worker}`,
    step.after && `after ${step.after.join(", ")}`,
    step.when && `when ${step.when}`,
  ];
  return h("li", step.title || step.order || step.id, " ", h("small.dim", waits.filter(Boolean).join(" · ")));
}

function report(screen, event) {
  const { status, title, text } = event.data;
  return h(
    "li",
    opener(screen, event, h("span", h("b", event.worker), ` ${title}`), badge(status)),
    text && h("small.dim", text),
  );
}
