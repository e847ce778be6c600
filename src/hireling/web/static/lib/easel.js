// A canvas for a tile map, sharp at any size, with a camera that glides.

import { box, shape } from "./strokes.js";

const FONT = "system-ui, sans-serif";
const EASE_MS = 70;
const LEEWAY = 0.25;
const MOST_STAMPS = 1000;
const LEAP = 8; // tiles: further than this, a thing is set down and does not glide

export class Easel {
  #size = [0, 0];
  #aim = [];
  #camera = null;
  #backdrop = {};
  #stamps = new Map();
  #places = new Map();
  #last = 0;
  #elapsed = 0;
  #written = [];

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    new ResizeObserver(([{ contentRect }]) => (this.#size = [contentRect.width, contentRect.height])).observe(canvas);
  }

  /**
   * Starts a frame, after which the pen's unit is one tile. The whole map is shown if its tiles can be `least` pixels
   * wide; else the camera follows `focus`. False if there is no room to draw in.
   */
  begin({ columns, rows, least, focus }) {
    const [width, height] = this.#size;
    if (!width || !height) return false;
    const now = performance.now();
    [this.#elapsed, this.#last, this.#written] = [now - this.#last, now, []];
    const [wide, high] = this.#size.map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== wide || this.canvas.height !== high)
      Object.assign(this.canvas, { width: wide, height: high });
    this.tile = Math.max(least, Math.min(width / columns, height / rows));
    const within = (at, seen, all) => (seen >= all ? all / 2 : Math.min(Math.max(at, seen / 2), all - seen / 2));
    // The camera rests while the focus stays in the middle of the picture.
    const strayed = (axis) => !(Math.abs(focus[axis] - this.#aim[axis]) * this.tile < LEEWAY * this.#size[axis]);
    if (strayed(0) || strayed(1)) this.#aim = focus;
    const wanted = [within(this.#aim[0], width / this.tile, columns), within(this.#aim[1], height / this.tile, rows)];
    this.#camera = this.#towards(this.#camera ?? wanted, wanted, 6 * EASE_MS);
    const unit = this.tile * devicePixelRatio;
    const corner = [wide / 2 - this.#camera[0] * unit, high / 2 - this.#camera[1] * unit].map(Math.round);
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, wide, high);
    this.pen.setTransform(unit, 0, 0, unit, ...corner);
    this.pen.lineCap = this.pen.lineJoin = "round";
    return true;
  }

  /** Draws what never moves, with `margin` tiles round the map. `paint` is called only when `key` or the zoom changes. */
  backdrop(key, { columns, rows, margin }, paint) {
    const { a: unit, e: left, f: top } = this.pen.getTransform();
    const edge = Math.round(margin * unit);
    if (this.#backdrop.key !== key || this.#backdrop.unit !== unit) {
      const picture = painted(columns * unit + 2 * edge, rows * unit + 2 * edge, unit, edge, edge, paint);
      this.#backdrop = { key, unit, picture };
    }
    this.#copy(this.#backdrop.picture, left - edge, top - edge);
  }

  /**
   * Draws a thing that stands on x, y and fits in the 4 by 4 tiles round it. `paint(pen)` is called once for each
   * `key` and zoom, and its picture kept: copying that is far quicker than filling shapes.
   */
  stamp(key, x, y, paint) {
    const { a: unit, e: left, f: top } = this.pen.getTransform();
    if (this.#stamps.unit !== unit || this.#stamps.size > MOST_STAMPS)
      this.#stamps = Object.assign(new Map(), { unit });
    const [across, down] = [Math.round(2 * unit), Math.round(2.5 * unit)];
    if (!this.#stamps.has(key)) this.#stamps.set(key, painted(4 * unit, 4 * unit, unit, across, down, paint));
    this.#copy(this.#stamps.get(key), Math.round(left + x * unit) - across, Math.round(top + y * unit) - down);
  }

  /** Where to draw a thing on its way to `place`, since states come in steps. */
  glide(name, place, milliseconds = EASE_MS) {
    const from = this.#places.get(name) ?? place;
    const far = Math.hypot(from[0] - place[0], from[1] - place[1]) > LEAP;
    this.#places.set(name, far ? place : this.#towards(from, place, milliseconds));
    return this.#places.get(name);
  }

  /** Outlined text, of one size at any zoom. It is left out where it would cover other text. */
  label(text, x, y, { colour = "#fff", size = 11 } = {}) {
    this.#inPixels(x, y, (pen, left, top) => {
      Object.assign(pen, { font: `700 ${size}px ${FONT}`, fillStyle: colour, strokeStyle: "#1b1a17d0", lineWidth: 3 });
      const { width } = pen.measureText(text);
      if (!this.#claim(left - width / 2, top - size / 2, width, size)) return;
      pen.strokeText(text, left, top);
      pen.fillText(text, left, top);
    });
  }

  /** A speech bubble that points at x, y. It moves up to clear others, and is left out if there is no room. */
  bubble(text, x, y, colour) {
    this.#inPixels(x, y, (pen, tipX, tipY) => {
      if (tipX < 0 || tipX > this.#size[0] || tipY > this.#size[1]) return;
      pen.font = `600 12px ${FONT}`;
      const width = pen.measureText(text).width + 18;
      const left = Math.min(Math.max(tipX - width / 2, 4), this.#size[0] - width - 4);
      const top = [28, 56, 84].map((rise) => Math.max(tipY - rise, 4)).find((y) => this.#claim(left, y, width, 26));
      if (top === undefined) return;
      pen.globalAlpha = 0.96;
      shape(pen, colour, [tipX - 5, top + 21, tipX + 5, top + 21, tipX, top + 27]);
      box(pen, colour, left, top, width, 22, 8);
      box(pen, "#fffdf6", left + 1.5, top + 1.5, width - 3, 19, 6.5);
      pen.fillStyle = "#2a2118";
      pen.fillText(text, left + width / 2, top + 11.5);
    });
  }

  /** Takes this part of the picture for text, if it is still free. */
  #claim(left, top, width, height) {
    const free = this.#written.every(
      ([l, t, w, h]) => l > left + width || l + w < left || t > top + height || t + h < top,
    );
    if (free) this.#written.push([left, top, width, height]);
    return free;
  }

  #copy(picture, left, top) {
    this.pen.save();
    this.pen.resetTransform();
    this.pen.drawImage(picture, left, top);
    this.pen.restore();
  }

  #inPixels(x, y, draw) {
    const point = this.pen.getTransform().transformPoint({ x, y });
    this.pen.save();
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(this.pen, { textAlign: "center", textBaseline: "middle" });
    draw(this.pen, point.x / devicePixelRatio, point.y / devicePixelRatio);
    this.pen.restore();
  }

  #towards(from, to, milliseconds) {
    const share = 1 - Math.exp(-this.#elapsed / milliseconds);
    return from.map((value, axis) => value + (to[axis] - value) * share);
  }
}

function painted(width, height, unit, left, top, paint) {
  const canvas = new OffscreenCanvas(Math.max(width, 1), Math.max(height, 1));
  const pen = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round" });
  pen.setTransform(unit, 0, 0, unit, left, top);
  paint(pen);
  return canvas.transferToImageBitmap();
}
