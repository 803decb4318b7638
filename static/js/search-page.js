// The search page. Its whole state is in the URL.
import { count, rank } from "../search/client.js";
import { hitsOf } from "../search/hits.js";
import { card } from "./card.js";
import { arrowStep, countOf, element, one } from "./dom.js";
import { moveFocus } from "./keys.js";
import { showMarks } from "./marks.js";

/** @import { Answer, Choice, Request } from "../search/engine.js" */
/** @import { Hit } from "../search/hits.js" */

const FIRST_RESULTS = 10;
const MORE_RESULTS = 20;
const TYPING_PAUSE_MS = 60;
const NEW_SEARCH_AFTER_MS = 2000;

/** @type {HTMLFormElement} */
const form = one("[data-search]");
/** @type {HTMLInputElement} */
const input = one('[name="q"]', form);
/** @type {HTMLInputElement} */
const codeCheckbox = one('[name="code"]', form);
/** @type {HTMLSelectElement} */
const topicSelect = one('[name="topic"]', form);
/** @type {HTMLSelectElement} */
const yearSelect = one('[name="year"]', form);
/** @type {HTMLSelectElement} */
const sortSelect = one('[name="sort"]', form);
const results = one("[data-results]");
const status = one("[data-status]");
const tips = one("[data-tips]");
const moreButton = one("[data-more]");
const retryButton = one("[data-retry]");
const clearButton = one("[data-clear]");

/** Counts up, so that a search can tell that a later one has taken its place. */
let latestSearch = 0;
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

/**
 * Lists the choices that have papers, after the first option ("Any…"). The chosen one is always listed.
 * @type {(select: HTMLSelectElement, choices: Choice[], chosen?: string) => void}
 */
function fillSelect(select, choices, chosen = select.value) {
  const options = choices
    .filter(({ value, papers }) => papers > 0 || value === chosen)
    .map(({ value, name, papers }) => new Option(`${name} (${papers})`, value));
  if (chosen && !options.some((option) => option.value === chosen)) options.push(new Option(chosen, chosen));
  select.replaceChildren(select.options[0], ...options);
  select.value = chosen;
}

/** @type {(isLatest: () => boolean) => Promise<void>} */
async function showCounts(isLatest) {
  const counts = await count(requestFromForm(0, 0)).catch(() => null);
  if (!counts || !isLatest()) return;
  counts.topics.sort((a, b) => b.papers - a.papers);
  fillSelect(topicSelect, counts.topics);
  fillSelect(yearSelect, counts.years);
  one("[data-code-count]").textContent = `(${counts.code})`;
}

/** @type {(answer: Answer, isFiltered: boolean) => string} */
function statusOf({ total, corrections }, isFiltered) {
  if (total) {
    const notes = corrections.map(({ typed, meant }) => ` Showing results for “${meant}” instead of “${typed}”.`);
    return `${countOf(total, "result")}.${notes.join("")}`;
  }
  if (isFiltered) return "No results with these filters.";
  const query = input.value.trim();
  return query ? `No results for “${query}”. Try fewer or other words.` : "";
}

/** @type {(answer: Answer, hits: Hit[], isFiltered: boolean) => void} */
function appendResults(answer, hits, isFiltered) {
  results.append(...hits.map((hit) => element("li", {}, card(hit, { highlights: answer.highlights }))));
  showMarks();
  history.replaceState({ shown: results.children.length }, ""); // So that Back shows as many again.
  status.textContent = statusOf(answer, isFiltered);
  moreButton.hidden = results.children.length >= answer.total;
  clearButton.hidden = !isFiltered;
  tips.hidden = answer.total > 0;
}

/**
 * Searches for what the form says. With an offset, the results are added to those on the page.
 * @type {(range?: {offset?: number, limit?: number}) => Promise<void>}
 */
async function search({ offset = 0, limit = FIRST_RESULTS } = {}) {
  latestSearch++;
  const thisSearch = latestSearch;
  const isLatest = () => thisSearch === latestSearch;
  const isFiltered = Boolean(topicSelect.value || yearSelect.value || codeCheckbox.checked);
  results.setAttribute("aria-busy", "true");
  const answer = await rank(requestFromForm(offset, limit)).catch(() => null);
  const hits = answer ? await hitsOf(answer, isLatest) : [];
  if (!isLatest()) return;

  results.removeAttribute("aria-busy");
  retryButton.hidden = Boolean(answer);
  if (offset === 0) results.replaceChildren();
  if (answer) {
    appendResults(answer, hits, isFiltered);
    await showCounts(isLatest); // After the results, which matter more and need fewer files.
  } else {
    status.textContent = "The search could not be loaded. Check your connection.";
    moreButton.hidden = true;
  }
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
  if (isNewStep) history.pushState(null, "", url);
  else history.replaceState(null, "", url);
}

function searchFromUrl() {
  const parameters = new URLSearchParams(location.search);
  clearTimeout(typingTimer);
  input.value = parameters.get("q") ?? "";
  fillSelect(topicSelect, [], parameters.get("topic") ?? "");
  fillSelect(yearSelect, [], parameters.get("year") ?? "");
  codeCheckbox.checked = parameters.has("code");
  sortSelect.value = parameters.get("sort") === "date" ? "date" : "";
  search({ limit: Math.max(FIRST_RESULTS, history.state?.shown ?? 0) });
}

/** @type {(options: {isNewStep: boolean}) => void} */
function searchFromForm({ isNewStep }) {
  clearTimeout(typingTimer);
  writeUrl({ isNewStep });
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
moreButton.addEventListener("click", async () => {
  const shown = results.children.length;
  await search({ offset: shown, limit: MORE_RESULTS });
  results.children[shown]?.querySelector("a")?.focus({ preventScroll: true });
});
// A script that failed to load stays failed until the page is loaded again.
retryButton.addEventListener("click", () => location.reload());
clearButton.addEventListener("click", () => {
  topicSelect.value = "";
  yearSelect.value = "";
  codeCheckbox.checked = false;
  input.focus();
  searchFromForm({ isNewStep: true });
});
document.addEventListener("keydown", (event) => {
  const step = arrowStep(event);
  if (!step || event.isComposing) return;
  const entersResults = event.target === input && step > 0;
  if (!entersResults && !results.contains(document.activeElement)) return;
  event.preventDefault();
  const hasMoved = moveFocus(step);
  if (hasMoved) return;
  if (step < 0) input.focus();
  else moreButton.focus();
});
addEventListener("popstate", searchFromUrl);

if (!location.search) input.focus();
const typedBeforeLoad = input.value && !location.search;
if (typedBeforeLoad) searchFromForm({ isNewStep: false });
else searchFromUrl();
