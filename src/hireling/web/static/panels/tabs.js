// The panels beside the game, one at a time.

import { h } from "../lib/dom.js";
import { stateView } from "../run/general.js";
import { codePanel } from "./code.js";
import { journalPanel } from "./journal.js";
import { mindPanel } from "./mind.js";
import { planPanel } from "./plan.js";
import { playPanel } from "./play.js";

const PANELS = {
  Plan: planPanel,
  Mind: mindPanel,
  Code: codePanel,
  Journal: journalPanel,
  State: ({ tape }) => h(".general", stateView(tape.state)),
  Play: playPanel,
};

export function tabs(screen) {
  const names = Object.keys(PANELS).filter((name) => name !== "Play" || screen.running);
  const current = names.includes(screen.chosen.tab) ? screen.chosen.tab : names[0];
  const onkeydown = ({ key, currentTarget }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const index = (names.indexOf(screen.chosen.tab) + step + names.length) % names.length;
    screen.choose({ tab: names[index] });
    currentTarget.children[index].focus();
  };
  const tab = (name) => {
    const props = { role: "tab", "aria-selected": String(name === current), tabindex: name === current ? 0 : -1 };
    return h("button", { ...props, onclick: () => screen.choose({ tab: name }) }, name);
  };
  return h(
    "section.panels",
    h(".tabs", { role: "tablist", onkeydown }, names.map(tab)),
    h(".panel", { key: current, role: "tabpanel", "aria-label": current, tabindex: 0 }, PANELS[current](screen)),
  );
}
