// The ground, which never changes, and the trees on it.

import { at, box, line, noise, oval, patch, shape } from "/static/kit.js";

export const MARGIN = 9; // tiles of forest round the map
export const ORES = { stone: "#d5d8dc", coal: "#2d2b31", copper_ore: "#e58a4e", iron_ore: "#9fc0e0" };

export function drawLand(pen, { rows, deposits }) {
  const [width, height] = [rows[0].length, rows.length];
  const tiles = rows.flatMap((row, y) => [...row].map((symbol, x) => ({ symbol, x, y })));
  const each = (symbols, paint) =>
    tiles.filter(({ symbol }) => symbols.includes(symbol)).forEach(({ symbol, x, y }) => paint(x, y, symbol));

  box(pen, "#47773f", -MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN);
  box(pen, "#8dbf5e", 0, 0, width, height, 0.6);
  patch(pen, rows, ",", "#79af56", 0.15);
  each(".,", (x, y) => meadow(pen, x, y));
  each("_", (x, y) => box(pen, "#b5c274", x + 0.1, y + 0.2, 0.8, 0.7, 0.22));
  each("g", (x, y) => box(pen, "#a79a5c", x + 0.05, y + 0.1, 0.9, 0.8, 0.25));
  patch(pen, rows, "~", "#dccf95", 0.3);
  patch(pen, rows, "~", "#62b4d6", 0.12);
  each(
    "~",
    (x, y) =>
      noise(x, y) > 0.45 && line(pen, "#ffffff70", 0.06, [x + 0.25, y + noise(x, y, 1), x + 0.65, y + noise(x, y, 1)]),
  );
  forest(pen, width, height);
  for (let y = -MARGIN; y < 0; y++) for (let x = -MARGIN; x < width + MARGIN; x++) crag(pen, x, y);
  each("^", (x, y) => crag(pen, x, y));
  each(Object.keys(deposits), (x, y, symbol) => at(pen, x + 0.5, y + 0.8, () => boulder(pen, ORES[deposits[symbol]])));
}

function meadow(pen, x, y) {
  const [luck, left, top] = [noise(x, y), x + noise(x, y, 1), y + noise(x, y, 2)];
  if (luck < 0.3) oval(pen, "#ffffff0d", left, top, 0.9, 0.5);
  else if (luck < 0.52) line(pen, "#3f7a3a55", 0.05, [left - 0.1, top - 0.12, left, top, left + 0.08, top - 0.16]);
  else if (luck > 0.95) oval(pen, luck > 0.975 ? "#fff8e6" : "#ffd866", left, top, 0.07);
}

function forest(pen, width, height) {
  for (let y = 0; y < height + MARGIN; y++) {
    for (let x = -MARGIN; x < width + MARGIN; x++) {
      if (x >= 0 && x < width && y < height) continue;
      const [left, top] = [x + 0.25 + noise(x, y) / 2, y + 0.5 + noise(x, y, 1) / 2];
      oval(pen, "#2f5c37", left, top + 0.1, 0.78);
      oval(pen, noise(x, y, 2) > 0.5 ? "#3c7040" : "#447a44", left - 0.06, top - 0.05, 0.64);
    }
  }
}

function crag(pen, x, y) {
  const [peak, tip] = [y - 0.2 - noise(x, y) * 0.7, x + 0.3 + noise(x, y, 1) * 0.4];
  box(pen, "#77757a", x - 0.02, y - 0.02, 1.04, 0.9);
  shape(pen, "#6a6870", [x - 0.25, y + 1, tip, peak, x + 1.25, y + 1]);
  shape(pen, noise(x, y, 2) > 0.5 ? "#96949a" : "#8a888f", [x - 0.25, y + 1, tip, peak, tip + 0.1, y + 1]);
}

export function boulder(pen, ore) {
  shape(pen, "#7c7a82", [-0.5, 0.1, -0.38, -0.45, 0.05, -0.68, 0.42, -0.4, 0.5, 0.1]);
  shape(pen, "#9b99a0", [-0.5, 0.1, -0.38, -0.45, 0.05, -0.68, 0, 0.1]);
  for (const [x, y] of [
    [-0.22, -0.25],
    [0.08, -0.42],
    [0.22, -0.12],
  ])
    oval(pen, ore, x, y, 0.1, 0.08);
}

/** `breed` runs from 0 to 5, `growth` from 0 to 1, and `sway` from -1 to 1. */
export function drawTree(pen, { breed, growth, sway }) {
  const size = (0.3 + 0.7 * growth) * (1.05 + 0.05 * breed);
  pen.scale(size, size);
  oval(pen, "#0002", 0, 0, 0.45, 0.16);
  pen.rotate(0.06 * sway);
  box(pen, "#77502f", -0.09, -0.5, 0.18, 0.52, 0.05);
  if (breed % 2) {
    for (const [top, half] of [
      [-1.05, 0.52],
      [-1.32, 0.42],
      [-1.55, 0.3],
    ]) {
      shape(pen, "#25613f", [-half, top + 0.72, 0, top, half, top + 0.72]);
      shape(pen, "#347a4b", [-half, top + 0.72, 0, top, 0.04, top + 0.72]);
    }
  } else {
    oval(pen, "#2f7338", 0, -0.78, 0.55, 0.5);
    oval(pen, "#47933f", -0.07, -0.87, 0.44, 0.4);
    oval(pen, "#66ad4c", -0.17, -0.99, 0.22, 0.17);
  }
}
