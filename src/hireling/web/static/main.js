// The console's frame, and the choice of page by the address.

import { h, render } from "./lib/dom.js";
import { button, logo } from "./lib/parts.js";
import { referencePage } from "./pages/reference.js";
import { reportsPage } from "./pages/reports.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { skillsPage } from "./pages/skills.js";
import { startPage } from "./pages/start.js";

// A page is `async (root, {id, signal})`. The signal is aborted when the reader leaves it.
const PAGES = {
  "": ["New run", startPage],
  runs: ["Runs", (root, place) => (place.id ? runPage : runsPage)(root, place)],
  skills: ["Skills", skillsPage],
  reports: ["Reports", reportsPage],
  api: ["API", referencePage],
};
let visit = new AbortController();

function useTheme(theme) {
  document.documentElement.style.colorScheme = theme ?? "";
}

function switchTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  if (localStorage.theme) delete localStorage.theme;
  else localStorage.theme = dark ? "light" : "dark";
  useTheme(localStorage.theme);
}

async function open() {
  const [, name = "", id] = location.hash.split("/");
  const current = Object.hasOwn(PAGES, name) ? name : "";
  const [title, page] = PAGES[current];
  const links = Object.entries(PAGES).map(([path, [label]]) =>
    h("a", { href: `#/${path}`, "aria-current": path === current && "page" }, label),
  );
  render(
    document.body,
    h(
      "header.top",
      h("a.logo", { href: "#/", "aria-label": "Hireling" }, logo()),
      h("nav", { "aria-label": "Pages" }, links),
      button("theme", null, switchTheme, { class: "quiet", "aria-label": "Switch between light and dark" }),
    ),
    h("main", { key: location.hash, foreign: true }),
  );
  document.title = `${title} · Hireling`;
  visit.abort();
  visit = new AbortController();
  const root = document.querySelector("main");
  try {
    await page(root, { id: id && encodeURIComponent(id), signal: visit.signal });
  } catch (error) {
    render(root, h(".page", h("h1", "That did not work"), h("p", { role: "alert" }, error.message)));
  }
}

useTheme(localStorage.theme);
addEventListener("hashchange", open);
open();
