// The avatar and its helpers. The state gives each task's start and end, and they are drawn in between.

import { at, box, figure, line, oval } from "/static/kit.js";
import { drawItem } from "./items.js";

const SCALE = 1.35;
const HEADS = { fell: "#cfd3d9", mine: "#8d95a3", build: "#6b4423", craft: "#6b4423" };

export const shareOf = (task, time) =>
  (task && Math.min(Math.max((time - task.start) / (task.end - task.start), 0), 1)) || 0;

export function placeOf({ x, y, task }, time) {
  if (task?.verb !== "walk") return [x, y];
  const legs = task.path.slice(1).map((to, index) => [task.path[index], to]);
  const length = ([from, to]) => Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]);
  let gone = shareOf(task, time) * legs.reduce((sum, leg) => sum + length(leg), 0);
  for (const [from, to] of legs) {
    const share = gone / length([from, to]);
    if (share <= 1) return from.map((start, axis) => start + (to[axis] - start) * share);
    gone -= length([from, to]);
  }
  return task.path.at(-1);
}

export function poseOf({ x, item, task }, target, time, beat) {
  const verb = time < task?.end ? task.verb : null;
  const wave = (pace) => Math.round(2 * Math.sin(beat * pace)) / 2;
  return {
    item,
    head: HEADS[verb],
    facing: (verb === "walk" ? task.path.at(-1)[0] : target?.x) < x ? -1 : 1,
    stride: verb === "walk" ? wave(18) : 0,
    swing: verb in HEADS ? wave(14) : 0,
  };
}

export function drawActor(pen, { item, head, ...pose }) {
  const tool = () => {
    line(pen, "#8a5a2e", 0.07, [0, 0.05, 0, -0.45]);
    box(pen, head, -0.08, -0.52, 0.28, 0.18, 0.04);
  };
  at(pen, 0, 0, () => figure(pen, { ...pose, tool: head && tool }), SCALE);
  if (item) {
    oval(pen, "#fffdf6d0", 0, -1.75, 0.42);
    at(pen, 0, -1.75, () => drawItem(pen, item), 0.72);
  }
}

export function drawProgress(pen, task, time, x, y) {
  if (!(task?.verb in HEADS)) return;
  box(pen, "#1b1a17c0", x - 0.55, y + 0.72, 1.1, 0.2, 0.1);
  box(pen, "#ffd45e", x - 0.51, y + 0.76, 1.02 * shareOf(task, time), 0.12, 0.06);
}
