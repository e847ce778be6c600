// Lets a person play any game, through a form made from each tool's schema.

import { h, submitted } from "../lib/dom.js";
import { button, complain, empty, field, select } from "../lib/parts.js";
import { moveRow } from "../run/general.js";
import { argumentsFrom, fieldsFor } from "./schema.js";

const MOVES_SHOWN = 5;

export function playPanel(screen) {
  const { head, workers } = screen.board;
  if (screen.playhead.mode !== "live") return empty("This is the past. Go back to Live to play.");
  if (!screen.playable) {
    return h(
      ".empty",
      h("p", "The agent is in control."),
      button("hand", "Pause it and play", () => screen.send("pause")),
    );
  }
  const tool = head.tools.find(({ name }) => name === screen.chosen.tool) ?? head.tools[0];
  if (!tool) return empty("No tool of this game is allowed.");
  const play = (values, form) => {
    try {
      const worker = form.querySelector(".who")?.value;
      screen.send("act", { tool: tool.name, arguments: argumentsFrom(tool.schema, values), worker });
    } catch (error) {
      complain(error);
    }
  };
  const pick = { value: tool.name, onchange: ({ target }) => screen.choose({ tool: target.value }) };
  return [
    h(
      "form.play",
      { onsubmit: submitted(play) },
      h(
        ".fields",
        workers.size > 1 && field("Who", select({ class: "who" }, [...workers.keys()])),
        field(
          "Tool",
          select(
            pick,
            head.tools.map(({ name }) => name),
          ),
        ),
      ),
      h("p.dim", tool.description),
      h(".fields", { key: tool.name }, fieldsFor(tool.schema, "names")),
      h(
        "datalist",
        { id: "names" },
        namesIn(screen.tape.state).map((value) => h("option", { value })),
      ),
      h("button.primary", "Do it"),
    ),
    h("ul.steps", { "aria-live": "polite" }, ownMoves(screen.board)),
  ];
}

/** Ids and names in the state are what most tools take, so they are suggested. */
function namesIn(state) {
  const records = Object.values(state).flat().slice(0, 300);
  return [...new Set(records.map((item) => item?.id ?? item?.name).filter((name) => typeof name === "string"))];
}

function ownMoves(board) {
  const own = board.moves.slice(-10 * MOVES_SHOWN).filter(({ data }) => data.by === "person");
  return own
    .slice(-MOVES_SHOWN)
    .reverse()
    .map((move) => moveRow(move, board.outcomeOf(move)));
}
