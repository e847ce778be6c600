// How far each skill has risen since the start.

import { clock, h } from "/static/kit.js";

const COLOURS = ["#a68cff", "#6fcf97", "#5aa9f5", "#f28fb1", "#f0a830"];

export function skillGraph({ state, history }) {
  const skills = Object.entries(state.skills).map(([name, level], index) => {
    const points = history("skills", name);
    return { name, level, points, gain: level - points[0][1], colour: COLOURS[index % COLOURS.length] };
  });
  const start = skills[0].points[0][0];
  const most = Math.max(1, ...skills.map(({ gain }) => gain));
  const curve = ({ points, level, colour }) => {
    const place = ([time, value]) =>
      `${(100 * (time - start)) / Math.max(state.time - start, 1)},${100 - (98 * (value - points[0][1])) / most}`;
    return h("polyline", { points: [...points, [state.time, level]].map(place).join(" "), stroke: colour });
  };
  const key = ({ name, level, gain, colour }) =>
    h(
      "li",
      h("i", { style: `background:${colour}` }),
      h("span", name),
      h("b", level.toFixed(1)),
      h("em", gain > 0 && `+${gain.toFixed(1)}`),
    );
  return h(
    "section.skills",
    h("h3", `Skill gained in ${clock(state.time - start)}`),
    h(
      "svg",
      { viewBox: "0 0 100 101", preserveAspectRatio: "none", "aria-hidden": "true" },
      skills.toReversed().map(curve),
    ),
    h("ul", skills.map(key)),
  );
}
