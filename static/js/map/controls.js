// The reader moves about the map and chooses a paper by mouse, touch and keyboard.
import { all, one } from "../dom.js";
import { cardBox, choosePaper } from "./choosing.js";

/** @import { XY } from "./data.js" */
/** @import { MapView } from "./view.js" */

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

/** @type {(event: MouseEvent) => XY} */
const placeOfPointer = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @type {(from: XY, to: XY) => XY} */
const offset = (from, to) => ({ x: to.x - from.x, y: to.y - from.y });

/** @type {(from: XY, to: XY) => number} */
const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/**
 * A lit paper goes before a nearer one that is dimmed.
 * @type {(view: MapView, pointer: XY) => number | null}
 */
function pointInReach(view, pointer) {
  /** @type {(place: XY) => number} */
  function withinReach(place) {
    const apart = distance(pointer, place);
    return apart < REACH_PIXELS ? apart : Infinity;
  }
  return view.nearestPoint(withinReach, view.chosenTopic?.points ?? []) ?? view.nearestPoint(withinReach);
}

/**
 * Hovering chooses a paper and a tap pins it. One pointer drags a zoomed map, and two zoom it.
 * @type {(view: MapView) => void}
 */
function listenToPointers(view) {
  /**
   * This holds where each pointer that is down was last, by its id.
   * @type {Map<number, XY>}
   */
  const pressed = new Map();
  let travelled = 0;
  let hoverTimer = 0;
  let isPinned = view.chosenPoint !== null;

  /** @type {(place: XY) => void} */
  function hover(place) {
    const point = pointInReach(view, place);
    // The pause lets the pointer cross other papers on its way to the card.
    isPinned &&= view.chosenPoint !== null;
    if (point !== null && !isPinned) hoverTimer = setTimeout(() => choosePaper(view, point), HOVER_PAUSE_MS);
  }

  /** @type {(pointerId: number, from: XY, to: XY) => void} */
  function drag(pointerId, from, to) {
    const otherId = [...pressed.keys()].find((id) => id !== pointerId);
    const other = otherId === undefined ? undefined : pressed.get(otherId);
    if (other) view.camera.zoomBy(distance(other, to) / Math.max(1, distance(other, from)), other);
    else view.camera.pan(offset(from, to));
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
  canvas.addEventListener("pointerup", async (event) => {
    pressed.delete(event.pointerId);
    if (travelled > LONGEST_TAP_PIXELS) return;
    const point = pointInReach(view, placeOfPointer(event));
    isPinned = point !== null;
    await choosePaper(view, point);
    if (isPinned) one("[data-map]").scrollIntoView({ block: "nearest", behavior: "smooth" }); // Its card goes too.
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => clearTimeout(hoverTimer));
  // The style sheet lets a finger scroll the page. Two fingers must not, or the browser would end their pinch.
  canvas.addEventListener("touchmove", (event) => event.targetTouches.length > 1 && event.preventDefault(), {
    passive: false,
  });
}

/** @type {(view: MapView, event: WheelEvent) => void} */
function zoomByWheel(view, event) {
  if (view.camera.zoom === 1 && event.deltaY > 0) return; // There is nothing to zoom out of, so the page scrolls on.
  event.preventDefault();
  const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? WHEEL_ZOOM_PER_PIXEL : WHEEL_ZOOM_PER_LINE;
  view.camera.zoomBy(Math.exp(-event.deltaY * rate), placeOfPointer(event));
}

/**
 * Chooses the nearest paper in a direction, or the one nearest the middle if none is chosen yet.
 * While a topic is lit, only its papers count.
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
  }, view.chosenTopic?.points);
  if (point === null) return;
  const toMiddle = offset(view.placeOf(point), middle);
  const isAtEdge = Math.abs(toMiddle.x) > middle.x - REACH_PIXELS || Math.abs(toMiddle.y) > middle.y - REACH_PIXELS;
  if (isAtEdge) view.camera.pan(toMiddle);
  choosePaper(view, point);
}

/** @type {(view: MapView, event: KeyboardEvent) => void} */
function handleKey(view, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const direction = DIRECTIONS.get(event.key);
  if (direction) stepTowards(view, direction);
  else if (event.key === "+" || event.key === "=") view.camera.zoomBy(ZOOM_STEP);
  else if (event.key === "-") view.camera.zoomBy(1 / ZOOM_STEP);
  else if (event.key === "Enter") cardBox.querySelector("a")?.click();
  else if (event.key === "Escape") choosePaper(view, null);
  else return;
  event.preventDefault();
}

/** @type {(view: MapView) => void} */
export function listenToControls(view) {
  listenToPointers(view);
  canvas.addEventListener("wheel", (event) => zoomByWheel(view, event), { passive: false });
  canvas.addEventListener("keydown", (event) => handleKey(view, event));
  for (const button of all("[data-zoom]")) {
    button.addEventListener("click", () => view.camera.zoomBy(Number(button.dataset.zoom)));
  }
}
