// A topic's papers have a mark, which is a colour in a shape. Shapes tell apart the topics that share a colour.
import { element } from "../dom.js";

/** @typedef {[colour: number, shape: number]} Mark */

export const GREY = 0;

const SHAPES_FROM_RADIUS = 1.8;
const SYMBOL_REACH = 1.6; // No corner lies further from the middle.

/** @type {(count: number, ...distances: number[]) => number[][]} */
const around = (count, ...distances) =>
  Array.from({ length: count }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / count;
    const distance = distances[corner % distances.length];
    return [distance * Math.sin(angle), -distance * Math.cos(angle)];
  });
/** The corners of a triangle, a star and a diamond, which look as large as the first shape, a circle of radius 1. */
const CORNERS = [null, around(3, 1.5), around(10, 1.6, 0.7), around(4, 1.5, 1.05)];

/** @type {(context: CanvasRenderingContext2D, shape: number, x: number, y: number, radius: number) => void} */
export function drawShape(context, shape, x, y, radius) {
  if (radius < SHAPES_FROM_RADIUS) {
    // At this size any shape looks like a square, which is far quicker to draw.
    context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    return;
  }
  const corners = CORNERS[shape];
  context.beginPath();
  if (corners) for (const [across, down] of corners) context.lineTo(x + radius * across, y + radius * down);
  else context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/**
 * Returns the mark as the legend shows it.
 * @type {(mark: Mark) => HTMLElement}
 */
export function symbolOf([colour, shape]) {
  /** @type {(length: number) => string} */
  const percent = (length) => `${50 + (50 * length) / SYMBOL_REACH}%`;
  const corners = CORNERS[shape]?.map((corner) => corner.map(percent).join(" "));
  const symbol = element("i", { class: "map-mark" });
  symbol.style.backgroundColor = `var(--map-${colour})`;
  symbol.style.clipPath = corners ? `polygon(${corners})` : "circle(35%)";
  return symbol;
}
