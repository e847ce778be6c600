// A small person, for games that have none of their own. Its feet are at the origin, and it is a tile tall.

import { at, box, line, oval, shape } from "./strokes.js";

const SKIN = "#ffdcb3";
const DARK = "#3b2c22";

/** `stride` and `swing` run from -1 to 1. `tool` draws what is in its hand; `facing` is 1 for right and -1 for left. */
export function figure(pen, { colour, skin = SKIN, facing = 1, stride = 0, swing = 0, tool = null }) {
  oval(pen, "#0003", 0, 0, 0.3, 0.11);
  at(pen, 0, -0.04 * Math.abs(stride), () => {
    pen.scale(facing, 1);
    for (const side of [-1, 1]) line(pen, DARK, 0.13, [0.09 * side, -0.22, 0.09 * side + 0.12 * stride * side, -0.04]);
    box(pen, DARK, -0.25, -0.58, 0.5, 0.43, 0.17);
    box(pen, colour, -0.22, -0.55, 0.44, 0.37, 0.14);
    line(pen, "#0005", 0.05, [-0.18, -0.3, 0.18, -0.3]);
    shape(pen, DARK, [-0.26, -0.78, -0.24, -1.14, 0.12, -0.98]);
    oval(pen, DARK, 0, -0.73, 0.29);
    shape(pen, colour, [-0.23, -0.78, -0.21, -1.09, 0.1, -0.95]);
    oval(pen, colour, 0, -0.73, 0.26);
    oval(pen, skin, 0.06, -0.69, 0.18, 0.16);
    for (const eye of [0.02, 0.15]) oval(pen, DARK, eye, -0.7, 0.028, 0.042);
    at(pen, 0.22, -0.38, () => {
      pen.rotate(0.5 + 0.8 * swing);
      tool?.(pen);
      oval(pen, skin, 0, 0, 0.07);
    });
  });
}
