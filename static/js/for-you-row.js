// One recommended paper: its card, what it is like, and "Not for me".
import { paperUrl } from "../search/paper-page.js";
import { card } from "./card.js";
import { all, element } from "./dom.js";
import { gettext, inPieces } from "./language.js";
import { currentState, update } from "./state.js";

/** @import { Hit } from "../search/hits.js" */
/** @import { Reason } from "../search/similar.js" */

/** @type {(reason: Reason) => (Node | string)[]} */
function reasonInWords({ paper, topic }) {
  if (paper) {
    const title = currentState().starred.find(({ slug }) => slug === paper)?.title ?? paper;
    return inPieces(gettext("Like %(title)s"), { title: element("a", { href: paperUrl(paper) }, title) });
  }
  const name = all("[data-topic]").find((button) => button.dataset.topic === topic)?.textContent ?? topic;
  return [gettext("Like the papers on %(topic)s", { topic: name ?? "" })];
}

/** @type {(slug: string, isUnwanted: boolean) => void} */
function markAsNotForMe(slug, isUnwanted) {
  update((state) => {
    const others = state.notForMe.filter((other) => other !== slug);
    state.notForMe = isUnwanted ? [slug, ...others] : others;
  });
}

/**
 * `onVerdict` is called when the reader turns the paper down, or takes that back.
 * @type {(hit: Hit, reason: Reason, onVerdict: (row: HTMLElement) => void) => HTMLElement}
 */
export function rowOf(hit, reason, onVerdict) {
  const paper = card({ ...hit, snippet: hit.page?.keySentence || hit.snippet });
  const notForMe = element("button", { type: "button", class: "link", "data-not-for-me": "" }, gettext("Not for me"));
  const undo = element("button", { type: "button", class: "link" }, gettext("Undo"));
  const offered = [paper, element("p", { class: "why" }, element("span", {}, ...reasonInWords(reason)), notForMe)];
  const fewer = gettext("Fewer papers like “%(title)s”.", { title: hit.title });
  const declined = element("p", { class: "why" }, element("span", {}, fewer), undo);
  const row = element("li", { class: "recommended", "data-for": hit.slug }, ...offered);

  /** @type {(isUnwanted: boolean) => void} */
  function decide(isUnwanted) {
    row.replaceChildren(...(isUnwanted ? [declined] : offered));
    (isUnwanted ? undo : notForMe).focus();
    markAsNotForMe(hit.slug, isUnwanted);
    onVerdict(row);
  }
  notForMe.addEventListener("click", () => decide(true));
  undo.addEventListener("click", () => decide(false));
  return row;
}
