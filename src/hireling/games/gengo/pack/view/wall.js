// The framed name on the wall, the lamps and compasses beneath it, and the guesses so far.

import { h } from "/static/kit.js";

const POINTS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const ARROWS = [..."↑↗→↘↓↙←↖"];
const GUESSES_SHOWN = 80;

export function wall({ answer, status, purchases, last_guess: last }) {
  const [, kanji = "？？", reading = "新元号"] = answer?.match(/(.+) \((.+)\)/) ?? [];
  return h(
    ".wall",
    { class: status },
    h(".frame", { lang: "ja" }, h("b", kanji), h("span", reading)),
    h(
      ".instruments",
      status !== "playing" && h("h2", status === "cleared" ? "The door opens!" : "Game over"),
      h(".bought", { class: !purchases.hint_take && "not" }, lamps(last?.lamps ?? 0), h("small", "竹 Lamps")),
      h(
        ".bought",
        { class: !purchases.hint_matsu && "not" },
        h("div", (last?.compasses ?? ["still", "still"]).map(compass)),
        h("small", "松 Compasses"),
      ),
    ),
  );
}

function lamps(lit) {
  return h(
    "span.lamps",
    { role: "img", "aria-label": `${lit} of 5 lamps lit` },
    [0, 1, 2, 3, 4].map((at) => h("i", { class: at < lit && "lit" })),
  );
}

function compass(direction) {
  const turn = `rotate:${45 * Math.max(POINTS.indexOf(direction), 0)}deg`;
  return h(
    "svg.compass",
    { viewBox: "-10 -10 20 20", role: "img", "aria-label": `Compass: ${direction}`, class: direction },
    h("circle", { r: 9 }),
    h(
      "g",
      { style: turn },
      h("path", { d: "M0-7.5 2 0H-2z", fill: "#c8402f" }),
      h("path", { d: "M0 7.5 2 0H-2z", fill: "#4a4440" }),
    ),
  );
}

export function guesses({ moves, outcomeOf }) {
  const made = moves.filter(({ data }) => data.tool === "guess_era").map((move) => outcomeOf(move)?.result);
  const needle = (direction) => ARROWS[POINTS.indexOf(direction)] ?? (direction === "spinning" ? "↻" : "·");
  const row = (guess) =>
    h(
      "li",
      h("b", { lang: "ja" }, guess.kanji),
      h("span.reading", { lang: "ja" }, guess.reading),
      guess.lamps != null && lamps(guess.lamps),
      guess.compasses && h("span", { title: guess.compasses.join(", ") }, guess.compasses.map(needle).join(" ")),
      h("span", guess.correct ? "正解" : "✕"),
    );
  const rows = made
    .filter((guess) => guess?.kanji)
    .slice(-GUESSES_SHOWN)
    .reverse()
    .map(row);
  return rows.length > 0 && h("section", h("h3", "Guesses"), h("ul.guesses", rows));
}
