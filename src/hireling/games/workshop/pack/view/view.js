// The workshop: a map with the crew at work on it, and the town's stock.

import { Easel, at, button, clipped, h, picture, render, spaced } from "/static/kit.js";
import { drawBuilding, drawPile, drawSite } from "./buildings.js";
import { drawActor, placeOf, shareOf } from "./crew.js";
import { drawItem } from "./items.js";
import { MARGIN, drawLand, drawTree } from "./land.js";

const CLOSE_UP = 36; // pixels to a tile
const pictures = new Map();

export default function mount(root) {
  let [close, state] = [null, {}];
  const isClose = () => close ?? root.clientWidth < 640;
  const update = (moment) => {
    state = moment?.state ?? state;
    const zoom = button(null, isClose() ? "Whole map" : "Close up", () => update(null, (close = !isClose())));
    const canvas = h("canvas", { role: "img", "aria-label": "Map of the town" });
    render(root, h(".workshop", canvas, zoom, h("ul", { "aria-label": "Stock" }, stock(state))));
  };
  update();
  const easel = new Easel(root.querySelector("canvas"));
  return { update, animate: (moment) => moment.scenery.map && draw(easel, moment, isClose()) };
}

function stock(state) {
  return Object.entries(state.stock ?? {}).map(([item, count]) => {
    if (!pictures.has(item))
      pictures.set(
        item,
        picture((pen) => drawItem(pen, item)),
      );
    const icon = h("img", { src: pictures.get(item), alt: "" });
    return count > 0 && h("li", { "data-item": item }, icon, h("b", { key: count }, count), h("span", spaced(item)));
  });
}

function draw(easel, { state, scenery: { map }, time, rate, colourOf, speechOf }, close) {
  const size = { columns: map.rows[0].length, rows: map.rows.length };
  const actors = [state.avatar, ...state.helpers].map((actor, index) => {
    const [x, y] = easel.glide(actor.name, placeOf(actor, time));
    // Each keeps to its own part of a tile, so that those who share one can all be seen.
    return { actor, x: x + 0.5 + 0.3 * Math.sin(index * 2.4), y: y + 0.8 + 0.15 * Math.cos(index * 2.4) };
  });
  const busy = actors.filter(({ actor }) => actor.task);
  const middle = (axis) => (busy.length ? busy : actors).reduce((sum, one, _, all) => sum + one[axis] / all.length, 0);
  const focus = easel.glide("the camera", [middle("x"), middle("y")], 600);
  if (!easel.begin({ ...size, least: close ? CLOSE_UP : 0, focus })) return;
  easel.backdrop(map.rows.join(), { ...size, margin: MARGIN }, (pen) => drawLand(pen, map));

  const { pen } = easel;
  const beat = time / rate; // in real seconds, so that legs and flames move alike at any speed
  const tasks = new Map(busy.map(({ actor: { task } }) => [task.verb === "walk" ? null : task.target, task]));
  const things = new Map(
    [...state.structures, ...state.sites, ...state.trees, ...state.piles].map((it) => [it.id, it]),
  );
  const standing = (list, paint) => list.map((it) => [it.x + 0.5, it.y + 0.78, () => paint(it, tasks.get(it.id))]);
  const growth = (tree) => Math.min(1, 1 - (tree.grown_at - time) / state.rules.seconds.grow);
  const sprites = [
    ...standing(state.piles, (pile) => drawPile(pen, pile)),
    ...standing(state.sites, (site, task) => drawSite(pen, site, task?.verb === "build" ? shareOf(task, time) : 0)),
    ...standing(state.structures, (building, task) => drawBuilding(pen, building, task?.verb === "craft", beat)),
    ...standing(state.trees, (tree, task) => drawTree(pen, tree, growth(tree), task?.verb === "fell" ? beat : 0)),
    ...actors.map(({ actor, x, y }) => {
      const look = { colour: colourOf(actor.name), target: things.get(actor.task?.target), time, beat };
      return [x, y, () => drawActor(pen, actor, look)];
    }),
  ];
  for (const [x, y, paint] of sprites.sort((a, b) => a[1] - b[1])) at(pen, x, y, paint);

  for (const { actor, x, y } of actors) {
    const speech = speechOf(actor.name);
    if (speech) easel.bubble(clipped(speech, 40), x, y - (actor.item ? 2.2 : 1.55), colourOf(actor.name));
  }
  for (const { actor, x, y } of easel.tile > 14 ? actors.toReversed() : []) {
    easel.label(actor.name, x, y + 0.42);
    if (actor.count > 1) easel.label(actor.count, x + 0.55, y - 1.75, { colour: "#ffe9a8" });
  }
}
