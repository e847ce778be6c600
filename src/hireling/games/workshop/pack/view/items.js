// The goods, each drawn on a square from -0.5 to 0.5.

import { box, line, oval, shape } from "/static/kit.js";

const WOOD = "#a9692f";
const DARK = "#3b2c22";

function outlined(pen, colour, points) {
  line(pen, DARK, 0.09, [...points, points[0], points[1]]);
  shape(pen, colour, points);
}

function stick(pen, colour, width, points) {
  line(pen, DARK, width + 0.09, points);
  line(pen, colour, width, points);
}

const lump = (colour, fleck) => (pen) => {
  outlined(pen, colour, [-0.38, 0.22, -0.3, -0.16, 0.02, -0.32, 0.34, -0.12, 0.38, 0.22, 0.05, 0.32]);
  for (const [x, y] of [
    [-0.14, -0.04],
    [0.1, -0.12],
    [0.14, 0.14],
  ])
    oval(pen, fleck, x, y, 0.08, 0.06);
};

const ingot = (colour) => (pen) => {
  outlined(pen, colour, [-0.42, 0.22, -0.28, -0.18, 0.28, -0.18, 0.42, 0.22]);
  line(pen, "#fff9", 0.07, [-0.2, -0.07, 0.2, -0.07]);
};

const hafted = (colour, head) => (pen) => {
  stick(pen, WOOD, 0.1, [-0.32, 0.38, 0.2, -0.26]);
  outlined(pen, colour, head);
};

const ITEMS = {
  wood(pen) {
    stick(pen, WOOD, 0.34, [-0.22, 0.14, 0.24, -0.14]);
    oval(pen, "#f0cd92", -0.23, 0.15, 0.15);
    oval(pen, WOOD, -0.23, 0.15, 0.05);
  },
  plank(pen) {
    outlined(pen, "#e3b571", [-0.44, 0.1, 0.3, -0.32, 0.44, -0.1, -0.3, 0.32]);
    line(pen, WOOD, 0.03, [-0.25, 0.13, 0.2, -0.12]);
  },
  tree_seed(pen) {
    oval(pen, DARK, 0, 0.05, 0.27, 0.33);
    oval(pen, "#d49a4c", 0, 0.05, 0.22, 0.28);
    box(pen, "#6b4423", -0.29, -0.28, 0.58, 0.26, 0.12);
  },
  stone: lump("#b9bcc2", "#e4e6e9"),
  coal: lump("#3a383f", "#66636d"),
  copper_ore: lump("#96847c", "#f0914f"),
  iron_ore: lump("#7d8694", "#bfdcf5"),
  copper_ingot: ingot("#e58a4e"),
  iron_ingot: ingot("#b4cbe0"),
  stone_plate: (pen) => outlined(pen, "#c9ccd2", [-0.42, 0.05, 0, -0.25, 0.42, 0, 0, 0.3]),
  stone_axe: hafted("#cfd3d9", [0, -0.3, 0.14, -0.42, 0.46, -0.16, 0.36, 0.06, 0.18, 0.12]),
  stone_pickaxe: hafted("#cfd3d9", [-0.2, -0.4, 0.24, -0.34, 0.44, 0.1, 0.14, -0.2]),
  copper_spear: hafted("#e58a4e", [0.06, -0.24, 0.42, -0.46, 0.24, -0.08]),
  torch: hafted("#ffb13d", [0.02, -0.2, 0.14, -0.4, 0.34, -0.46, 0.38, -0.22, 0.2, -0.06]),
  iron_sword(pen) {
    stick(pen, WOOD, 0.09, [-0.34, 0.36, -0.16, 0.18]);
    outlined(pen, "#dce8f3", [-0.2, 0.1, 0.26, -0.38, 0.42, -0.42, 0.38, -0.26, -0.08, 0.2]);
    stick(pen, "#ffd45e", 0.07, [-0.29, 0.03, -0.02, 0.3]);
  },
};

/** What a changed rules file adds is drawn as a parcel. */
export const drawItem = (pen, item) => (ITEMS[item] ?? ingot("#d9c08a"))(pen);
