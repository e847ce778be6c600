// What a pack's view may import, as "/static/kit.js".

export { h, render, submitted } from "./lib/dom.js";
export { Easel } from "./lib/easel.js";
export { figure } from "./lib/figure.js";
export { clipped, clock, number, spaced } from "./lib/format.js";
export { button, meter } from "./lib/parts.js";
export { at, box, line, noise, oval, patch, pictures, shape } from "./lib/strokes.js";
