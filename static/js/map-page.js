// The map's controls: pointer, keyboard, legend, and the card of the chosen paper.
import { paperByNumber } from "../search/client.js";
import { loadPaper } from "../search/paper-page.js";
import { card } from "./card.js";
import { all, element, one, ROOT } from "./dom.js";
import { MapView } from "./map-view.js";
import { showMarks } from "./marks.js";

/** @import { XY } from "./map-view.js" */

const REACH_PIXELS = 22;
const LONGEST_TAP_PIXELS = 6;
const HOVER_PAUSE_MS = 70;
const WHEEL_ZOOM_PER_PIXEL = 0.002;
const WHEEL_ZOOM_PER_LINE = 0.05;
const ZOOM_STEP = 1.6;
const SIDEWAYS_PENALTY = 2;
const DIRECTIONS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

/** @type {HTMLCanvasElement} */
const canvas = one("[data-map] canvas");
const cardBox = one(".map-card");

/** @type {(event: MouseEvent) => XY} */
const placeOfPointer = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @type {(from: XY, to: XY) => XY} */
const offset = (from, to) => ({ x: to.x - from.x, y: to.y - from.y });

/** @type {(from: XY, to: XY) => number} */
const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** @type {(paperNumber: number) => Promise<HTMLElement>} */
async function loadCard(paperNumber) {
  const paper = await paperByNumber(paperNumber).catch(() => null);
  if (!paper) return element("p", {}, "This paper could not be loaded.");
  const page = await loadPaper(paper.slug).catch(() => null);
  return card({ ...paper, snippet: page?.keySentence ?? "", page }, { canOpen: false });
}

/**
 * Rings a point and shows its paper's card; with null, neither.
 * @type {(view: MapView, point: number | null) => Promise<void>}
 */
async function choose(view, point) {
  if (point === view.chosenPoint) return;
  view.chosenPoint = point;
  view.redraw();
  if (point === null) {
    cardBox.replaceChildren();
    return;
  }
  const loaded = await loadCard(view.paperNumber(point));
  if (point !== view.chosenPoint) return; // Another was chosen meanwhile.
  cardBox.replaceChildren(loaded);
  const { x, y } = view.placeOf(point);
  const wouldCoverPoint = x < cardBox.offsetWidth + 2 * REACH_PIXELS && y > canvas.clientHeight / 2;
  cardBox.classList.toggle("is-above", wouldCoverPoint);
  showMarks();
}

/** @type {(view: MapView, pointer: XY) => number | null} */
function pointInReach(view, pointer) {
  return view.nearestPoint((place) => {
    const apart = distance(pointer, place);
    return apart < REACH_PIXELS ? apart : Infinity;
  });
}

/**
 * Hovering chooses a paper and a tap pins it. One pointer drags the map, and two zoom it.
 * @type {(view: MapView) => void}
 */
function listenToPointers(view) {
  /**
   * Where each pointer that is down was last, by its id.
   * @type {Map<number, XY>}
   */
  const pressed = new Map();
  let travelled = 0;
  let hoverTimer = 0;
  let isPinned = false;

  /** @type {(place: XY) => void} */
  function hover(place) {
    const point = pointInReach(view, place);
    // The pause lets the pointer cross other papers on its way to the card.
    if (point !== null && !isPinned) hoverTimer = setTimeout(() => choose(view, point), HOVER_PAUSE_MS);
  }

  /** @type {(pointerId: number, from: XY, to: XY) => void} */
  function drag(pointerId, from, to) {
    const otherId = [...pressed.keys()].find((id) => id !== pointerId);
    const other = otherId === undefined ? undefined : pressed.get(otherId);
    if (other) view.zoomBy(distance(other, to) / Math.max(1, distance(other, from)), other);
    else view.pan(offset(from, to));
    travelled += distance(from, to);
    pressed.set(pointerId, to);
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size ? Infinity : 0; // A second finger is never a tap.
    pressed.set(event.pointerId, placeOfPointer(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    clearTimeout(hoverTimer);
    const from = pressed.get(event.pointerId);
    if (from) drag(event.pointerId, from, placeOfPointer(event));
    else hover(placeOfPointer(event));
  });
  canvas.addEventListener("pointerup", (event) => {
    pressed.delete(event.pointerId);
    if (travelled > LONGEST_TAP_PIXELS) return;
    const point = pointInReach(view, placeOfPointer(event));
    isPinned = point !== null;
    choose(view, point);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => clearTimeout(hoverTimer));
}

/** @type {(view: MapView, event: WheelEvent) => void} */
function zoomByWheel(view, event) {
  if (view.zoom === 1 && event.deltaY > 0) return; // Nothing to zoom out of, so the page scrolls on.
  event.preventDefault();
  const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? WHEEL_ZOOM_PER_PIXEL : WHEEL_ZOOM_PER_LINE;
  view.zoomBy(Math.exp(-event.deltaY * rate), placeOfPointer(event));
}

/**
 * Chooses the nearest paper in a direction, or the one nearest the middle if none is chosen yet.
 * @type {(view: MapView, direction: XY) => void}
 */
function stepTowards(view, direction) {
  const middle = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 };
  const from = view.chosenPoint === null ? middle : view.placeOf(view.chosenPoint);
  const point = view.nearestPoint((place) => {
    const { x, y } = offset(from, place);
    const ahead = x * direction.x + y * direction.y;
    const sideways = x * direction.y + y * direction.x;
    if (ahead <= 0 && view.chosenPoint !== null) return Infinity;
    return Math.hypot(ahead, SIDEWAYS_PENALTY * sideways);
  });
  if (point === null) return;
  const toMiddle = offset(view.placeOf(point), middle);
  const isAtEdge = Math.abs(toMiddle.x) > middle.x - REACH_PIXELS || Math.abs(toMiddle.y) > middle.y - REACH_PIXELS;
  if (isAtEdge) view.pan(toMiddle);
  choose(view, point);
}

/** @type {(view: MapView, event: KeyboardEvent) => void} */
function handleKey(view, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = DIRECTIONS.get(event.key);
  if (direction) stepTowards(view, direction);
  else if (event.key === "+" || event.key === "=") view.zoomBy(ZOOM_STEP);
  else if (event.key === "-") view.zoomBy(1 / ZOOM_STEP);
  else if (event.key === "Enter") cardBox.querySelector("a")?.click();
  else if (event.key === "Escape") choose(view, null);
  else return;
  event.preventDefault();
}

/**
 * A button for each topic, which highlights it or ends its highlight.
 * @type {(view: MapView) => void}
 */
function fillLegend(view) {
  for (const { name, topic } of view.labels) {
    const button = element("button", { type: "button", "aria-pressed": "false" }, name);
    button.style.setProperty("--colour", view.colour(topic));
    button.addEventListener("click", () => {
      const isPressed = view.highlightedTopic !== topic;
      view.highlightedTopic = isPressed ? topic : null;
      for (const other of all("[data-legend] button")) other.setAttribute("aria-pressed", "false");
      button.setAttribute("aria-pressed", String(isPressed));
      canvas.scrollIntoView({ block: "nearest" });
      view.redraw();
    });
    one("[data-legend]").append(element("li", {}, button));
  }
}

const data = await fetch(new URL("map/points.json", ROOT), { cache: "no-cache" })
  .then((reply) => reply.json())
  .catch(() => null);
if (data) {
  const view = new MapView(canvas, one(".map-labels"), data);
  listenToPointers(view);
  canvas.addEventListener("wheel", (event) => zoomByWheel(view, event), { passive: false });
  canvas.addEventListener("keydown", (event) => handleKey(view, event));
  for (const button of all("[data-zoom]")) {
    button.addEventListener("click", () => view.zoomBy(Number(button.dataset.zoom)));
  }
  fillLegend(view);
} else {
  cardBox.append(element("p", {}, "The map could not be loaded. Check your connection, and reload the page."));
}
