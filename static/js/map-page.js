// The map's controls: pointer, keyboard, legend, and the card of the chosen paper.
import { paperByNumber } from "../search/client.js";
import { loadPaper } from "../search/paper-page.js";
import { card } from "./card.js";
import { all, element, one } from "./dom.js";
import { MapView } from "./map-view.js";
import { showMarks } from "./marks.js";

const REACH = 22;
const DRAG_FROM = 6;
const HOVER_PAUSE_MS = 70;
const DIRECTIONS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/** @type {HTMLCanvasElement} */
const canvas = one("[data-map] canvas");
const cardBox = one(".map-card");

/** @type {(view: MapView, point: number) => Promise<void>} */
async function choose(view, point) {
  if (point === view.chosen) return;
  view.chosen = point;
  view.redraw();
  if (point < 0) return cardBox.replaceChildren();
  const number = view.points.gaps.slice(0, point + 1).reduce((sum, gap) => sum + gap);
  const paper = await paperByNumber(number).catch(() => null);
  const page = paper && (await loadPaper(paper.slug).catch(() => null));
  if (point !== view.chosen) return;
  cardBox.replaceChildren(
    paper
      ? card({ ...paper, snippet: page?.keySentence ?? "", page }, { canOpen: false })
      : element("p", {}, "This paper could not be loaded."),
  );
  const [x, y] = view.placeOf(point);
  cardBox.classList.toggle("is-above", x < cardBox.offsetWidth + 2 * REACH && y > canvas.clientHeight / 2);
  showMarks();
}

/** @type {(view: MapView) => void} */
function followPointers(view) {
  /** @type {Map<number, number[]>} */
  const down = new Map();
  let [travelled, hover, isPinned] = [0, 0, false];
  const near = (/** @type {PointerEvent} */ { offsetX, offsetY }) =>
    view.cheapest((x, y) =>
      Math.hypot(x - offsetX, y - offsetY) < REACH ? Math.hypot(x - offsetX, y - offsetY) : Infinity,
    );
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = down.size ? Infinity : 0;
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [down.get(event.pointerId), [event.offsetX, event.offsetY]];
    clearTimeout(hover);
    if (!before) {
      // The pause lets the pointer cross other papers on its way to the card.
      const point = near(event);
      if (point >= 0 && !isPinned) hover = setTimeout(() => choose(view, point), HOVER_PAUSE_MS);
      return;
    }
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (/** @type {number[]} */ a, /** @type {number[]} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (other) view.zoomBy(apart(now, other) / Math.max(1, apart(before, other)), other);
    else view.pan([now[0] - before[0], now[1] - before[1]]);
    travelled += apart(now, before);
    down.set(event.pointerId, now);
  });
  canvas.addEventListener("pointerup", (event) => {
    down.delete(event.pointerId);
    if (travelled > DRAG_FROM) return;
    isPinned = near(event) >= 0;
    choose(view, near(event));
  });
  canvas.addEventListener("pointercancel", (event) => down.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => clearTimeout(hover));
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (view.zoom === 1 && event.deltaY > 0) return; // Nothing to zoom out of, so the page scrolls on.
      event.preventDefault();
      view.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
}

/** @type {(view: MapView, direction: number[]) => void} To the nearest paper that lies that way. */
function step(view, [right, downward]) {
  const middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
  const [fromX, fromY] = view.chosen < 0 ? middle : view.placeOf(view.chosen);
  const point = view.cheapest((x, y) => {
    const [ahead, aside] = [(x - fromX) * right + (y - fromY) * downward, (x - fromX) * downward + (y - fromY) * right];
    return ahead > 0 || view.chosen < 0 ? Math.hypot(ahead, 2 * aside) : Infinity;
  });
  if (point < 0) return;
  const off = view.placeOf(point).map((at, axis) => middle[axis] - at);
  if (off.some((by, axis) => Math.abs(by) > middle[axis] - REACH)) view.pan(off);
  choose(view, point);
}

/** @type {(view: MapView) => void} */
function followKeysAndButtons(view) {
  canvas.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS.get(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction) step(view, direction);
    else if ("+=-".includes(event.key)) view.zoomBy(event.key === "-" ? 0.625 : 1.6);
    else if (event.key === "Enter") cardBox.querySelector("a")?.click();
    else if (event.key === "Escape") choose(view, -1);
    else return;
    event.preventDefault();
  });
  for (const button of all("[data-zoom]"))
    button.addEventListener("click", () => view.zoomBy(Number(button.dataset.zoom)));
  for (const { name, number } of view.labels) {
    const button = element("button", { type: "button", "aria-pressed": "false" }, name);
    button.style.setProperty("--colour", view.colour(number));
    button.addEventListener("click", () => {
      view.highlighted = view.highlighted === number ? null : number;
      for (const other of all("[data-legend] button"))
        other.setAttribute("aria-pressed", String(other === button && view.highlighted !== null));
      canvas.scrollIntoView({ block: "nearest" });
      view.redraw();
    });
    one("[data-legend]").append(element("li", {}, button));
  }
}

const points = await fetch(new URL("../map/points.json", import.meta.url), { cache: "no-cache" })
  .then((reply) => reply.json())
  .catch(() => null);
if (points) {
  const view = new MapView(canvas, one(".map-labels"), points);
  followPointers(view);
  followKeysAndButtons(view);
} else {
  cardBox.append(element("p", {}, "The map could not be loaded. Check your connection, and reload the page."));
}
