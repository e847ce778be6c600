// Opens the run that a saved page carries inside itself.

import { h, render } from "./lib/dom.js";
import { complain, logo } from "./lib/parts.js";
import { Screen } from "./run/screen.js";
import { Tape } from "./run/tape.js";

const packed = Uint8Array.from(atob(document.getElementById("run").textContent), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const { about, events } = await new Response(unpacked).json();

render(
  document.body,
  h("header.top", h("span.logo", logo()), h("span.dim", "A recorded run")),
  h("main", { foreign: true }),
);
new Screen(document.querySelector("main"), {
  tape: new Tape(events),
  record: about.record,
  memory: async () => about.memory,
  view: about.record.view.includes("view.js") && (await import("hireling/view/view.js").catch(complain)),
}).open();
