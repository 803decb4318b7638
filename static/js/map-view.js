// Drawing the map, and converting between its coordinates and the screen's.
import { element } from "./dom.js";

/**
 * @typedef {{number: number, name: string, slug: string, size: number, at: [number, number]}} Label
 * @typedef {{grid: number, gaps: number[], x: number[], y: number[], topic: number[], labels: Label[]}} Points
 */

const MOST_ZOOM = 40;
const MARGIN = 28;
const dark = matchMedia("(prefers-color-scheme: dark)");

export class MapView {
  zoom = 1;
  /** The point of the map in the middle of the screen. */
  centre = [0, 0];
  chosen = -1;
  /** @type {number | null} */
  highlighted = null;
  #size = [0, 0];
  #frame = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} labelBox
   * @param {Points} points
   */
  constructor(canvas, labelBox, points) {
    this.canvas = canvas;
    this.points = points;
    this.bounds = [points.x, points.y].map((axis) => [Math.min(...axis), Math.max(...axis)]);
    /** @type {Map<number, number[]>} */
    this.byTopic = new Map([
      [-1, []],
      ...points.labels.map(({ number }) => /** @type {[number, number[]]} */ ([number, []])),
    ]);
    for (const [point, topic] of points.topic.entries()) this.byTopic.get(topic)?.push(point);
    this.labels = points.labels.map((label) => ({
      ...label,
      node: labelBox.appendChild(element("span", {}, label.name)),
      width: 0,
    }));
    for (const label of this.labels) label.width = label.node.offsetWidth;
    this.reset();
    new ResizeObserver(() => this.#resize()).observe(canvas);
    dark.addEventListener("change", () => this.redraw());
  }

  /** @type {(topic: number) => string} Hues a golden angle apart, so that the largest topics differ most. */
  colour(topic) {
    const rank = this.labels.findIndex((label) => label.number === topic);
    return rank < 0
      ? "#8888"
      : `oklch(${(dark.matches ? 0.76 : 0.6) - 0.07 * (rank % 2)} 0.135 ${(190 + rank * 137.5) % 360})`;
  }

  /** Pixels to a unit of each axis. Only nearness has a meaning here, so the map may stretch a little to fill its frame. */
  #scales() {
    const fits = this.bounds.map(
      ([low, high], axis) => (this.#size[axis] - 2 * MARGIN) / Math.max(high - low, this.points.grid / 2),
    );
    return fits.map((fit) => this.zoom * Math.min(fit, 1.8 * Math.min(...fits)));
  }

  /** @type {() => (x: number, y: number) => [number, number]} From the map to the screen, as they stand now. */
  projection() {
    const [[wide, tall], [middleX, middleY], [width, height]] = [this.#scales(), this.centre, this.#size];
    return (x, y) => [(x - middleX) * wide + width / 2, (y - middleY) * tall + height / 2];
  }

  reset() {
    this.zoom = 1;
    this.centre = this.bounds.map(([low, high]) => (low + high) / 2);
    this.redraw();
  }

  /** @type {(by: number[]) => void} By pixels. */
  pan(by) {
    const scales = this.#scales();
    this.centre = this.bounds.map(([low, high], axis) =>
      Math.min(high, Math.max(low, this.centre[axis] - by[axis] / scales[axis])),
    );
    this.redraw();
  }

  /** @type {(factor: number, about?: number[]) => void} The pixel `about` stays where it is. */
  zoomBy(factor, about = this.#size.map((length) => length / 2)) {
    const zoom = Math.min(MOST_ZOOM, Math.max(1, this.zoom * factor));
    const grown = zoom / this.zoom;
    this.zoom = zoom;
    this.pan(about.map((at, axis) => (at - this.#size[axis] / 2) * (1 - grown)));
    if (zoom === 1) this.reset();
  }

  /** @type {(cost: (x: number, y: number) => number) => number} The point whose place on the screen costs least, or -1. */
  cheapest(cost) {
    const project = this.projection();
    let [best, least] = [-1, Infinity];
    for (let point = 0; point < this.points.x.length; point++) {
      const value = cost(...project(this.points.x[point], this.points.y[point]));
      if (value < least) [best, least] = [point, value];
    }
    return best;
  }

  /** @type {(point: number) => [number, number]} */
  placeOf(point) {
    return this.projection()(this.points.x[point], this.points.y[point]);
  }

  #resize() {
    this.#size = [this.canvas.clientWidth, this.canvas.clientHeight];
    [this.canvas.width, this.canvas.height] = this.#size.map((length) => Math.round(length * devicePixelRatio));
    this.#draw();
  }

  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    const [[width, height], project, { x, y }] = [this.#size, this.projection(), this.points];
    const radius = Math.min(6, Math.max(1.1, 0.1 * Math.sqrt((width * height) / x.length)) * this.zoom ** 0.4);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    for (const [topic, members] of this.byTopic) {
      pen.fillStyle = this.colour(topic);
      pen.globalAlpha = this.highlighted === null || this.highlighted === topic ? 0.9 : 0.12;
      for (const point of members) {
        const [left, top] = project(x[point], y[point]);
        if (left < -radius || top < -radius || left > width + radius || top > height + radius) continue;
        // At this size a square looks like a dot, and is far quicker to draw.
        if (radius < 1.8) pen.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
        else {
          pen.beginPath();
          pen.arc(left, top, radius, 0, 2 * Math.PI);
          pen.fill();
        }
      }
    }
    if (this.chosen >= 0) {
      Object.assign(pen, { globalAlpha: 1, lineWidth: 2, strokeStyle: dark.matches ? "#fff" : "#000" });
      pen.beginPath();
      pen.arc(...this.placeOf(this.chosen), radius + 3, 0, 2 * Math.PI);
      pen.stroke();
    }
    this.#placeLabels();
  }

  /** The largest topics first; a label that would cover another waits for more zoom. */
  #placeLabels() {
    const [[width, height], project] = [this.#size, this.projection()];
    /** @type {number[][]} */
    const taken = [];
    for (const label of this.labels) {
      const [x, y] = project(...label.at);
      const [left, top] = [Math.max(2, Math.min(x - label.width / 2, width - label.width - 2)), Math.max(2, y - 26)];
      const isFree = taken.every(
        ([otherLeft, otherTop, otherWidth]) =>
          Math.abs(top - otherTop) > 24 || left > otherLeft + otherWidth + 8 || otherLeft > left + label.width + 8,
      );
      const isShown =
        x > 0 &&
        y > 0 &&
        x < width &&
        y < height &&
        (this.highlighted === null ? isFree : this.highlighted === label.number);
      if (isShown) taken.push([left, top, label.width]);
      Object.assign(label.node.style, {
        visibility: isShown ? "" : "hidden",
        translate: `${Math.round(left)}px ${Math.round(top)}px`,
      });
    }
  }
}
