// Choose a game, say what is to be done, and send the crew off.

import { get, post } from "../lib/api.js";
import { h, render, submitted } from "../lib/dom.js";
import { button, field, select } from "../lib/parts.js";

const AGENTS = {
  crew: "A manager, and workers who act at once",
  "two-speed": "A slow planner and one fast worker",
  voyager: "Finds its own tasks and writes skills",
  peers: "Skill writers with no manager",
  single: "One model decision a turn",
  memory: "One decision a turn, with a notebook",
  tools: "The game's tools as function calls",
  sdk: "The OpenAI Agents SDK's loop",
  person: "You play",
};
const PLAYBOOKS = [
  ["", "Use it"],
  ["methods", "Skills only: the model plans"],
  ["all", "None of it"],
];

export async function startPage(root) {
  const menu = await get("/menu");
  // The game that understands the most kinds of order makes the best first impression.
  const games = menu.games.toSorted((a, b) => b.examples.length - a.examples.length);
  const page = {
    game: games.find(({ name }) => name === localStorage.game) ?? games[0],
    agent: null,
    busy: false,
    fault: null,
  };
  const change = (changes) => draw(Object.assign(page, changes));

  async function start(values) {
    const given = Object.entries(values).filter(([, value]) => value.trim() !== "");
    // With an order in words, the run stays for the next one.
    const body = { ...Object.fromEntries(given), game: page.game.name, stay: Boolean(values.order?.trim()) };
    change({ busy: true, fault: null });
    try {
      location.hash = `#/runs/${(await post("/runs", body)).run_id}`;
      localStorage.game = page.game.name;
    } catch (error) {
      change({ busy: false, fault: error.message });
    }
  }

  function draw() {
    const cards = games.map((game) => card(game, game === page.game, () => change({ game, agent: null, fault: null })));
    render(
      root,
      h(
        ".page",
        h(
          ".hero",
          h("h1", "What shall the crew do?"),
          h("p.dim", "Give an order in plain words, and agents carry it out in the game."),
        ),
        h(".games", { role: "radiogroup", "aria-label": "Game" }, cards),
        orderForm(menu, page, change, start),
      ),
    );
  }
  draw();
}

function card(game, checked, onchange) {
  const cover = game.view.find((name) => name.startsWith("cover."));
  return h(
    "label.game",
    h("input", { type: "radio", name: "game", "aria-label": game.name, checked, onchange }),
    cover
      ? h("img.cover", { src: `/views/${encodeURIComponent(game.name)}/${cover}`, alt: "" })
      : h(".cover", game.name[0]),
    h("h2", game.name),
    h("p.dim", game.about),
  );
}

function orderForm(menu, { game, agent: picked, busy, fault }, change, start) {
  const agent = picked ?? game.agent;
  const suggest = (text) => (event) => Object.assign(event.target.form.elements.order, { value: text }).focus();
  const byHand = ({ currentTarget: { form } }) => {
    const values = Object.fromEntries(new FormData(form));
    // A person wants a world that they do not know yet, and no pause between turns.
    const seed = values.seed || (game.scenarios.length ? String(Math.floor(Math.random() * 1e6)) : "");
    start({ ...values, agent: "person", model: "none", order: "", seed, speed: game.turn_based ? "max" : "" });
  };
  const whole = (name, min, placeholder) => h("input", { name, type: "number", min, placeholder });
  return h(
    "form.order.card",
    { key: game.name, onsubmit: submitted(start) },
    h(
      ".ask",
      h("input", {
        name: "order",
        "aria-label": "Order",
        placeholder: game.order ?? "Your order",
        autocomplete: "off",
      }),
      h("button.primary", { disabled: busy }, busy ? "Starting…" : "Start"),
      button("hand", "Play it yourself", byHand, { disabled: busy }),
    ),
    fault && h("p.fault", { role: "alert" }, fault),
    h(
      ".examples",
      game.examples.map((text) => button(null, text, suggest(text))),
    ),
    h(
      ".fields",
      field(
        "Agent",
        select({ name: "agent", value: agent, onchange: ({ target }) => change({ agent: target.value }) }, menu.agents),
      ),
      field("Model", select({ name: "model" }, menu.models)),
      game.scenarios.length > 0 && field("Scenario", select({ name: "scenario" }, game.scenarios)),
      field("Playbook", select({ name: "no_playbook" }, PLAYBOOKS)),
      field("Workers", whole("workers", 1, "usual")),
      field("Seed", whole("seed", 0)),
    ),
    Object.hasOwn(AGENTS, agent) && h("small.dim", `${agent}: ${AGENTS[agent]}.`),
  );
}
