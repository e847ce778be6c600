// One run on the screen: its game's view, the conversation, the panels and the timeline.

import { h, render } from "../lib/dom.js";
import { complain } from "../lib/parts.js";
import { detail } from "../panels/detail.js";
import { tabs } from "../panels/tabs.js";
import { talk } from "../panels/talk.js";
import { bar } from "./bar.js";
import generalView from "./general.js";
import { Playhead } from "./playhead.js";
import { quests } from "./quests.js";
import { tally, timeline } from "./timeline.js";

const REDRAW_MS = 250; // for what changes with time alone: the clock, a plan's expiry
const SPEECH_SECONDS = 2.5;
const SETTLE_MS = 1500; // a view that stands still is drawn for this long, so that its camera can come to rest

export class Screen {
  /** What the reader has chosen to look at. */
  chosen = { tab: "Plan", event: null, kinds: "", search: "", tool: null };
  memory = {};
  lost = false;
  #view = null;
  #stale = true;
  #drawn = { count: -1, at: 0 };
  #stirred = 0;

  /**
   * `source` has {tape, record, view, memory()}. One with a server behind it also has send(control, body),
   * `download` and `signal`.
   */
  constructor(root, source) {
    Object.assign(this, {
      root,
      source,
      tape: source.tape,
      record: source.record,
      playhead: new Playhead(source.tape),
    });
  }

  get board() {
    return this.tape.board;
  }

  get running() {
    return Boolean(this.source.send) && this.record.status === "running";
  }

  /** Whether the reader may act in the game now. */
  get playable() {
    return this.running && this.playhead.mode === "live" && (this.board.paused || this.record.agent === "person");
  }

  open() {
    this.playhead.tick(0, this.running);
    this.playhead.rate = this.board.head.pace ?? 1;
    if (this.record.agent === "person") this.chosen.tab = "Play";
    this.#draw();
    this.#mount(this.source.view?.default ?? generalView);
    for (const kind of ["keydown", "click", "resize"]) {
      addEventListener(kind, (event) => this.#heed(event), { signal: this.source.signal });
    }
    this.#frame(performance.now(), performance.now());
  }

  /** Call this after changing anything that is on show. */
  touch() {
    this.#stale = true;
  }

  choose(choices) {
    Object.assign(this.chosen, choices);
    this.touch();
  }

  /** Uses a control. The answer is undefined if it was refused, which the reader is told. */
  send(control, body) {
    return this.source.send(control, body).catch(complain);
  }

  #mount(mount) {
    const stage = this.root.querySelector(".stage");
    stage.replaceChildren();
    const act = (tool, args = {}, worker) => this.send("act", { tool, arguments: args, worker });
    this.#guarded(() => (this.#view = mount(stage, { act })));
    this.#stale = true;
  }

  /** A pack's view is someone else's code, and must not take the controls down with it. */
  #guarded(work) {
    try {
      work();
    } catch (error) {
      complain(new Error(`The game's view failed, so the general one is shown. ${error}`));
      this.#mount(generalView);
    }
  }

  #frame(now, before) {
    if (this.source.signal?.aborted) return;
    requestAnimationFrame((next) => this.#frame(next, now));
    this.playhead.tick(Math.min(Math.max(now - before, 0) / 1000, 0.25), this.running);
    const moving = this.playhead.mode === "playing" || (this.playhead.mode === "live" && this.running);
    const changed = this.#stale || this.#drawn.count !== this.tape.count;
    if (changed || (moving && now - this.#drawn.at > REDRAW_MS)) this.#draw(now);
    if (changed || moving) this.#stirred = now;
    if (!this.tape.count || now - this.#stirred > SETTLE_MS) return;
    const moment = this.#moment();
    this.#guarded(() => {
      if (changed) this.#view.update?.(moment);
      this.#view.animate?.(moment);
    });
  }

  #moment() {
    const { tape, board, playhead, playable } = this;
    const live = playhead.mode === "live" && board.speed !== "max";
    const rate = live ? board.speed : playhead.rate;
    const over = tape.last.kind === "end";
    return {
      state: tape.state,
      scenery: board.head.scenery,
      time: playhead.time,
      rate,
      playable,
      moves: board.moves,
      outcomeOf: (move) => board.outcomeOf(move),
      history: (...path) => tape.history(...path),
      colourOf: (name) => board.worker(name).colour,
      speechOf(name) {
        const { speech } = board.worker(name);
        return !over && playhead.time - speech?.time < SPEECH_SECONDS * rate ? speech.text : null;
      },
    };
  }

  #draw(now = 0) {
    [this.#stale, this.#drawn] = [false, { count: this.tape.count, at: now }];
    const stage = h(".stage", { foreign: true, role: "region", "aria-label": "The game" });
    render(
      this.root,
      h(
        ".run",
        bar(this),
        h(".theatre", quests(this), stage, timeline(this), tally(this)),
        h(".side", talk(this), tabs(this)),
        detail(this),
      ),
    );
    const dialog = this.root.querySelector("dialog");
    if (this.chosen.event && !dialog.open) dialog.showModal();
  }

  #heed(event) {
    this.#stirred = performance.now();
    const typing = event.target.matches?.("input:not([type=range]), textarea, select");
    if (event.type !== "keydown" || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const keys = {
      k: () => this.playhead.toggle(this.running),
      j: () => this.playhead.step(-1),
      l: () => this.playhead.step(1),
      p: () => this.running && this.send(this.board.paused ? "proceed" : "pause"),
      "/": () => this.root.querySelector(".talk input")?.focus(),
    };
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
    this.touch();
  }
}
