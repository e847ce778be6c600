// Small pieces that many pages show.

import { h } from "./dom.js";
import { WHO } from "./format.js";

const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  stop: "M6 6h12v12H6z",
  back: "M6 5h1v14H6zM19 5v14L9 12z",
  forward: "M17 5h1v14h-1zM5 5v14l10-7z",
  hand: "M6 3l13 9-6 1.5L10 20z",
  send: "M4 5l16 7-16 7 3-7z",
  save: "M11 4h2v7h3l-4 5-4-5h3zM5 20h14",
  theme: "M19 14.5A8 8 0 1 1 9.5 5a7 7 0 0 0 9.5 9.5z",
};
const TONES = {
  good: ["done", "confirmed", "accepted", "kept", "passed"],
  bad: ["failed", "rejected", "refused", "error"],
  warn: ["unknown", "unclear", "limit", "escalated", "interrupted", "claimed", "paused", "expired"],
  live: ["running"],
};
const PYTHON =
  /(#.*)|("""[^]*?"""|"[^"\n]*"|'[^'\n]*')|\b(def|return|if|elif|else|for|while|in|not|and|or|is|try|except|finally|raise|break|continue|pass|as|lambda|None|True|False)\b/;

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));
export const toneOf = (status) => Object.keys(TONES).find((tone) => TONES[tone].includes(status));
export const badge = (status) => h("span.badge", { class: toneOf(status) }, status);
export const decider = (by) => h("span.badge", { class: `by-${by}`, title: `Decided by ${WHO[by]}` }, by);
export const empty = (...words) => h("p.empty", words);
export const json = (value) => h("pre", JSON.stringify(value, null, 2));

export function button(name, label, onclick, props) {
  return h("button", { type: "button", onclick, ...props }, name && icon(name), label && h("span", label));
}

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));

/** `choices` are values, or [value, label] pairs. */
export function select(props, choices) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const options = pairs.map(([value, label]) => h("option", { value: String(value) }, label));
  return h("select", props, options);
}

export function meter(share, label, colour) {
  const percent = Math.round(100 * Math.min(1, Math.max(0, share || 0)));
  const props = { role: "progressbar", "aria-label": label, "aria-valuenow": percent };
  return h("span.meter", props, h("i", { style: `width:${percent}%;${colour ? `background:${colour}` : ""}` }));
}

export function python(source) {
  const kinds = [null, "comment", "string", "keyword"];
  const pieces = source.split(PYTHON).map((text, at) => text && (at % 4 ? h(`span.${kinds[at % 4]}`, text) : text));
  return h("pre.code", { tabindex: 0 }, pieces.filter(Boolean));
}

export function logo() {
  return [h("img", { src: new URL("../icon.svg", import.meta.url).href, alt: "" }), h("span", "Hireling")];
}

/** Tells of a refusal for a while, without taking the focus. */
export function complain(error) {
  document.querySelector(".toast")?.remove();
  const toast = Object.assign(document.createElement("p"), { className: "toast", role: "alert" });
  toast.textContent = error.message;
  toast.onanimationend = () => toast.remove();
  document.body.append(toast);
}
