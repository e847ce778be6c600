// Sums up events into what the panels show: goals, the plan, each worker's doings, and the cost.

import { tint } from "../lib/format.js";

const SPOKEN = new Set(["order", "goals", "finished", "said", "note", "control", "task", "end"]);

export class Board {
  /** The data of the `run` event: limits, tools, scenery. */
  head = { workers: [], tools: [], examples: [], scenery: {}, limits: {} };
  speed = "max";
  paused = false;
  /** By the number of their order: {text, by, goals, worker, ending}. */
  orders = new Map();
  /** The last order, until it has been read. */
  reading = null;
  plan = null;
  /** Steps of the plan that nobody has been given yet, by id. */
  pending = new Map();
  planners = new Set();
  /** By name: {name, colour, command, skill, action, choice, thought, audit, speech}. */
  workers = new Map();
  /** By `seq`: the outcome of each action, and the actions whose outcome waits for a person. */
  outcomes = new Map();
  unsettled = new Map();
  usage = { rule: 0, model: 0, person: 0, refused: 0, tokens: 0, cost: null };
  talk = [];
  reports = [];
  calls = [];
  code = [];
  /** Actions, look-ups and refusals. */
  moves = [];

  take(event) {
    if (SPOKEN.has(event.kind)) this.talk.push(event);
    TAKE.get(event.kind)?.(this, event.data, event, event.worker && this.worker(event.worker));
  }

  worker(name) {
    if (!this.workers.has(name)) this.workers.set(name, { name, colour: tint(this.workers.size) });
    return this.workers.get(name);
  }

  /** The orders in hand, or else the last one. */
  get currentOrders() {
    const all = [...this.orders.values()];
    const open = all.filter((order) => !order.ending);
    return open.length ? open : all.slice(-1);
  }

  /** What came of a move, if anything yet. A look-up or a refusal carries that itself. */
  outcomeOf(move) {
    return (move.kind === "action" ? this.outcomes.get(move.seq) : move)?.data;
  }

  dropWork() {
    this.pending.clear();
    for (const worker of this.workers.values()) worker.command = worker.skill = worker.choice = null;
  }
}

const speak = (worker, text, { time }) => worker && text && (worker.speech = { text, time });

const TAKE = new Map(
  Object.entries({
    run(board, data) {
      Object.assign(board, { head: { ...board.head, ...data }, speed: data.speed, paused: false }).dropWork();
      board.head.workers.forEach((name) => board.worker(name));
    },
    end(board) {
      Object.assign(board, { reading: null, paused: false }).dropWork();
    },
    control(board, data) {
      if (data.name === "speed") board.speed = data.speed;
      else board.paused = data.name === "pause";
    },
    order(board, data, event) {
      board.reading = event;
    },
    goals(board, data, event) {
      board.orders.set(data.order, { ...data, worker: event.worker });
      board.reading = null;
      if (!event.worker) Object.assign(board, { plan: null, reports: [] }).planners.clear();
    },
    progress(board, data) {
      Object.assign(board.orders.get(data.order) ?? {}, { goals: data.goals });
    },
    finished(board, data) {
      board.reading = null;
      Object.assign(board.orders.get(data.order) ?? {}, { ending: data });
      if (board.currentOrders.every((order) => order.ending)) board.dropWork();
    },
    plan(board, data, event) {
      board.plan = { ...data, reason: data.reason ?? board.plan?.reason, time: event.time, seq: event.seq };
      if (data.steps) board.planners.add(data.by);
      if (!data.steps && (data.keep || data.wait)) return;
      board.pending = new Map(data.steps?.map((step) => [step.id, step]));
      for (const { command } of board.workers.values()) board.pending.delete(command?.data.step);
    },
    command(board, data, event, worker) {
      Object.assign(worker, { command: event, choice: null });
      board.pending.delete(data.step);
      speak(worker, data.title, event);
    },
    response(board, data, event, worker) {
      worker.command = worker.skill = worker.choice = null;
      if (data.status === "cancelled") return;
      board.reports.push(event);
      speak(worker, data.status === "done" ? "Done!" : data.text || data.status, event);
    },
    choice: (board, data, event, worker) => (worker.choice = event),
    skill: (board, data, event, worker) => (worker.skill = event),
    reflex: (board, data, event, worker) => speak(worker, `Reflex: ${data.name}`, event),
    said: (board, data, event, worker) => speak(worker, data.text, event),
    thought: (board, data, event, worker) => worker && (worker.thought = event),
    audit: (board, data, event, worker) => worker && (worker.audit = event),
    code: (board, data, event) => board.code.push(event),
    lookup: (board, data, event) => board.moves.push(event),
    action(board, data, event, worker) {
      board.moves.push((worker.action = event));
      board.usage[data.by]++;
    },
    refusal(board, data, event) {
      board.moves.push(event);
      board.usage.refused++;
    },
    outcome(board, data, event) {
      board.outcomes.set(data.action, event);
      const action = data.status === "unknown" && board.moves.findLast(({ seq }) => seq === data.action);
      if (action && !action.data.repeat) board.unsettled.set(data.action, action);
      else board.unsettled.delete(data.action);
    },
    model(board, data, event) {
      board.calls.push(event);
      board.usage.tokens += (data.input_tokens ?? 0) + (data.output_tokens ?? 0);
      if (data.cost != null) board.usage.cost += data.cost;
    },
  }),
);
