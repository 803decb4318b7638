// Drawing the map, and converting between its coordinates and the screen's. Each point is a paper.
import { element } from "./dom.js";

/** @typedef {{x: number, y: number}} XY A place or a distance. */
/**
 * @typedef {object} MapData What site_builder writes for the map. `gaps`, `x`, `y` and `topic` have one item a point.
 * @property {number} grid The width and height of the map, in its own units.
 * @property {number[]} gaps How far each paper's number in the search index is from the one before.
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} topic A label's `number`, or NO_TOPIC.
 * @property {{number: number, name: string, at: [x: number, y: number]}[]} labels The largest topic first.
 */
/** @typedef {{left: number, top: number, width: number}} LabelBox */

const NO_TOPIC = -1;
const MOST_ZOOM = 40;
const MOST_STRETCH = 1.8;

// Lengths are in pixels.
const MARGIN = 28;
const DOT = { leastRadius: 1.1, mostRadius: 6, roundFromRadius: 1.8, shareOfSpacing: 0.1, zoomPower: 0.4 };
const OPACITY = { normal: 0.9, dimmed: 0.12 };
const RING = { width: 2, gap: 3 };
const LABEL = { height: 24, raisedBy: 26, gap: 8, margin: 2 };

const COLOUR = { firstHue: 190, chroma: 0.135, lightOnDark: 0.76, lightOnLight: 0.6, darkerBy: 0.07, noTopic: "#8888" };
const GOLDEN_ANGLE = 137.5;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(a: LabelBox, b: LabelBox) => boolean} */
function areApart(a, b) {
  const onOtherLines = Math.abs(a.top - b.top) > LABEL.height;
  return onOtherLines || a.left > b.left + b.width + LABEL.gap || b.left > a.left + a.width + LABEL.gap;
}

export class MapView {
  zoom = 1;
  /** @type {number | null} */
  chosenPoint = null;
  /** @type {number | null} */
  highlightedTopic = null;
  #canvas;
  #data;
  /** The corners of the smallest box around all points. */
  #low;
  #high;
  /** The place on the map that is in the middle of the screen. */
  #centre = { x: 0, y: 0 };
  #width = 0;
  #height = 0;
  /** @type {Map<number, number[]>} */
  #pointsByTopic = new Map();
  #frame = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} labelLayer
   * @param {MapData} data
   */
  constructor(canvas, labelLayer, data) {
    this.#canvas = canvas;
    this.#data = data;
    this.#low = { x: Math.min(...data.x), y: Math.min(...data.y) };
    this.#high = { x: Math.max(...data.x), y: Math.max(...data.y) };

    // Points are drawn in this order, so those without a topic lie lowest.
    this.#pointsByTopic.set(NO_TOPIC, []);
    for (const { number } of data.labels) this.#pointsByTopic.set(number, []);
    for (const [point, topic] of data.topic.entries()) this.#pointsByTopic.get(topic)?.push(point);

    this.labels = data.labels.map(({ number, name, at: [x, y] }) => ({
      topic: number,
      name,
      place: { x, y },
      node: element("span", {}, name),
      width: 0,
    }));
    labelLayer.append(...this.labels.map(({ node }) => node));
    for (const label of this.labels) label.width = label.node.offsetWidth;

    this.#reset();
    new ResizeObserver(() => this.#resize()).observe(canvas);
    darkScheme.addEventListener("change", () => this.redraw());
  }

  /**
   * The number that a point's paper has in the search index.
   * @type {(point: number) => number}
   */
  paperNumber(point) {
    return this.#data.gaps.slice(0, point + 1).reduce((sum, gap) => sum + gap);
  }

  /**
   * Hues are a golden angle apart, so that the largest topics differ most. Every second one is darker.
   * @type {(topic: number) => string}
   */
  colour(topic) {
    const rank = this.labels.findIndex((label) => label.topic === topic);
    if (rank < 0) return COLOUR.noTopic;
    let lightness = darkScheme.matches ? COLOUR.lightOnDark : COLOUR.lightOnLight;
    if (rank % 2 === 1) lightness -= COLOUR.darkerBy;
    const hue = (COLOUR.firstHue + rank * GOLDEN_ANGLE) % 360;
    return `oklch(${lightness} ${COLOUR.chroma} ${hue})`;
  }

  /**
   * Pixels to a unit of the map. Only nearness has a meaning here, so the map may stretch a little to fill its frame.
   * @type {() => XY}
   */
  #scale() {
    const leastSpan = this.#data.grid / 2;
    const fitX = (this.#width - 2 * MARGIN) / Math.max(this.#high.x - this.#low.x, leastSpan);
    const fitY = (this.#height - 2 * MARGIN) / Math.max(this.#high.y - this.#low.y, leastSpan);
    const most = MOST_STRETCH * Math.min(fitX, fitY);
    return { x: this.zoom * Math.min(fitX, most), y: this.zoom * Math.min(fitY, most) };
  }

  /**
   * A function from the map to the screen, good until the view changes.
   * @type {() => (x: number, y: number) => XY}
   */
  #projection() {
    const scale = this.#scale();
    return (x, y) => ({
      x: (x - this.#centre.x) * scale.x + this.#width / 2,
      y: (y - this.#centre.y) * scale.y + this.#height / 2,
    });
  }

  /**
   * Where a point is on the screen.
   * @type {(point: number) => XY}
   */
  placeOf(point) {
    const toScreen = this.#projection();
    return toScreen(this.#data.x[point], this.#data.y[point]);
  }

  /**
   * The point whose place on the screen has the least distance, or null if all have an infinite one.
   * @type {(distanceTo: (place: XY) => number) => number | null}
   */
  nearestPoint(distanceTo) {
    const toScreen = this.#projection();
    const { x, y } = this.#data;
    let nearest = null;
    let least = Infinity;
    for (let point = 0; point < x.length; point++) {
      const distance = distanceTo(toScreen(x[point], y[point]));
      if (distance < least) {
        nearest = point;
        least = distance;
      }
    }
    return nearest;
  }

  #reset() {
    this.zoom = 1;
    this.#centre = { x: (this.#low.x + this.#high.x) / 2, y: (this.#low.y + this.#high.y) / 2 };
    this.redraw();
  }

  /** @type {(pixels: XY) => void} */
  pan(pixels) {
    const scale = this.#scale();
    this.#centre = {
      x: clamp(this.#centre.x - pixels.x / scale.x, this.#low.x, this.#high.x),
      y: clamp(this.#centre.y - pixels.y / scale.y, this.#low.y, this.#high.y),
    };
    this.redraw();
  }

  /**
   * Zooms so that the place `fixed` on the screen stays where it is. A factor of 0 shows the whole map.
   * @type {(factor: number, fixed?: XY) => void}
   */
  zoomBy(factor, fixed = { x: this.#width / 2, y: this.#height / 2 }) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const growth = zoom / this.zoom;
    this.zoom = zoom;
    this.pan({ x: (fixed.x - this.#width / 2) * (1 - growth), y: (fixed.y - this.#height / 2) * (1 - growth) });
    if (zoom === 1) this.#reset();
  }

  #resize() {
    this.#width = this.#canvas.clientWidth;
    this.#height = this.#canvas.clientHeight;
    this.#canvas.width = Math.round(this.#width * devicePixelRatio);
    this.#canvas.height = Math.round(this.#height * devicePixelRatio);
    this.#draw();
  }

  /** Draws at the next frame, once however often it is called. */
  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const context = this.#canvas.getContext("2d");
    if (!context) return;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.#width, this.#height);
    const radius = this.#dotRadius();
    this.#drawDots(context, radius);
    if (this.chosenPoint !== null) drawRing(context, this.placeOf(this.chosenPoint), radius + RING.gap);
    this.#placeLabels();
  }

  /**
   * Dots are larger where there are fewer of them, and grow more slowly than the zoom.
   * @type {() => number}
   */
  #dotRadius() {
    const spacing = Math.sqrt((this.#width * this.#height) / this.#data.x.length);
    const unzoomed = Math.max(DOT.leastRadius, DOT.shareOfSpacing * spacing);
    return Math.min(DOT.mostRadius, unzoomed * this.zoom ** DOT.zoomPower);
  }

  /** @type {(context: CanvasRenderingContext2D, radius: number) => void} */
  #drawDots(context, radius) {
    const toScreen = this.#projection();
    for (const [topic, points] of this.#pointsByTopic) {
      const isDimmed = this.highlightedTopic !== null && this.highlightedTopic !== topic;
      context.fillStyle = this.colour(topic);
      context.globalAlpha = isDimmed ? OPACITY.dimmed : OPACITY.normal;
      for (const point of points) {
        const { x, y } = toScreen(this.#data.x[point], this.#data.y[point]);
        const isOutside = x < -radius || y < -radius || x > this.#width + radius || y > this.#height + radius;
        if (!isOutside) drawDot(context, x, y, radius);
      }
    }
  }

  /** The largest topics first; a label that would cover another waits for more zoom. */
  #placeLabels() {
    const toScreen = this.#projection();
    /** @type {LabelBox[]} */
    const taken = [];
    for (const { topic, place, node, width } of this.labels) {
      const { x, y } = toScreen(place.x, place.y);
      const left = Math.max(LABEL.margin, Math.min(x - width / 2, this.#width - width - LABEL.margin));
      const top = Math.max(LABEL.margin, y - LABEL.raisedBy);
      const box = { left, top, width };
      const isInside = x > 0 && y > 0 && x < this.#width && y < this.#height;
      const hasRoom = taken.every((other) => areApart(box, other));
      const isShown = isInside && (this.highlightedTopic === null ? hasRoom : this.highlightedTopic === topic);
      if (isShown) taken.push(box);
      node.style.visibility = isShown ? "" : "hidden";
      node.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    }
  }
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} */
function drawDot(context, x, y, radius) {
  if (radius < DOT.roundFromRadius) {
    // At this size a square looks like a dot, and is far quicker to draw.
    context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  } else {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

/** @type {(context: CanvasRenderingContext2D, centre: XY, radius: number) => void} */
function drawRing(context, { x, y }, radius) {
  context.globalAlpha = 1;
  context.lineWidth = RING.width;
  context.strokeStyle = darkScheme.matches ? "#fff" : "#000";
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}
