// The list of runs, wherever they were started.

import { get } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { clipped, date } from "../lib/format.js";
import { badge, button, empty } from "../lib/parts.js";

const REFRESH_MS = 1000;

export async function runsPage(root, { signal }) {
  let [limit, search, runs] = [100, "", []];

  function draw() {
    const rows = runs.filter((run) => Object.values(run).join(" ").toLowerCase().includes(search)).map(row);
    const oninput = ({ target }) => draw((search = target.value.toLowerCase()));
    const heads = ["Order", "Status", "Game", "Agent", "Started"].map((name) => h("th", name));
    render(
      root,
      h(
        ".page",
        h(
          ".spread",
          h("h1", "Runs"),
          h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput }),
        ),
        rows.length
          ? h("table.list", h("thead", h("tr", heads)), h("tbody", rows))
          : empty(search ? "No run matches." : ["There are no runs yet. ", h("a", { href: "#/" }, "Start one.")]),
        runs.length >= limit && button(null, "Show older runs", () => (limit *= 4)),
      ),
    );
  }

  while (!signal.aborted) {
    ({ runs } = await get(`/runs?limit=${limit}`));
    draw();
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

function row(run) {
  return h(
    "tr",
    h(
      "td",
      h("a", { href: `#/runs/${run.run_id}` }, clipped(run.order, 120) || "No order"),
      h("small.dim", clipped(run.reason, 140)),
    ),
    h("td", badge(run.status)),
    h("td", clipped(run.game, 30)),
    h("td", run.agent),
    h("td", date(run.created), h("small.dim", run.run_id)),
  );
}
