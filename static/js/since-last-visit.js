// How many papers are new to this reader. It compares times of ingest, so the reader's clock plays no part.
import { all, countOf, one } from "./dom.js";
import { currentState, STORAGE_KEY, setFields } from "./state.js";

const VISIT_KEY = `${STORAGE_KEY}:visit`;
const BEFORE_ANY_TIME = "0";

const line = one("[data-additions]");
/** @type {[time: string, papers: number][]} */
const oldestFirst = JSON.parse(line.dataset.additions ?? "[]");
const additions = oldestFirst.map(([time, papers]) => ({ time, papers }));
const latest = additions.at(-1)?.time ?? BEFORE_ANY_TIME;

/**
 * The last addition seen before this visit. The tab keeps it, so that a look at one paper does not end the visit.
 * @type {() => string}
 */
function lastSeen() {
  const { lastAdded } = currentState();
  try {
    if (lastAdded !== latest) sessionStorage.setItem(VISIT_KEY, lastAdded);
    return sessionStorage.getItem(VISIT_KEY) ?? lastAdded;
  } catch {
    return lastAdded;
  }
}

/** @type {(since: string) => void} */
function showNewPapers(since) {
  const count = additions.filter(({ time }) => time > since).reduce((sum, { papers }) => sum + papers, 0);
  line.textContent = `${count ? countOf(count, "new paper") : "Nothing new"} since your last visit.`;
  line.hidden = false;
  for (const card of all("[data-added]")) card.classList.toggle("is-new", (card.dataset.added ?? "") > since);
}

const since = lastSeen();
if (since && additions.length) showNewPapers(since);
setFields({ lastAdded: latest }, { quietly: true });
