// Buildings, sites and piles, each drawn standing on the origin.

import { at, box, line, oval, shape } from "/static/kit.js";
import { drawItem } from "./items.js";
import { ORES, boulder } from "./land.js";

const SCALE = 1.35;

const BUILDINGS = {
  container(pen) {
    box(pen, "#5d3a1e", -0.42, -0.62, 0.84, 0.66, 0.12);
    box(pen, "#a9692f", -0.38, -0.32, 0.76, 0.32, 0.04);
    box(pen, "#cc8a44", -0.38, -0.58, 0.76, 0.23, 0.1);
    for (const x of [-0.28, 0.2]) box(pen, "#6d5847", x, -0.58, 0.08, 0.58);
    box(pen, "#ffd45e", -0.07, -0.41, 0.14, 0.17, 0.04);
  },
  workbench(pen) {
    for (const x of [-0.42, 0.3]) box(pen, "#6b4423", x, -0.35, 0.12, 0.38, 0.03);
    for (const x of [-0.46, 0.46]) line(pen, "#6b4423", 0.06, [x, -0.4, x, -1.05]);
    box(pen, "#8a5a2e", -0.52, -0.5, 1.04, 0.27, 0.05);
    box(pen, "#dba966", -0.52, -0.55, 1.04, 0.21, 0.05);
    for (let stripe = 0; stripe < 5; stripe++) {
      box(pen, stripe % 2 ? "#fff3dc" : "#d5503f", -0.56 + stripe * 0.224, -1.2, 0.23, 0.32, [0.02, 0.02, 0.11, 0.11]);
    }
  },
  furnace(pen, { phase }) {
    const busy = phase !== undefined;
    box(pen, "#5f5d66", 0.08, -1.12, 0.26, 0.5, 0.03);
    box(pen, "#55535c", -0.48, -0.84, 0.96, 0.88, [0.4, 0.4, 0.06, 0.06]);
    box(pen, "#93909a", -0.44, -0.8, 0.88, 0.8, [0.38, 0.38, 0.04, 0.04]);
    box(pen, "#2a2024", -0.23, -0.45, 0.46, 0.45, [0.23, 0.23, 0, 0]);
    const flame = busy ? 0.36 + 0.07 * Math.sin(phase * 6 * Math.PI) : 0.12;
    shape(pen, "#f2762e", [-0.18, 0, 0, -flame, 0.18, 0]);
    shape(pen, "#ffd45e", [-0.08, 0, 0, -flame / 1.8, 0.08, 0]);
    for (let puff = 0; busy && puff < 3; puff++) {
      const rise = (phase + puff / 3) % 1;
      oval(pen, `rgb(240 240 240 / ${0.7 * (1 - rise)})`, 0.21 + 0.2 * rise, -1.15 - 0.45 * rise, 0.1 + 0.14 * rise);
    }
  },
  mine(pen, { only }) {
    at(pen, 0, 0, () => boulder(pen, ORES[only]), 1.25);
    box(pen, "#1f1a1d", -0.24, -0.42, 0.48, 0.54, 0.08);
    line(pen, "#b07a3e", 0.1, [-0.27, 0.1, -0.25, -0.44, 0.25, -0.44, 0.27, 0.1]);
    oval(pen, "#fff3dc", 0, -0.72, 0.22);
    at(pen, 0, -0.72, () => drawItem(pen, only), 0.4);
  },
  garden(pen) {
    box(pen, "#85613b", -1.1, -1.3, 2.2, 2.2, 0.2);
    for (let row = 0; row < 6; row++) line(pen, "#6d4d2d", 0.1, [-0.92, -1.08 + row * 0.35, 0.92, -1.08 + row * 0.35]);
    line(pen, "#e2c48b", 0.07, [0, 0, 0, -0.6]);
    line(pen, "#5b86c4", 0.12, [-0.26, -0.42, 0.26, -0.42]);
    oval(pen, "#f4dc9a", 0, -0.64, 0.13);
    shape(pen, "#c0472f", [-0.22, -0.7, 0, -0.92, 0.22, -0.7]);
  },
};

export function drawBuilding(pen, building) {
  pen.scale(SCALE, SCALE);
  oval(pen, "#0002", 0, 0.02, 0.56, 0.16);
  BUILDINGS[building.kind]?.(pen, building);
  if (building.kind !== "mine") goods(pen, building, building.kind === "workbench" ? -0.58 : -0.74);
}

/** The building shows through more as `share` of the work is done. */
export function drawSite(pen, site) {
  pen.globalAlpha = 0.25 + 0.6 * site.share;
  at(pen, 0, 0, () => drawBuilding(pen, { ...site, items: [] }));
  pen.globalAlpha = 1;
  line(pen, "#fff3dc", 0.04, [-0.65, -0.25, 0.65, -0.25]);
  for (const x of [-0.65, 0.65]) line(pen, "#8a5a2e", 0.1, [x, 0.1, x, -0.4]);
  goods(pen, site, -0.05);
}

export function drawPile(pen, pile) {
  oval(pen, "#0002", 0, 0, 0.36, 0.12);
  at(pen, 0, 0, () => goods(pen, pile, -0.13), 1.4);
}

function goods(pen, { items }, y) {
  items.forEach((item, index) => at(pen, (index - (items.length - 1) / 2) * 0.3, y, () => drawItem(pen, item), 0.44));
}
