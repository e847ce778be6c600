// The reports of evaluations.

import { address, get } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { date } from "../lib/format.js";
import { empty, meter } from "../lib/parts.js";

export async function reportsPage(root, { id }) {
  if (id) {
    const sandbox = "allow-top-navigation-by-user-activation";
    return render(root, h("iframe.report", { src: address(`/reports/${id}`), title: "Report", sandbox }));
  }
  const { reports } = await get("/reports");
  const heads = ["Suite", "Trials done", "Cells", "Updated"].map((name) => h("th", name));
  const list = reports.length
    ? h("table.list", h("thead", h("tr", heads)), h("tbody", reports.map(row)))
    : empty("There are no reports yet. ", h("code", "hireling eval SUITE.toml"), " makes one.");
  render(root, h(".page", h("h1", "Reports"), list));
}

function row(report) {
  return h(
    "tr",
    h(
      "td",
      h("a", { href: `#/reports/${report.id}` }, report.title),
      h("small.dim", report.complete ? report.folder : "Not finished"),
    ),
    h("td", `${report.done} of ${report.trials}`, meter(report.done / report.trials, "Trials done")),
    h("td", report.cells),
    h("td", date(report.updated)),
  );
}
