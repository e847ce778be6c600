// The view of a game that has none of its own: numbers as tiles, records as tables, and all else as it comes.

import { h, render } from "../lib/dom.js";
import { clipped, number, plain, spaced, spell } from "../lib/format.js";
import { badge, empty } from "../lib/parts.js";

const MOST_ROWS = 50;
const DEEPEST = 4;
const LONGEST_BESIDE = 60; // characters: a longer value goes under its name
const MOVES_SHOWN = 12;
const SPARK_POINTS = 60;

const isTable = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const isSmall = (value) => value === null || (typeof value !== "object" && String(value).length <= 24);

export default function mount(root) {
  const update = (moment) =>
    render(root, h(".general", { tabindex: 0 }, stateView(moment.state, moment.history), latest(moment)));
  return { update };
}

function latest({ moves, outcomeOf }) {
  const rows = moves
    .slice(-MOVES_SHOWN)
    .reverse()
    .map((move) => moveRow(move, outcomeOf(move)));
  return rows.length > 0 && h(".cards", h("section", h("h3", "Latest moves"), h("ul.steps", rows)));
}

export function moveRow({ kind, worker, data }, outcome) {
  const status = kind === "refusal" ? "refused" : (outcome?.status ?? "sent");
  return h(
    "li",
    h(
      ".spread",
      h("span", h("b", worker), " ", h("code", clipped(spell(data.tool, data.arguments), 300))),
      badge(status),
    ),
    h("small.dim", clipped(plain(outcome?.message || outcome?.result), 600)),
  );
}

export function stateView(state, history) {
  const entries = Object.entries(state);
  if (!entries.length)
    return empty("Nothing is observed yet. Without a pack, --observe names the tools that show the state.");
  const tiles = entries
    .filter(([, value]) => isSmall(value))
    .map(([key, value]) =>
      h(
        ".tile",
        h("span", spaced(key)),
        h("b", shown(value)),
        typeof value === "number" && history && spark(history(key)),
      ),
    );
  const cards = entries
    .filter(([, value]) => !isSmall(value))
    .map(([key, value]) => h("section", { class: isTable(value[0]) && "wide" }, h("h3", spaced(key)), shown(value)));
  return [h(".tiles", tiles), h(".cards", cards)];
}

export function shown(value, depth = 0) {
  if (value == null) return h("span.dim", "—");
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value.includes("\n") ? h("pre", clipped(value, 5000)) : clipped(value, 5000);
  const entries = Object.entries(value);
  if (!entries.length) return h("span.dim", "none");
  if (depth >= DEEPEST) return clipped(plain(value), 200);
  const more = entries.length > MOST_ROWS && h("p.dim", `and ${number(entries.length - MOST_ROWS)} more`);
  if (Array.isArray(value)) return [list(value.slice(0, MOST_ROWS), depth + 1), more];
  const rows = entries.slice(0, MOST_ROWS).map(([key, inner]) => {
    const props = { class: plain(inner).length > LONGEST_BESIDE && "long" };
    return [h("dt", props, spaced(key)), h("dd", props, shown(inner, depth + 1))];
  });
  return [h("dl", rows), more];
}

function list(items, depth) {
  if (
    items.length > 2 &&
    items.every((row) => typeof row === "string" && row.length > 4 && row.length === items[0].length)
  ) {
    return h("pre.grid", items.join("\n"));
  }
  if (items.every(isSmall))
    return h(
      ".chips",
      items.map((item) => h("span", shown(item))),
    );
  if (!items.every(isTable))
    return h(
      "ol",
      items.map((item) => h("li", shown(item, depth))),
    );
  const columns = [...new Set(items.flatMap(Object.keys))].slice(0, 12);
  const rows = items.map((item) =>
    h(
      "tr",
      columns.map((column) => h("td", shown(item[column], depth + 1))),
    ),
  );
  return h(
    "table",
    h(
      "thead",
      h(
        "tr",
        columns.map((column) => h("th", spaced(column))),
      ),
    ),
    h("tbody", rows),
  );
}

function spark(points) {
  const values = points
    .slice(-SPARK_POINTS)
    .map(([, value]) => value)
    .filter(Number.isFinite);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (!(high > low)) return null;
  const line = values.map(
    (value, at) => `${(100 * at) / (values.length - 1)},${19 - (18 * (value - low)) / (high - low)}`,
  );
  return h(
    "svg.spark",
    { viewBox: "0 0 100 20", preserveAspectRatio: "none" },
    h("polyline", { points: line.join(" ") }),
  );
}
