// The search page's list. Titles show at once, and each card is filled when its paper's page has come.
import { hitsOf } from "../search/hits.js";
import { card, fillCard } from "./card.js";
import { element, one } from "./dom.js";
import { gettext } from "./language.js";
import { showMarks } from "./marks.js";
import { returnToPlace } from "./search-place.js";

/** @import { Answer } from "../search/engine.js" */

export const results = one("[data-results]");

/**
 * Shows an answer's papers, with an offset after those that are there.
 * Resolves, once all are filled, to whether that went well.
 * @type {(answer: Answer, offset: number) => Promise<boolean>}
 */
export async function showResults(answer, offset) {
  const cards = new Map(
    answer.papers.map((paper) => [paper.slug, card({ ...paper, snippet: "", page: null }, answer)]),
  );
  const rows = [...cards.values()].map((own) => element("li", {}, own));
  if (answer.total)
    rows[answer.total - offset]?.prepend(element("h2", { class: "rest" }, gettext("With only some of the words")));
  if (offset === 0) results.replaceChildren();
  results.append(...rows);
  showMarks();
  returnToPlace();

  const isShown = () => rows[0].isConnected;
  const hits = await hitsOf(answer, isShown, (hit) => {
    const own = cards.get(hit.slug);
    if (!own?.isConnected) return;
    if (hit.page) fillCard(own, hit, answer);
    else own.append(element("p", { class: "snippet" }, gettext("The summary could not be loaded.")));
    if (hit.page?.aliases) showMarks();
    returnToPlace();
  });
  return hits.every((hit) => hit.page);
}
