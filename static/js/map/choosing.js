// A reader chooses a topic in the legend, which lights its papers, or a paper, which shows its card.
import { paperByNumber } from "../../search/client.js";
import { loadPaper } from "../../search/paper-page.js";
import { card } from "../cards/card.js";
import { all, element, one, ROOT } from "../dom.js";
import { gettext, ngettext, number } from "../language.js";
import { showMarks } from "../reader/marks.js";
import { symbolOf } from "./marks.js";

/** @import { Topic } from "./data.js" */
/** @import { MapView } from "./view.js" */

const CLEARANCE_PIXELS = 44;

export const cardBox = one(".map-card");

/** @type {(topic: Topic) => string} */
function litSentence({ points, size }) {
  const lit = number(points.size);
  if (points.size < size)
    return ngettext("The map has %(lit)s of its %(num)s paper.", "The map has %(lit)s of its %(num)s papers.", size, {
      lit,
    });
  return ngettext("Its one paper is lit.", "All its %(num)s papers are lit.", size);
}

/**
 * Lights all papers of a topic, or with null ends that.
 * @type {(view: MapView, topic: Topic | null) => void}
 */
export function lightTopic(view, topic) {
  view.chosenTopic = topic;
  view.redraw();
  one("[data-map]").classList.toggle("is-lit", topic !== null);
  for (const button of all("[data-legend] button")) {
    button.setAttribute("aria-pressed", String(button.dataset.lights === topic?.slug));
  }
  const status = one(".map-status");
  status.replaceChildren();
  if (!topic) return;
  const link = element("a", { href: new URL(`topics/${encodeURIComponent(topic.slug)}/`, ROOT).href }, topic.name);
  status.append(link, " ", element("span", {}, litSentence(topic)));
}

/** @type {(view: MapView, topic: Topic) => void} */
function toggleTopic(view, topic) {
  choosePaper(view, null);
  lightTopic(view, topic === view.chosenTopic ? null : topic);
  if (view.chosenTopic) view.camera.fit([...topic.points].map((point) => view.data.places[point]));
  else view.camera.moveTo(1);
  one("[data-map]").scrollIntoView({ block: "nearest" });
}

/**
 * Returns the list of a topic's subtopics, inside its item.
 * @type {(item: HTMLElement) => HTMLElement}
 */
const sublistOf = (item) => item.querySelector("ul") ?? item.appendChild(element("ul", { class: "chips" }));

/** @type {(view: MapView) => void} */
export function fillLegend(view) {
  /** @type {Map<string, HTMLElement>} */
  const itemOfSlug = new Map();
  for (const topic of view.data.topics) {
    const button = element(
      "button",
      { type: "button", "data-lights": topic.slug, "aria-pressed": "false" },
      symbolOf(topic.mark),
      topic.name,
    );
    button.addEventListener("click", () => toggleTopic(view, topic));
    const item = element("li", {}, button);
    const parentItem = itemOfSlug.get(topic.parent);
    (parentItem ? sublistOf(parentItem) : one("[data-legend]")).append(item);
    itemOfSlug.set(topic.slug, item);
  }
  one(".map-legend").hidden = !itemOfSlug.size;
}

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
