// Says which run this is, and holds a person's controls over it.

import { h } from "../lib/dom.js";
import { badge, button, icon, select } from "../lib/parts.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32, 64];
const FINAL = ["done", "claimed", "unclear"];

/** The usual speeds, with this one among them. */
export function speedChoices(speed) {
  const speeds = [...new Set([...SPEEDS, speed])].filter(Number.isFinite).sort((a, b) => a - b);
  return speeds.map((value) => [value, `${value}×`]);
}

export function bar(screen) {
  const { record, source } = screen;
  const { head } = screen.board;
  const present = presentOf(screen);
  const about = [record.agent, record.agent !== "person" && head.model, head.seed != null && `seed ${head.seed}`];
  const resumable = source.send && !screen.running && !FINAL.includes(record.status);
  return h(
    ".bar",
    h("h1", record.game),
    h("span.status", { role: "status" }, badge(screen.running && present.paused ? "paused" : record.status)),
    h("span.dim.about", screen.lost ? "The console does not answer. Trying again…" : about.filter(Boolean).join(" · ")),
    h(
      ".controls",
      { role: "group", "aria-label": "Controls" },
      screen.running && controls(screen, present),
      resumable && button("play", "Resume", () => screen.send("resume")),
      !screen.running && source.download && h("a.button", { href: source.download }, icon("save"), "Save replay"),
    ),
  );
}

/** The controls act on the run as it is now, even while its past is on show. */
function presentOf({ tape, board }) {
  const present = { paused: board.paused, speed: board.speed };
  for (const { kind, data } of tape.events.slice(tape.count)) {
    if (kind === "run") Object.assign(present, { paused: false, speed: data.speed });
    if (kind === "control") Object.assign(present, data.name === "speed" ? data : { paused: data.name === "pause" });
  }
  return present;
}

function controls(screen, { paused, speed }) {
  const setSpeed = ({ target: { value } }) => screen.send("speed", { speed: value === "max" ? value : Number(value) });
  const takeControl = () => {
    screen.playhead.jump(Infinity);
    screen.choose({ tab: "Play" });
    screen.send("pause");
  };
  const choices = [...speedChoices(speed), ["max", "max"]];
  return [
    screen.board.head.pace != null &&
      select({ "aria-label": "Speed", value: String(speed), onchange: setSpeed }, choices),
    screen.record.agent !== "person" && [
      paused
        ? button("play", "Proceed", () => screen.send("proceed"), { class: "primary" })
        : button("pause", "Pause", () => screen.send("pause")),
      button("hand", "Take control", takeControl),
    ],
    button("stop", "Stop", () => screen.send("stop"), { class: "danger" }),
  ];
}
