// The realm: the map round the character, its vitals, its journal, and how its skills have risen.

import { Easel, at, clipped, figure, h, line, oval, render, spaced } from "/static/kit.js";
import { drawCorpse, drawMonster } from "./creatures.js";
import { skillGraph } from "./graph.js";
import { MARGIN, drawLand } from "./land.js";
import { journal, vitals } from "./sheet.js";

const TILE = 26; // pixels

export default function mount(root) {
  const layout = (...parts) =>
    h(".realm", h("canvas", { role: "img", "aria-label": "Map round the character" }), parts);
  render(root, layout());
  const easel = new Easel(root.querySelector("canvas"));
  let seen = null;
  return {
    update(moment) {
      if (!moment.state.skills) return;
      // A reading fails now and then, and the last good one is shown in its place.
      const reading = (...path) =>
        path.reduce((inner, key) => inner?.[key], moment.state) ?? moment.history(...path).at(-1)?.[1];
      const [facet, x, y] = ["facet", "x", "y"].map((key) => reading("position", key));
      seen = { facet, x, y, hits: reading("hits"), mana: reading("mana"), followers: reading("followers") };
      render(
        root,
        layout(vitals({ ...moment.state, ...seen }), h(".below", skillGraph(moment), journal(moment.state))),
      );
    },
    animate: (moment) => moment.state[seen?.facet] && draw(easel, moment, seen),
  };
}

function draw(easel, { state, time, rate, speechOf }, { facet, followers, ...tile }) {
  const { rows } = state[facet];
  const size = { columns: rows[0].length, rows: rows.length };
  const [x, y] = easel.glide("hero", [tile.x + 0.5, tile.y + 0.8], 160);
  if (!easel.begin({ ...size, least: TILE, focus: [x, y] })) return;
  const places = Object.entries(state.places).filter(([, place]) => place.facet === facet);
  easel.backdrop(facet, { ...size, margin: MARGIN }, (pen) => drawLand(pen, rows, places));

  const { pen } = easel;
  const beat = time / rate;
  const here = (things) => things.filter((thing) => thing.facet === facet);
  for (const [name, { area }] of places)
    easel.label(spaced(name).toUpperCase(), (area[0] + area[2] + 1) / 2, area[3] + 0.5, { colour: "#ffe9a8" });
  for (const corpse of here(state.corpses)) at(pen, corpse.x + 0.5, corpse.y + 0.8, () => drawCorpse(pen));
  for (let clone = 0; clone < followers; clone++) {
    const angle = 0.5 + (clone * 2 * Math.PI) / state.max_followers;
    pen.globalAlpha = 0.45;
    at(pen, x + 1.5 * Math.cos(angle), y + Math.sin(angle), () => figure(pen, { colour: "#8f7bff" }), 1.3);
  }
  pen.globalAlpha = 1;
  for (const monster of here(state.monsters)) {
    const [left, top] = easel.glide(monster.id, [monster.x + 0.5, monster.y + 0.8], 160);
    at(pen, left, top, () => drawMonster(pen, monster.kind, left < x ? 1 : -1, beat), 1.4);
    easel.label(`${monster.kind} ${monster.hits}`, left, top + 0.5, { colour: "#ffb3a6" });
  }
  at(pen, x, y, () => drawHero(pen, state, (state.monsters[0]?.x ?? tile.x) + 0.55 < x ? -1 : 1, beat), 1.4);
  const speech = speechOf("hero");
  if (speech) easel.bubble(clipped(speech, 44), x, y - 1.7, "#5b4bc4");
}

function drawHero(pen, { alive, hidden, activity, weapon }, facing, beat) {
  const aura = { casting: "#b79bff", meditating: "#7fd8ff" }[activity];
  if (aura) oval(pen, `${aura}80`, 0, 0, 0.6 + 0.08 * Math.sin(beat * 8), 0.26);
  pen.globalAlpha = alive && !hidden ? 1 : 0.5;
  figure(pen, {
    colour: alive ? "#5b4bc4" : "#e8f1ff",
    facing,
    stride: activity === "walking" ? Math.sin(beat * 18) : 0,
    swing: activity === "fighting" ? Math.sin(beat * 12) : 0,
    tool: weapon === "fists" ? null : () => line(pen, "#e6eef6", 0.08, [0, 0, 0, -0.62]),
  });
}
