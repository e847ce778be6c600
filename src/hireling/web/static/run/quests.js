// The goals in hand and how far they have come, and the outcomes that a person must settle.

import { h } from "../lib/dom.js";
import { number, spell } from "../lib/format.js";
import { button, meter } from "../lib/parts.js";

export function quests(screen) {
  const goals = screen.board.currentOrders.flatMap((order) =>
    (order.goals.length ? order.goals : [{ title: order.text }]).map((goal) => quest(goal, order)),
  );
  return h(".quests", h("ul", { "aria-label": "Goals" }, goals), doubts(screen));
}

function quest({ title, done, progress, target }, { worker }) {
  const count = progress == null ? done && "done" : number(progress) + (target == null ? "" : ` of ${number(target)}`);
  return (
    title &&
    h(
      "li.quest",
      { class: done && "met" },
      h("span.title", worker && `${worker}: `, title),
      target != null && meter(done ? 1 : progress / target, title),
      h("b", count),
    )
  );
}

function doubts(screen) {
  const open = new Map([...screen.board.unsettled].map(([action, { data }]) => [action, data]));
  // A run that was killed could not write down that it was left in doubt.
  if (screen.record.status === "interrupted") screen.record.unsettled?.forEach((item) => open.set(item.action, item));
  const settle = (action, happened) => async () => {
    if ((await screen.send("settle", { action, happened })) !== undefined)
      screen.choose({ [`settled ${action}`]: true });
  };
  return [...open].map(([action, data]) =>
    h(
      ".doubt",
      { role: "alert", key: action },
      h("span", "Nobody knows what came of ", h("code", spell(data.tool, data.arguments)), ". It is not sent again."),
      screen.chosen[`settled ${action}`]
        ? h("b", "The run hears your word when it goes on.")
        : screen.source.send &&
            screen.playhead.mode === "live" && [
              button(null, "It happened", settle(action, true)),
              button(null, "It did not", settle(action, false)),
            ],
    ),
  );
}
