// The map's page keeps what a reader looks at in the browser's history, so that Back and a reload return to it.
import { numberOfSlug } from "../search/client.js";
import { element, one } from "./dom.js";
import { gettext } from "./language.js";
import { cardBox, choosePaper, fillLegend, lightTopic } from "./map/choosing.js";
import { listenToControls } from "./map/controls.js";
import { loadMap } from "./map/data.js";
import { MapView } from "./map/view.js";

/** @import { XY } from "./map/data.js" */
/** @typedef {{zoom: number, centre: XY, topic?: string, slug?: string}} SavedView A paper's number may change with a build. */

const SAVE_PAUSE_MS = 350; // Browsers refuse a page that writes its history too often.

/** @type {(view: MapView) => void} */
function save({ camera, chosenTopic }) {
  const slug = cardBox.querySelector("[data-paper]")?.getAttribute("data-paper") ?? undefined;
  /** @type {SavedView} */
  const map = { zoom: camera.zoom, centre: camera.centre, topic: chosenTopic?.slug, slug };
  if (JSON.stringify(map) !== JSON.stringify(history.state?.map)) history.replaceState({ map }, "");
}

/** @type {(view: MapView, saved: SavedView) => Promise<void>} */
async function restore(view, { zoom, centre, topic, slug }) {
  view.camera.moveTo(zoom, centre);
  lightTopic(view, view.data.topics.find((other) => other.slug === topic) ?? null);
  if (!slug) return;
  const number = await numberOfSlug(slug).catch(() => undefined);
  const point = view.data.papers.indexOf(number ?? -1);
  if (point >= 0 && view.chosenPoint === null) await choosePaper(view, point);
}

/** @type {(view: MapView) => void} */
function keepInHistory(view) {
  let timer = 0;
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => save(view), SAVE_PAUSE_MS);
  }
  view.camera.addEventListener("change", saveSoon);
  new MutationObserver(saveSoon).observe(cardBox, { childList: true });
  // These may leave the page before the pause is over.
  for (const type of ["click", "submit"]) addEventListener(type, () => save(view));
}

const data = await loadMap().catch(() => null);
if (data) {
  const view = new MapView(one("[data-map] canvas"), one(".map-labels"), data);
  view.camera.addEventListener("change", () => one("[data-map]").classList.toggle("is-zoomed", view.camera.zoom > 1));
  fillLegend(view);
  const restored = history.state?.map && restore(view, history.state.map);
  listenToControls(view);
  one("[data-reset]").addEventListener("click", () => lightTopic(view, null));
  await restored; // Otherwise the view would be saved without its paper.
  keepInHistory(view);
} else {
  cardBox.append(element("p", {}, gettext("The map could not be loaded. Check your connection, and reload the page.")));
}
