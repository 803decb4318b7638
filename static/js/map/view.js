// The map is drawn here, for the screen and for print.
import { Camera } from "./camera.js";
import { Labels } from "./labels.js";
import { drawShape, GREY } from "./marks.js";

/** @import { MapData, Topic, XY } from "./data.js" */

// Lengths are in pixels.
const DOT = { leastRadius: 1.1, mostRadius: 6, shareOfSpacing: 0.1, zoomPower: 0.4 };
const LEAST_LIT_RADIUS = 2.5;
const OPACITY = { normal: 0.9, dimmed: 0.35 };
const RING = { width: 2, gap: 3 };
const PRINT_PIXEL_RATIO = 3;

export class MapView {
  /** @type {number | null} */
  chosenPoint = null;
  /** @type {Topic | null} */
  chosenTopic = null;
  #canvas;
  #labels;
  #pointsByColour;
  #frame = 0;
  /**
   * The camera was here, while the whole map is shown for the printer.
   * @type {{zoom: number, centre: XY} | null}
   */
  #beforePrint = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} labelLayer
   * @param {MapData} data
   */
  constructor(canvas, labelLayer, data) {
    this.data = data;
    this.camera = new Camera(data);
    this.#canvas = canvas;
    this.#labels = new Labels(labelLayer, data.topics);
    // Points are drawn in this order, so the grey ones lie lowest.
    const colours = data.marks.map(([colour]) => colour);
    this.#pointsByColour = Array.from({ length: Math.max(...colours) + 1 }, (_, colour) =>
      [...colours.keys()].filter((point) => colours[point] === colour),
    );

    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.camera.addEventListener("change", () => this.redraw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    addEventListener("beforeprint", () => this.#setPrinting(true));
    addEventListener("afterprint", () => this.#setPrinting(false));
  }

  /**
   * Returns where a point is on the screen.
   * @type {(point: number) => XY}
   */
  placeOf(point) {
    return this.camera.toScreen([this.data.places[point]])[0];
  }

  /**
   * Returns the point whose place on the screen has the least distance, or null if all have an infinite one.
   * @type {(distanceTo: (place: XY) => number, among?: Iterable<number>) => number | null}
   */
  nearestPoint(distanceTo, among = this.data.places.keys()) {
    const dots = this.camera.toScreen(this.data.places);
    let nearest = null;
    let least = Infinity;
    for (const point of among) {
      const distance = distanceTo(dots[point]);
      if (distance < least) {
        nearest = point;
        least = distance;
      }
    }
    return nearest;
  }

  /**
   * No script runs once the printed page is laid out, so a class gives the map its size and colours beforehand.
   * @type {(isPrinting: boolean) => void}
   */
  #setPrinting(isPrinting) {
    const { zoom, centre } = this.#beforePrint ?? this.camera;
    this.#beforePrint = isPrinting ? { zoom, centre } : null;
    document.documentElement.classList.toggle("is-printing", isPrinting);
    this.camera.moveTo(isPrinting ? 1 : zoom, centre);
    this.#resize();
  }

  #resize() {
    const ratio = this.#beforePrint ? PRINT_PIXEL_RATIO : devicePixelRatio;
    this.camera.width = this.#canvas.clientWidth;
    this.camera.height = this.#canvas.clientHeight;
    this.#canvas.width = Math.round(this.camera.width * ratio);
    this.#canvas.height = Math.round(this.camera.height * ratio);
    this.#canvas.getContext("2d")?.scale(ratio, ratio);
    this.#labels.measure();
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
    const { width, height } = this.camera;
    const dots = this.camera.toScreen(this.data.places);
    const radius = this.#dotRadius();
    const style = getComputedStyle(this.#canvas);
    /** @type {(colour: number | "lit" | "ring") => string} */
    const paint = (colour) => style.getPropertyValue(`--map-${colour}`);

    /** @type {(points: Iterable<number>, fill: string, size: number, opacity?: number, shape?: number) => void} */
    const drawDots = (points, fill, size, opacity = OPACITY.normal, shape = undefined) => {
      context.fillStyle = fill;
      context.globalAlpha = opacity;
      for (const point of points) {
        const { x, y } = dots[point];
        const isInView = x > -size && y > -size && x < width + size && y < height + size;
        if (isInView) drawShape(context, shape ?? this.data.marks[point][1], x, y, size);
      }
    };

    context.clearRect(0, 0, width, height);
    if (this.chosenTopic) {
      const { points, mark } = this.chosenTopic;
      const [colour, shape] = mark;
      drawDots(dots.keys(), paint(GREY), radius, OPACITY.dimmed);
      drawDots(points, paint(colour === GREY ? "lit" : colour), Math.max(radius, LEAST_LIT_RADIUS), 1, shape);
    } else if (!this.data.topics.length) {
      drawDots(dots.keys(), paint("lit"), radius);
    } else {
      for (const [colour, points] of this.#pointsByColour.entries()) drawDots(points, paint(colour), radius);
    }
    if (this.chosenPoint !== null && !this.#beforePrint) {
      drawRing(context, dots[this.chosenPoint], radius + RING.gap, paint("ring"));
    }
    this.#labels.place(this.camera, dots, this.chosenTopic);
  }

  /**
   * Dots are larger where there are fewer of them, and grow more slowly than the zoom.
   * @type {() => number}
   */
  #dotRadius() {
    const { width, height, zoom } = this.camera;
    const spacing = Math.sqrt((width * height) / this.data.places.length);
    const unzoomed = Math.max(DOT.leastRadius, DOT.shareOfSpacing * spacing);
    return Math.min(DOT.mostRadius, unzoomed * zoom ** DOT.zoomPower);
  }
}

/** @type {(context: CanvasRenderingContext2D, centre: XY, radius: number, colour: string) => void} */
function drawRing(context, { x, y }, radius, colour) {
  context.globalAlpha = 1;
  context.lineWidth = RING.width;
  context.strokeStyle = colour;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}
