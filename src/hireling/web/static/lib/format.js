// Values as words.

export const WHO = { rule: "a rule", model: "a model", person: "a person" };

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes}:${two(whole)}` : `${Math.floor(minutes / 60)}:${two(minutes)}:${two(whole)}`;
}

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const number = (value) => NUMBER.format(value);
export const date = (seconds) => DATE.format(seconds * 1000);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const spaced = (name) => String(name).replaceAll("_", " ");
export const plain = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
export const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

/** A call as one would write it in Python. */
export function spell(name, args) {
  const parts = Object.entries(args ?? {}).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return `${name}(${parts.join(", ")})`;
}

/** A worker's colour, by its place in the crew. Neighbours differ the most. */
export const tint = (index) => `hsl(${Math.round(38 + index * 137.5) % 360} 68% 55%)`;
