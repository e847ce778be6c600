// The library of skills that models have written.

import { get } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { counted, date } from "../lib/format.js";
import { empty, python } from "../lib/parts.js";

const SHOWN = 200;

export async function skillsPage(root) {
  const { skills } = await get("/skills");

  function draw(search) {
    const found = skills.filter((skill) => Object.values(skill).join(" ").toLowerCase().includes(search.toLowerCase()));
    const oninput = ({ target }) => draw(target.value);
    render(
      root,
      h(
        ".page",
        h(
          ".spread",
          h("h1", "Skills"),
          h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput }),
        ),
        !found.length &&
          empty(skills.length ? "No skill matches." : "No skill has been learned yet. The voyager agent writes them."),
        found.slice(0, SHOWN).map(entry),
        found.length > SHOWN && empty(`Search to see the other ${found.length - SHOWN}.`),
      ),
    );
  }
  draw("");
}

function entry(skill) {
  return h(
    "details.card.entry",
    { key: [skill.game, skill.library, skill.name].join() },
    h(
      "summary",
      h("code", skill.name),
      h("span.dim", skill.description),
      h("span.badge", skill.library === "default" ? skill.game : `${skill.game} · ${skill.library}`),
      h("span.badge.good", `worked ${counted(skill.successes, "time")}`),
      skill.failures > 0 && h("span.badge.bad", `failed ${counted(skill.failures, "time")}`),
      !skill.in_service && h("span.badge.warn", "retired"),
    ),
    python(skill.source),
    h("small.dim", `Version ${skill.version} · ${skill.origin} · ${date(skill.created)}`),
  );
}
