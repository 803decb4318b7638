// How many papers are new to this reader. It compares times of ingest, so the reader's clock plays no part.
import { all, countOf, one, ROOT } from "./dom.js";
import { current, update } from "./state.js";

const line = one("[data-additions]");
/** @type {[string, number][]} */
const additions = JSON.parse(line.dataset.additions ?? "[]");
const latest = additions.at(-1)?.[0] ?? "0";

/** The last addition seen before this visit. The tab keeps it, so that a look at one paper does not end the visit. */
function seenBefore() {
  const [key, { lastAdded }] = [`papershelf:${ROOT.pathname}:visit`, current()];
  try {
    if (lastAdded !== latest) sessionStorage.setItem(key, lastAdded);
    return sessionStorage.getItem(key) ?? lastAdded;
  } catch {
    return lastAdded;
  }
}

const since = seenBefore();
if (since && additions.length) {
  const count = additions.reduce((sum, [added, papers]) => sum + (added > since ? papers : 0), 0);
  line.textContent = count
    ? `${countOf(count, "new paper")} since your last visit.`
    : "Nothing new since your last visit.";
  line.hidden = false;
  for (const card of all("[data-added]")) card.classList.toggle("is-new", (card.dataset.added ?? "") > since);
}
update((state) => Object.assign(state, { lastAdded: latest }), { quietly: true });
