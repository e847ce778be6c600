// Shapes on a canvas, each in one call. Points come as a flat list: x, y, x, y.

function filled(pen, colour, trace) {
  pen.fillStyle = colour;
  pen.beginPath();
  trace();
  pen.fill();
}

function through(pen, points) {
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
}

export const box = (pen, colour, x, y, width, height, radius = 0) =>
  filled(pen, colour, () => pen.roundRect(x, y, width, height, radius));
export const oval = (pen, colour, x, y, across, down = across) =>
  filled(pen, colour, () => pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI));
export const shape = (pen, colour, points) => filled(pen, colour, () => through(pen, points));

export function line(pen, colour, width, points) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).beginPath();
  through(pen, points);
  pen.stroke();
}

/** Covers the tiles of a map that have one of these symbols, with round corners, `spill` beyond their edge. */
export function patch(pen, rows, symbols, colour, spill) {
  const has = (x, y) => symbols.includes(rows[y]?.[x] ?? "\0");
  const cover = (x, y, across, down) =>
    box(pen, colour, x - spill, y - spill, across + 2 * spill, down + 2 * spill, 0.45 + spill);
  rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) {
      if (!has(x, y)) continue;
      cover(x, y, has(x + 1, y) ? 2 : 1, 1);
      if (has(x, y + 1)) cover(x, y, 1, 2);
    }
  });
}

/** Draws with the origin at x, y. */
export function at(pen, x, y, draw, scale = 1) {
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  draw();
  pen.restore();
}

/** From 0 to 1, and always the same for the same numbers: for scattering tufts and pebbles. */
export function noise(x, y, salt = 0) {
  const wave = Math.sin(x * 127.1 + y * 311.7 + salt * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

/** From `draw(pen, name)`, on a square from -0.5 to 0.5, makes a function from a name to the `src` of an <img>. */
export function pictures(draw) {
  const made = new Map();
  return (name) =>
    made.get(name) ??
    made
      .set(
        name,
        picture((pen) => draw(pen, name)),
      )
      .get(name);
}

function picture(draw) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const pen = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round" });
  at(pen, 32, 32, () => draw(pen), 64);
  return canvas.toDataURL();
}
