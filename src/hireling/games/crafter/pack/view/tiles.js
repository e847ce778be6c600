// A picture for each symbol of the state's `view`.

import { at, box, figure, line, noise, oval, shape } from "/static/kit.js";

const GRASS = "#7db757";
const PATH = "#b5a583";
const ROCK = "#85838c";
const GROUNDS = {
  ".": GRASS,
  t: GRASS,
  p: GRASS,
  P: GRASS,
  C: GRASS,
  ":": "#e5d79c",
  _: PATH,
  S: PATH,
  "~": "#4f9fd1",
  "!": "#e5622a",
  X: "#14161c",
};
const ORES = { c: "#26242a", i: "#e0a878", d: "#9ff3ff" };

/** The square from 0 to 1. The state does not say what a creature or a table stands on, so that is guessed. */
export function drawGround(pen, symbol, x, y, underground) {
  const rocky = symbol === "#" || symbol in ORES;
  box(pen, rocky ? "#5f5d66" : (GROUNDS[symbol] ?? (underground ? PATH : GRASS)), 0, 0, 1.02, 1.02);
  if (rocky) box(pen, ROCK, 0.03, 0.02, 0.94, 0.84, 0.1);
  for (let speck = 0; speck < 3; speck++) {
    const [left, top] = [0.12 + 0.66 * noise(x, y, speck), 0.2 + 0.6 * noise(y, x, speck + 3)];
    if ("~!".includes(symbol))
      line(pen, symbol === "!" ? "#ffc94d" : "#ffffff55", 0.035, [left, top, left + 0.16, top]);
    else if (symbol === ".")
      line(pen, "#3f7a3a66", 0.025, [left - 0.04, top - 0.07, left, top, left + 0.04, top - 0.08]);
    else oval(pen, "#00000014", left, top, 0.06, 0.035);
  }
}

const sprout = (ripe) => (pen) => {
  line(pen, "#2f7338", 0.06, [0, 0.34, 0, -0.05]);
  for (const side of [-1, 1]) {
    oval(pen, "#2f8a3e", 0.15 * side, 0.04 * side - 0.05, 0.16, 0.1);
    if (ripe) oval(pen, "#e5484d", 0.15 * side, 0.12, 0.09);
  }
};
const ore = (colour) => (pen) => {
  for (const [x, y] of [
    [-0.2, -0.2],
    [0.2, -0.12],
    [-0.04, 0.14],
  ])
    shape(pen, colour, [x - 0.14, y, x, y - 0.13, x + 0.14, y, x, y + 0.13]);
};
const arrow = (turns) => (pen) => {
  pen.rotate((turns * Math.PI) / 2);
  line(pen, "#5d3a1e", 0.05, [-0.3, 0, 0.2, 0]);
  shape(pen, "#eee", [0.16, -0.1, 0.36, 0, 0.16, 0.1]);
};
const walker = (colour) => (pen) => at(pen, 0, 0.42, () => figure(pen, { colour, skin: colour }), 0.8);

const THINGS = {
  ...Object.fromEntries(Object.entries(ORES).map(([symbol, colour]) => [symbol, ore(colour)])),
  ...Object.fromEntries([...">v<^"].map((symbol, turns) => [symbol, arrow(turns)])),
  p: sprout(false),
  P: sprout(true),
  Z: walker("#4f9a62"),
  S: walker("#f1efe6"),
  t(pen) {
    oval(pen, "#0002", 0, 0.38, 0.34, 0.1);
    box(pen, "#77502f", -0.07, 0.05, 0.14, 0.35, 0.04);
    oval(pen, "#2f7338", 0, -0.12, 0.42, 0.36);
    oval(pen, "#47933f", -0.05, -0.18, 0.33, 0.28);
    oval(pen, "#66ad4c", -0.13, -0.27, 0.15, 0.11);
  },
  T(pen) {
    for (const x of [-0.33, 0.23]) box(pen, "#6b4423", x, 0, 0.1, 0.38, 0.02);
    box(pen, "#8a5a2e", -0.42, -0.22, 0.84, 0.38, 0.05);
    box(pen, "#dba966", -0.42, -0.26, 0.84, 0.32, 0.05);
  },
  F(pen) {
    box(pen, "#55535c", -0.4, -0.42, 0.8, 0.82, [0.3, 0.3, 0.05, 0.05]);
    box(pen, "#2a2024", -0.22, -0.08, 0.44, 0.44, [0.22, 0.22, 0, 0]);
    shape(pen, "#f79a35", [-0.17, 0.36, 0, 0, 0.17, 0.36]);
  },
  C(pen) {
    for (const x of [-0.26, 0.12]) line(pen, "#4a382c", 0.09, [x, 0.1, x, 0.33]);
    box(pen, "#fbf6ec", -0.38, -0.2, 0.64, 0.4, 0.15);
    for (const [x, y] of [
      [-0.2, -0.06],
      [0.02, 0.07],
    ])
      oval(pen, "#4a382c", x, y, 0.1, 0.08);
    box(pen, "#4a382c", 0.14, -0.32, 0.28, 0.32, 0.1);
    box(pen, "#f3b2a8", 0.2, -0.13, 0.25, 0.15, 0.07);
  },
};

/** On a square from -0.5 to 0.5. */
export const drawThing = (pen, symbol) => THINGS[symbol]?.(pen);
