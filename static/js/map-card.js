// The card of the paper that is chosen on the map.
import { paperByNumber } from "../search/client.js";
import { loadPaper } from "../search/paper-page.js";
import { card } from "./card.js";
import { element, one } from "./dom.js";
import { gettext } from "./language.js";
import { showMarks } from "./marks.js";

/** @import { MapView } from "./map-view.js" */

const CLEARANCE_PIXELS = 44;

export const cardBox = one(".map-card");

/** @type {(paperNumber: number) => Promise<HTMLElement>} */
async function loadCard(paperNumber) {
  const paper = await paperByNumber(paperNumber).catch(() => null);
  if (!paper) return element("p", {}, gettext("This paper could not be loaded."));
  const page = await loadPaper(paper.slug).catch(() => null);
  return card({ ...paper, snippet: page?.keySentence ?? "", page }, { canOpen: false });
}

/**
 * Rings a point and shows its paper's card; with null, neither.
 * @type {(view: MapView, point: number | null) => Promise<void>}
 */
export async function choosePaper(view, point) {
  if (point === view.chosenPoint) return;
  view.chosenPoint = point;
  view.redraw();
  if (point === null) {
    cardBox.replaceChildren();
    return;
  }
  const loaded = await loadCard(view.data.papers[point]);
  if (point !== view.chosenPoint) return; // Another was chosen meanwhile.
  cardBox.replaceChildren(loaded);
  const { x, y } = view.placeOf(point);
  const wouldCoverPoint = x < cardBox.offsetWidth + CLEARANCE_PIXELS && y > view.camera.height / 2;
  cardBox.classList.toggle("is-above", wouldCoverPoint);
  showMarks();
}
