// The ground of one facet, with its walls, doors and moongate.

import { at, box, line, noise, oval, patch, shape } from "/static/kit.js";

export const MARGIN = 8; // tiles of sea round the map
const FLOORS = { bank: "#d9d2c0", shop: "#c99e68", healer: "#dfe6df", dojo: "#d3c58a" };

export function drawLand(pen, rows, places) {
  const tiles = rows.flatMap((row, y) => [...row].map((symbol, x) => ({ symbol, x, y })));
  const dojo = Object.fromEntries(places).dojo;
  if (dojo) tiles.find(({ x, y }) => x === dojo.x && y === dojo.y).symbol = ".";
  const each = (symbols, paint) =>
    tiles.filter(({ symbol }) => symbols.includes(symbol)).forEach(({ x, y }) => paint(x, y));

  box(pen, "#3f86b0", -MARGIN, -MARGIN, rows[0].length + 2 * MARGIN, rows.length + 2 * MARGIN);
  each("~", (x, y) => noise(x, y) > 0.7 && line(pen, "#ffffff50", 0.06, [x + 0.2, y + 0.5, x + 0.7, y + 0.5]));
  patch(pen, rows, ".#+O", "#d6c88e", 0.3);
  patch(pen, rows, ".#+O", "#6fa65c", 0.06);
  each(".", (x, y) => meadow(pen, x, y));
  for (const [name, { area }] of places) floor(pen, FLOORS[name], ...area);
  if (dojo) at(pen, dojo.x + 0.5, dojo.y + 0.8, () => dummy(pen));
  each("=", (x, y) => {
    box(pen, "#7a5330", x - 0.02, y, 1.04, 1.02);
    for (const plank of [0.03, 0.53]) box(pen, "#b58550", x + plank, y, 0.44, 1.02);
  });
  each("#", (x, y) => box(pen, "#0003", x + 0.1, y + 0.2, 1.05, 1));
  each("#", (x, y) => {
    box(pen, "#615f6b", x - 0.01, y, 1.02, 1);
    box(pen, noise(x, y) > 0.5 ? "#a09eaa" : "#9492a0", x + 0.02, y - 0.3, 0.96, 0.96, 0.08);
  });
  each("+", (x, y) => {
    box(pen, "#5d3a1e", x, y - 0.1, 1, 1.1, [0.4, 0.4, 0, 0]);
    box(pen, "#a9692f", x + 0.12, y + 0.02, 0.76, 0.98, [0.32, 0.32, 0, 0]);
    oval(pen, "#ffd45e", x + 0.7, y + 0.55, 0.07);
  });
  each("O", (x, y) =>
    ["#6fd0ff40", "#3d6fe0", "#8fdcff", "#eaffff"].forEach((colour, ring) =>
      oval(pen, colour, x + 0.5, y + 0.1, 0.85 - ring * 0.21, 1.25 - ring * 0.28),
    ),
  );
}

function meadow(pen, x, y) {
  const [luck, left, top] = [noise(x, y), x + 0.2 + 0.6 * noise(x, y, 1), y + 0.2 + 0.6 * noise(x, y, 2)];
  if (luck < 0.3) line(pen, "#2f6b3a60", 0.05, [left - 0.1, top - 0.12, left, top, left + 0.08, top - 0.16]);
  else if (luck > 0.985)
    shape(pen, "#a9ada6", [left - 0.2, top, left - 0.08, top - 0.18, left + 0.14, top - 0.14, left + 0.2, top]);
  else if (luck > 0.95) oval(pen, luck > 0.97 ? "#fff8e6" : "#f3a9c8", left, top, 0.07);
}

function dummy(pen) {
  oval(pen, "#0003", 0, 0, 0.4, 0.14);
  line(pen, "#6b4423", 0.14, [0, 0, 0, -0.8, -0.45, -0.8, 0.45, -0.8]);
  box(pen, "#b98a3e", -0.24, -0.95, 0.48, 0.65, 0.18);
  oval(pen, "#b98a3e", 0, -1.16, 0.21);
  oval(pen, "#b8402f", 0, -0.64, 0.1);
}

/** A place without a floor of its own is wild ground. */
function floor(pen, colour, left, top, right, bottom) {
  box(pen, colour ?? "#2f4a2c50", left, top, right - left + 1, bottom - top + 1, colour ? 0 : 2);
  for (let y = top; colour && y <= bottom; y++) {
    for (let x = left + (y % 2); x <= right; x += 2) box(pen, "#0000000e", x, y, 1, 1);
  }
}
