// The skills that models have written in this run, and what became of each.

import { h } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { badge, empty, python } from "../lib/parts.js";

const SHOWN = 20;

export function codePanel({ board }) {
  if (!board.code.length) return empty("No model has written a skill so far.");
  return board.code
    .slice(-SHOWN)
    .reverse()
    .map(({ seq, time, worker, data }, index) =>
      h(
        "details.written",
        { key: seq, open: index === 0 },
        h(
          "summary",
          h("code", data.name || "unnamed"),
          " ",
          badge(data.verdict),
          h("small.dim", ` ${worker ?? ""} · ${clock(time)}`),
        ),
        data.task && h("p.dim", data.task),
        data.message && h("blockquote", data.message),
        python(data.source ?? ""),
      ),
    );
}
