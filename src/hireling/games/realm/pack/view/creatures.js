// Monsters and corpses, each drawn standing on the origin.

import { box, figure, line, oval, shape } from "/static/kit.js";

export function drawMonster(pen, kind, facing, beat) {
  pen.scale(facing, 1);
  if (kind === "wolf") wolf(pen, Math.sin(beat * 12));
  else if (kind === "revenant") revenant(pen, Math.sin(beat * 4));
  else
    figure(pen, {
      colour: "#b8402f",
      swing: Math.sin(beat * 8),
      tool: () => line(pen, "#d7dde3", 0.07, [0, 0, 0, -0.4]),
    });
}

function wolf(pen, stride) {
  oval(pen, "#0003", 0, 0, 0.42, 0.11);
  for (const x of [-0.24, 0.2]) line(pen, "#4c4f58", 0.1, [x, -0.25, x + 0.08 * stride, -0.03]);
  line(pen, "#6d717c", 0.12, [-0.32, -0.38, -0.52, -0.52]);
  box(pen, "#6d717c", -0.38, -0.5, 0.72, 0.3, 0.15);
  shape(pen, "#858a96", [0.14, -0.42, 0.2, -0.8, 0.32, -0.64, 0.6, -0.48, 0.36, -0.36]);
  oval(pen, "#ffd45e", 0.36, -0.55, 0.03);
}

function revenant(pen, sway) {
  oval(pen, "#5b1d7a50", 0, 0, 0.55, 0.2);
  pen.translate(0, 0.06 * sway - 0.1);
  shape(pen, "#241b30", [-0.42, 0, -0.26, -0.95, 0.26, -0.95, 0.42, 0, 0.2, -0.14, 0, 0.02, -0.2, -0.14]);
  oval(pen, "#241b30", 0, -1, 0.3);
  for (const x of [-0.03, 0.15]) oval(pen, "#ff5a4d", x, -1, 0.05);
}

export function drawCorpse(pen) {
  box(pen, "#5d5b66", -0.36, -0.84, 0.72, 0.88, [0.36, 0.36, 0.04, 0.04]);
  box(pen, "#b9b7c2", -0.31, -0.79, 0.62, 0.79, [0.31, 0.31, 0, 0]);
  line(pen, "#5d5b66", 0.07, [0, -0.62, 0, -0.2, 0, -0.48, -0.14, -0.48, 0.14, -0.48]);
}
