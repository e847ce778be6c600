// A run's events, and what was so after any number of them.

import { Board } from "./board.js";

export class Tape {
  /** How many events have taken effect. An event's `seq` is its place in `events`, counted from 1. */
  count = 0;
  state = {};
  board = new Board();
  #series = new Map();

  constructor(events = []) {
    this.events = events;
  }

  get last() {
    return this.events[this.count - 1];
  }

  seek(count) {
    if (count < this.count) Object.assign(this, { count: 0, state: {}, board: new Board() });
    const whole = this.#lastWholeState(count);
    for (; this.count < count; this.count++) {
      const event = this.events[this.count];
      if (event.kind !== "state" && event.kind !== "change") this.board.take(event);
      else if (this.count >= whole) this.state = edits(event).reduce(edit, this.state);
    }
  }

  /** Each value that this place in the state has had so far, as [time, value]. */
  history(...path) {
    const key = JSON.stringify(path);
    if (!this.#series.has(key)) this.#series.set(key, { read: 0, points: [] });
    const series = this.#series.get(key);
    for (; series.read < this.count; series.read++) {
      const event = this.events[series.read];
      for (const [place, fresh] of edits(event)) {
        if (!place.every((step, depth) => step === path[depth])) continue;
        const value = path.slice(place.length).reduce((inner, step) => inner?.[step], fresh);
        if (value != null && value !== series.points.at(-1)?.[1]) series.points.push([event.time, value, event.seq]);
      }
    }
    return series.points.filter(([, , seq]) => seq <= this.count);
  }

  #lastWholeState(count) {
    let index = count - 1;
    while (index > this.count && this.events[index].kind !== "state") index--;
    return index;
  }
}

function edits({ kind, data }) {
  return kind === "state" ? [[[], data.state]] : kind === "change" ? data.patch : [];
}

/** `[path, value]` sets, and `[path]` removes. */
function edit(state, [path, ...fresh]) {
  const value = typeof fresh[0] === "object" ? structuredClone(fresh[0]) : fresh[0];
  if (!path.length) return value;
  const parent = path.slice(0, -1).reduce((inner, step) => inner[step], state);
  // Not by assignment, since a game may call a key "__proto__".
  if (fresh.length)
    Object.defineProperty(parent, path.at(-1), { value, writable: true, enumerable: true, configurable: true });
  else delete parent[path.at(-1)];
  return state;
}
