// Icons for the inventory and the achievements, on a square from -0.5 to 0.5.

import { box, line, oval, shape } from "/static/kit.js";
import { drawThing } from "./tiles.js";

const MATERIALS = { wood: "#c98a45", stone: "#a9a7b0", iron: "#e0a878", coal: "#55525c", diamond: "#9ff3ff" };
const SYMBOLS = { sapling: "p", plant: "P", table: "T", furnace: "F", cow: "C", zombie: "Z", skeleton: "S" };

export function drawItem(pen, name) {
  const [material, tool] = name.split("_");
  const colour = MATERIALS[material];
  if (tool === "pickaxe") {
    line(pen, "#8a5a2e", 0.11, [-0.32, 0.36, 0.18, -0.22]);
    shape(pen, colour, [-0.28, -0.4, 0.26, -0.36, 0.44, 0.2, 0.1, -0.16]);
  } else if (tool === "sword") {
    line(pen, colour, 0.17, [-0.1, 0.1, 0.32, -0.32]);
    line(pen, "#8a5a2e", 0.1, [-0.28, -0.02, 0.02, 0.28, -0.13, 0.13, -0.33, 0.33]);
  } else if (name === "wood") {
    box(pen, colour, -0.36, -0.17, 0.78, 0.34, 0.12);
    oval(pen, "#f0cd92", -0.3, 0, 0.13, 0.17);
  } else if (colour) {
    shape(pen, colour, [-0.38, 0.22, -0.3, -0.16, 0.02, -0.34, 0.34, -0.12, 0.38, 0.22, 0.05, 0.34]);
  } else if (name in SYMBOLS) {
    drawThing(pen, SYMBOLS[name]);
  } else {
    oval(pen, name === "drink" ? "#5aa9f5" : "#f3d35b", 0, 0, 0.3);
  }
}
