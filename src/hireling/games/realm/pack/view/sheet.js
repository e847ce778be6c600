// The character's vitals, and the game's journal.

import { clock, h, meter, number, spaced } from "/static/kit.js";

const TONES = new Map([
  ...["hurt", "died", "refused", "blocked", "interrupted", "appeared", "decayed"].map((event) => [event, "bad"]),
  ...["gained", "killed", "healed", "resurrected"].map((event) => [event, "good"]),
]);

export function vitals(state) {
  const bar = (name, value, most, colour) => [
    h("span", name),
    meter(value / most, name, colour),
    h("b", `${value ?? "?"}/${most}`),
  ];
  const doing = [
    state.alive ? state.activity : "a ghost",
    state.hidden && "hidden",
    state.bandaging && "bandaging",
    state.place,
  ];
  const goods = Object.entries({ ...state.backpack, "in the bank": state.bank_gold }).filter(([, count]) => count);
  return h(
    "section.vitals",
    { "aria-label": "Vitals" },
    h("h3", doing.filter(Boolean).join(" · ")),
    h(
      ".bars",
      bar("Hits", state.hits, state.max_hits, "#ef5f52"),
      bar("Mana", state.mana, state.max_mana, "#5aa9f5"),
      bar("Followers", state.followers, state.max_followers, "#a68cff"),
    ),
    h("p", [...goods.map(([name, count]) => `${number(count)} ${spaced(name)}`), `wields ${state.weapon}`].join(" · ")),
  );
}

export function journal(state) {
  const entry = ({ time, event, text }) => h("li", { class: TONES.get(event) }, h("time", clock(time)), text);
  return h("section.log", h("h3", "Journal"), h("ul", state.journal.map(entry)));
}
