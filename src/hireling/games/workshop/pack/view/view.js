// The workshop: a map with the crew at work on it, and the town's stock.

import { Easel, button, clipped, h, noise, pictures, render, spaced } from "/static/kit.js";
import { drawBuilding, drawPile, drawSite } from "./buildings.js";
import { drawActor, drawProgress, placeOf, poseOf, shareOf } from "./crew.js";
import { drawItem } from "./items.js";
import { MARGIN, drawLand, drawTree } from "./land.js";

const CLOSE_UP = 32; // pixels to a tile
const pictureOf = pictures(drawItem);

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
    const icon = h("img", { src: pictureOf(item), alt: "" });
    return count > 0 && h("li", { "data-item": item }, icon, h("b", { key: count }, count), h("span", spaced(item)));
  });
}

function draw(easel, { state, scenery: { map }, time, rate, playable, colourOf, speechOf }, close) {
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

  // The beat is in real seconds, so that legs and flames move alike at any speed.
  const sprites = spritesOf(state, actors, { time, beat: time / rate, colourOf }).sort((a, b) => a.y - b.y);
  for (const { x, y, paint, look } of sprites)
    easel.stamp(paint.name + JSON.stringify(look), x, y, (pen) => paint(pen, look));
  for (const { actor, x, y } of actors) drawProgress(easel.pen, actor.task, time, x, y);
  for (const { actor, x, y } of actors) {
    const speech = speechOf(actor.name);
    if (speech) easel.bubble(clipped(speech, 40), x, y - (actor.item ? 2.2 : 1.55), colourOf(actor.name));
  }
  for (const { actor, x, y } of easel.tile > 14 ? actors.toReversed() : []) {
    easel.label(actor.name, x, y + 0.42);
    if (actor.count > 1) easel.label(actor.count, x + 0.55, y - 1.75, { colour: "#ffe9a8" });
  }
  // A person who plays needs the ids that the tools take.
  for (const { id, x, y } of playable ? thingsOf(state) : []) easel.label(id, x + 0.5, y + 1.1, { size: 9 });
}

const thingsOf = (state) => [...state.structures, ...state.sites, ...state.piles, ...state.trees];

/** A sprite's `look` is all that its `paint` reads, in coarse steps, so that few pictures of it are needed. */
function spritesOf(state, actors, { time, beat, colourOf }) {
  const work = (thing, verb) =>
    actors.find(({ actor: { task } }) => task?.verb === verb && task.target === thing.id)?.actor.task;
  const things = thingsOf(state);
  const steps = (share) => Math.round(share * 12) / 12;
  const each = (list, paint, lookOf) =>
    list.map((thing) => ({ x: thing.x + 0.5, y: thing.y + 0.78, paint, look: lookOf(thing) }));
  const outside = ({ kind, only, goods }) => ({ kind, only, items: Object.keys(goods).slice(0, 3) });
  return [
    ...each(state.piles, drawPile, outside),
    ...each(state.sites, drawSite, (site) => ({ ...outside(site), share: steps(shareOf(work(site, "build"), time)) })),
    ...each(state.structures, drawBuilding, (building) => ({
      ...outside(building),
      phase: work(building, "craft") && steps(beat % 1),
    })),
    ...each(state.trees, drawTree, (tree) => ({
      breed: Math.floor(6 * noise(tree.x, tree.y)),
      growth: steps(shareOf({ start: tree.grown_at - state.rules.seconds.grow, end: tree.grown_at }, time)),
      sway: work(tree, "fell") ? Math.round(Math.sin(beat * 14)) : 0,
    })),
    ...actors.map(({ actor, x, y }) => {
      const target = things.find(({ id }) => id === actor.task?.target);
      return { x, y, paint: drawActor, look: { ...poseOf(actor, target, time, beat), colour: colourOf(actor.name) } };
    }),
  ];
}
