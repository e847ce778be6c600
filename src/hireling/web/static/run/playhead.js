// Which moment of a run is on show: the present, or a point in its past, standing or moving.

const LAG = 0.06; // seconds: events take about this long to arrive, and the picture must not run ahead of them
const LONGEST_WAIT = 4; // seconds that a replay spends on a stretch in which nothing happened

export class Playhead {
  /** "live" keeps to the newest event; the others are "playing" and "still". */
  mode = "live";
  time = 0;
  /** Game seconds to the second, in a replay. */
  rate = 1;

  constructor(tape) {
    this.tape = tape;
  }

  /** Moves on by this many seconds. `running` says whether more events may come. */
  tick(seconds, running) {
    const { tape } = this;
    if (this.mode === "live") {
      tape.seek(tape.events.length);
      const { speed } = tape.board;
      const since = running && speed !== "max" ? (Date.now() / 1000 - tape.last?.wall - LAG) * speed : 0;
      this.time = (tape.last?.time ?? 0) + Math.max(since || 0, 0);
    } else if (this.mode === "playing") {
      const next = tape.events[tape.count]?.time ?? 0;
      this.time = Math.max(this.time + seconds * this.rate, next - LONGEST_WAIT * this.rate);
      let count = tape.count;
      while (tape.events[count]?.time <= this.time) count++;
      tape.seek(count);
      if (count === tape.events.length) this.mode = "live";
    }
  }

  jump(count) {
    const { tape } = this;
    tape.seek(Math.min(Math.max(count, this.#first()), tape.events.length));
    this.time = tape.last?.time ?? 0;
    this.mode = tape.count === tape.events.length ? "live" : "still";
  }

  /** To the next event of note, forwards (1) or backwards (-1). */
  step(direction) {
    let count = this.tape.count + direction;
    while (["state", "change"].includes(this.tape.events[count - 1]?.kind)) count += direction;
    this.jump(count);
  }

  toggle(running) {
    if (this.mode === "live" && !running) this.jump(0);
    this.mode = this.mode === "still" ? "playing" : "still";
  }

  #first() {
    return this.tape.events.findIndex((event) => event.kind === "run") + 1;
  }
}
