// Crafter: the 9x7 tiles that the player sees, its vitals, what it carries, and its achievements.

import { Easel, at, box, figure, h, meter, pictures, render, spaced } from "/static/kit.js";
import { drawItem } from "./items.js";
import { drawGround, drawThing } from "./tiles.js";

const VITALS = { health: "#ef5f52", food: "#e8a04a", drink: "#5aa9f5", energy: "#f3d35b" };
const ACHIEVEMENTS = Object.entries({
  collect: "wood sapling drink stone coal iron diamond",
  place: "table plant stone furnace",
  make: "wood_pickaxe wood_sword stone_pickaxe stone_sword iron_pickaxe iron_sword",
  eat: "cow plant",
  defeat: "zombie skeleton",
  wake: "up",
}).flatMap(([verb, things]) => things.split(" ").map((thing) => [`${verb}_${thing}`, thing]));
const AHEAD = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
const KEYS = new Map([
  [" ", "do"],
  ...["Left", "Right", "Up", "Down"].map((way) => [`Arrow${way}`, `move_${way.toLowerCase()}`]),
]);
const pictureOf = pictures(drawItem);
const icon = (thing) => h("img", { src: pictureOf(thing), alt: "" });

export default function mount(root, { act }) {
  let playable = false;
  const onkeydown = (event) => {
    if (!playable || !KEYS.has(event.key)) return;
    event.preventDefault();
    act("act", { action: KEYS.get(event.key) });
  };
  const canvas = h("canvas", { role: "img", "aria-label": "What the player sees", tabindex: 0, onkeydown });
  const keys = h("p", "Click the picture. The arrow keys move, and Space uses what is ahead. All else is under Play.");
  const layout = (side) => h(".crafter", canvas, side && h(".sheet", { tabindex: 0 }, playable && keys, side));
  render(root, layout());
  const easel = new Easel(root.querySelector("canvas"));
  return {
    update(moment) {
      playable = moment.playable;
      render(root, layout(moment.state.view && sheet(moment.state)));
    },
    animate: (moment) => moment.state.view && draw(easel, moment),
  };
}

function sheet(state) {
  const vital = ([name, colour]) => [h("span", name), meter(state[name] / 9, name, colour), h("b", state[name])];
  const carried = ([item, count]) =>
    h("li", { title: spaced(item), "aria-label": `${count} ${spaced(item)}` }, icon(item), h("b", count));
  const achievement = ([name, thing]) =>
    h("li", { class: state.achievements.includes(name) && "won" }, icon(thing), spaced(name));
  return [
    h("h3", `Step ${state.steps} · ${state.sleeping ? "asleep" : state.daylight < 0.5 ? "night" : "day"}`),
    h(".bars", Object.entries(VITALS).map(vital)),
    h("ul.carried", { "aria-label": "Inventory" }, Object.entries(state.inventory).map(carried)),
    h("h3", `${state.achievements.length} of ${ACHIEVEMENTS.length} achievements`),
    h("ul.achievements", ACHIEVEMENTS.map(achievement)),
  ];
}

function draw(easel, { state, time, rate }) {
  if (!easel.begin({ columns: 9, rows: 7, least: 0, focus: [0, 0] })) return;
  const { pen } = easel;
  const tiles = state.view.flatMap((row, y) => [...row].map((symbol, x) => ({ symbol, x, y })));
  const underground = tiles.filter(({ symbol }) => "_#".includes(symbol)).length > tiles.length / 2;
  pen.save();
  pen.beginPath();
  pen.roundRect(0, 0, 9, 7, 0.15);
  pen.clip();
  for (const { symbol, x, y } of tiles)
    at(pen, x, y, () => drawGround(pen, symbol, state.x + x, state.y + y, underground));
  const [across, down] = AHEAD[state.facing];
  box(pen, "#ffffff38", 4.06 + across, 3.06 + down, 0.88, 0.88, 0.14);
  for (const { symbol, x, y } of tiles) at(pen, x + 0.5, y + 0.5, () => drawThing(pen, symbol));
  at(pen, 4.5, 3.9, () => figure(pen, { colour: "#f0a830", facing: across || 1 }), 0.85);
  const night = pen.createRadialGradient(4.5, 3.5, 0.5, 4.5, 3.5, 5);
  const depth = state.sleeping ? 1 : 1 - state.daylight;
  night.addColorStop(0, `rgb(8 12 48 / ${0.2 * depth})`);
  night.addColorStop(1, `rgb(8 12 48 / ${0.78 * depth})`);
  box(pen, night, 0, 0, 9, 7);
  pen.restore();
  if (state.sleeping) easel.label("z z z", 4.9, 2.8 - ((time / rate) % 1) / 4, { size: 18 });
}
