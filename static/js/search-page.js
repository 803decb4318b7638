// The search page keeps its whole state in the URL.
import { count, rank } from "../search/client.js";
import { hitsOf } from "../search/results.js";
import { card, fillCard } from "./cards/card.js";
import { awaitPlace, presentPlace, returnToPlace, savePlace } from "./cards/place.js";
import { arrowStep, element, isComposing, one } from "./dom.js";
import { gettext } from "./language.js";
import { moveFocus } from "./reader/keys.js";
import {
  codeCheckbox,
  fillFormFromUrl,
  fillSelect,
  form,
  input,
  sortSelect,
  topicSelect,
  yearSelect,
} from "./search-form.js";
import { countsOf, FAILED, linksToTyped, remarksOn, SEARCHING, SLOW_AFTER_MS } from "./search-messages.js";

/** @import { Answer, Request } from "../search/engine.js" */

const FIRST_RESULTS = 10;
const MORE_RESULTS = 20;
const TYPING_PAUSE_MS = 60;
const NEW_SEARCH_AFTER_MS = 2000;

const status = one("[data-status]");
const results = one("[data-results]");
const tips = one("[data-tips]");
const moreButton = one("[data-more]");
const moreStatus = one("[data-more-status]");
const retryButton = one("[data-retry]");
const clearButton = one("[data-clear]");

/** It counts up, so that a search can tell that a later one has taken its place. */
let latestSearch = 0;
/** The results on the page came from this version of the index. */
let shownVersion = "";
let typingTimer = 0;
// One burst of typing is one step in the browser's history. On an empty page, the first burst adds none.
let nextStepAfter = location.search ? 0 : Infinity;

/** @type {(offset: number, limit: number) => Request} */
function requestFromForm(offset, limit) {
  return {
    query: input.value,
    topic: topicSelect.value,
    year: yearSelect.value,
    code: codeCheckbox.checked,
    sort: sortSelect.value,
    offset,
    limit,
  };
}

/** @type {(isLatest: () => boolean) => Promise<void>} */
async function showCounts(isLatest) {
  const counts = await count(requestFromForm(0, 0)).catch(() => null);
  if (counts?.version !== shownVersion || !isLatest()) return;
  counts.topics.sort((a, b) => b.papers - a.papers);
  fillSelect(topicSelect, counts.topics);
  fillSelect(yearSelect, counts.years);
  one("[data-code-count]").textContent = `(${counts.code})`;
}

/** @type {(isFiltered: boolean) => string} */
function nothingFound(isFiltered) {
  if (isFiltered) return gettext("No results with these filters.");
  const query = input.value.trim();
  return query ? gettext("No results for “%(query)s”. Try fewer or other words.", { query }) : "";
}

/** @type {(answer: Answer, shown: number) => void} */
function showStatus(answer, shown) {
  const isFiltered = Boolean(topicSelect.value || yearSelect.value || codeCheckbox.checked);
  status.textContent = [countsOf(answer) || nothingFound(isFiltered), ...remarksOn(answer)].join(" ");
  for (const link of linksToTyped(answer, input.value)) status.append(" ", link);
  moreButton.hidden = shown >= answer.total + answer.others;
  clearButton.hidden = !isFiltered;
  tips.hidden = shown > 0;
}

/**
 * Searches for what the form says. With an offset, the results are added to those on the page, and the first of them
 * takes the focus.
 * @type {(range?: {offset?: number, limit?: number}) => Promise<void>}
 */
async function search({ offset = 0, limit = FIRST_RESULTS } = {}) {
  latestSearch++;
  const thisSearch = latestSearch;
  const isLatest = () => thisSearch === latestSearch;
  const statusInView = offset ? moreStatus : status;
  results.setAttribute("aria-busy", "true");
  const slowTimer = setTimeout(() => {
    if (isLatest()) statusInView.textContent = SEARCHING;
  }, SLOW_AFTER_MS);
  const answer = await rank(requestFromForm(offset, limit)).catch(() => null);
  clearTimeout(slowTimer);
  if (!isLatest()) return;

  results.removeAttribute("aria-busy");
  moreStatus.textContent = "";
  if (!answer) {
    statusInView.textContent = FAILED;
    if (offset) return;
    results.replaceChildren();
    moreButton.hidden = true;
    retryButton.hidden = false;
  } else if (offset && answer.version !== shownVersion) {
    await searchAgain(limit); // The results above are those of an earlier deployment.
  } else {
    await showAnswer(answer, offset, isLatest);
  }
}

/** @type {(answer: Answer, offset: number, isLatest: () => boolean) => Promise<void>} */
async function showAnswer(answer, offset, isLatest) {
  shownVersion = answer.version;
  if (!offset) retryButton.hidden = true;
  showStatus(answer, offset + answer.papers.length);
  const filling = showResults(answer, offset);
  if (offset) results.children[offset]?.querySelector("a")?.focus({ preventScroll: true });
  const [isComplete] = await Promise.all([filling, showCounts(isLatest)]);
  if (!isLatest()) return;
  if (!isComplete) retryButton.hidden = false;
  returnToPlace();
  awaitPlace(null);
  savePlace();
}

/**
 * Shows an answer's papers, with an offset after those that are there.
 * Titles show at once, and each card is filled when its paper's page has come. Resolves to whether all pages came.
 * @type {(answer: Answer, offset: number) => Promise<boolean>}
 */
async function showResults(answer, offset) {
  const cards = new Map(
    answer.papers.map((paper) => [paper.slug, card({ ...paper, snippet: "", page: null }, answer)]),
  );
  const rows = [...cards.values()].map((own) => element("li", {}, own));
  /** @type {(place: number, heading: string) => void} */
  const head = (place, heading) => rows[place - offset]?.prepend(element("h2", { class: "rest" }, heading));
  if (answer.likeNames) head(answer.total - answer.likeNames, gettext("By initials or a like name"));
  if (answer.total) head(answer.total, gettext("With only some of the words"));
  if (offset === 0) results.replaceChildren();
  results.append(...rows);
  returnToPlace();

  const isShown = () => rows[0].isConnected;
  const hits = await hitsOf(answer, isShown, (hit) => {
    const own = cards.get(hit.slug);
    if (!own?.isConnected) return;
    if (hit.page) fillCard(own, hit, answer);
    else own.append(element("p", { class: "snippet" }, gettext("The summary could not be loaded.")));
    returnToPlace();
  });
  return hits.every((hit) => hit.page);
}

/**
 * Fetches anew the results that are on the page, and so many more, and keeps the reader's place.
 * @type {(more: number) => Promise<void>}
 */
function searchAgain(more) {
  const place = presentPlace();
  awaitPlace(place);
  return search({ limit: Math.max(FIRST_RESULTS, place.shown + more) });
}

/**
 * Writes the form into the URL, as a new step in the browser's history or in place of the present one.
 * @type {(options: {isNewStep: boolean}) => void}
 */
function writeUrl({ isNewStep }) {
  const parameters = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (value) parameters.append(name, String(value));
  }
  const queryString = parameters.toString();
  const url = new URL(queryString ? `?${queryString}` : location.pathname, location.href);
  if (url.href === location.href) return;
  if (isNewStep) {
    savePlace();
    history.pushState(null, "", url);
  } else {
    history.replaceState(null, "", url);
  }
}

function searchFromUrl() {
  clearTimeout(typingTimer);
  fillFormFromUrl();
  awaitPlace(history.state);
  search({ limit: Math.max(FIRST_RESULTS, history.state?.shown ?? 0) });
}

/** @type {(options: {isNewStep: boolean}) => void} */
function searchFromForm({ isNewStep }) {
  clearTimeout(typingTimer);
  writeUrl({ isNewStep });
  awaitPlace(null);
  search();
}

/** @type {(typedAt: number) => void} */
function searchAfterPause(typedAt) {
  if (typedAt > nextStepAfter) writeUrl({ isNewStep: true });
  nextStepAfter = typedAt + NEW_SEARCH_AFTER_MS;
  latestSearch++; // Any search under way is out of date.
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => searchFromForm({ isNewStep: false }), TYPING_PAUSE_MS);
}

form.addEventListener("input", (event) => {
  if (event.target === input) searchAfterPause(event.timeStamp);
  else searchFromForm({ isNewStep: true });
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  nextStepAfter = 0;
  searchFromForm({ isNewStep: false });
});
moreButton.addEventListener("click", () => search({ offset: results.children.length, limit: MORE_RESULTS }));
retryButton.addEventListener("click", () => {
  input.focus();
  searchAgain(0);
});
clearButton.addEventListener("click", () => {
  topicSelect.value = "";
  yearSelect.value = "";
  codeCheckbox.checked = false;
  input.focus();
  searchFromForm({ isNewStep: true });
});
document.addEventListener("keydown", (event) => {
  const step = arrowStep(event);
  if (!step || isComposing(event)) return;
  const entersResults = event.target === input && step > 0;
  if (!entersResults && !results.contains(document.activeElement)) return;
  event.preventDefault();
  const hasMoved = moveFocus(step);
  if (hasMoved) return;
  if (step < 0) input.focus();
  else moreButton.focus();
});
addEventListener("popstate", searchFromUrl);

one("[data-not-started]")?.remove();
if (!location.search) input.focus();
const typedBeforeLoad = input.value !== (new URLSearchParams(location.search).get("q") ?? "");
if (typedBeforeLoad) searchFromForm({ isNewStep: false });
else searchFromUrl();
