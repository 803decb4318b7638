// The search page. Its whole state is in the URL.
import { count, rank } from "../search/client.js";
import { hitsOf } from "../search/hits.js";
import { card } from "./card.js";
import { countOf, element, one } from "./dom.js";
import { moveFocus } from "./keys.js";
import { showMarks } from "./marks.js";

/** @import { Request } from "../search/engine.js" */

const FIRST_RESULTS = 10;
const MORE_RESULTS = 20;
const TYPING_PAUSE_MS = 60;
const NEW_SEARCH_AFTER_MS = 2000;

/** @type {HTMLFormElement} */
const form = one("[data-search]");
const [input, code] = ["q", "code"].map((name) => /** @type {HTMLInputElement} */ (one(`[name="${name}"]`, form)));
const [topic, year, sort] = ["topic", "year", "sort"].map(
  (name) => /** @type {HTMLSelectElement} */ (one(`[name="${name}"]`, form)),
);
const [results, status, more, retry, clear, tips] = ["results", "status", "more", "retry", "clear", "tips"].map(
  (name) => one(`[data-${name}]`),
);
let latest = 0;
let timer = 0;
let lastTyped = location.search ? -Infinity : Infinity;

/** @type {(offset: number, limit: number) => Request} */
const request = (offset, limit) => ({
  query: input.value,
  topic: topic.value,
  year: year.value,
  code: code.checked,
  sort: sort.value,
  offset,
  limit,
});

/** @type {(select: HTMLSelectElement, options: [string, string, number][], chosen?: string) => void} */
function offer(select, options, chosen = select.value) {
  const shown = options
    .filter(([value, , papers]) => papers || value === chosen)
    .map(([value, name, papers]) => new Option(`${name} (${papers})`, value));
  if (chosen && !shown.some((option) => option.value === chosen)) shown.push(new Option(chosen, chosen));
  select.replaceChildren(select.options[0], ...shown);
  select.value = chosen;
}

/** @type {(isLatest: () => boolean) => Promise<void>} After the results, which matter more and need less. */
async function showCounts(isLatest) {
  const counts = await count(request(0, 0)).catch(() => null);
  if (!counts || !isLatest()) return;
  offer(
    topic,
    counts.topics.sort((a, b) => b[2] - a[2]),
  );
  offer(
    year,
    counts.years.map(([value, papers]) => [value, value, papers]),
  );
  one("[data-code-count]").textContent = `(${counts.code})`;
}

/** @type {(offset?: number, limit?: number) => Promise<void>} */
async function search(offset = 0, limit = FIRST_RESULTS) {
  const mine = ++latest;
  const isLatest = () => mine === latest;
  const isFiltered = Boolean(topic.value || year.value || code.checked);
  results.setAttribute("aria-busy", "true");
  const answer = await rank(request(offset, limit)).catch(() => null);
  const hits = answer ? await hitsOf(answer, isLatest) : [];
  if (!isLatest()) return;
  results.removeAttribute("aria-busy");
  retry.hidden = Boolean(answer);
  if (!offset) results.replaceChildren();
  if (!answer) {
    status.textContent = "The search could not be loaded. Check your connection.";
    more.hidden = true;
    return;
  }
  results.append(...hits.map((hit) => element("li", {}, card(hit, answer.marks))));
  showMarks();
  history.replaceState({ shown: results.children.length }, "");
  const corrected = answer.corrections
    .map(([typed, meant]) => ` Showing results for “${meant}” instead of “${typed}”.`)
    .join("");
  const none = isFiltered
    ? "No results with these filters."
    : `No results for “${input.value.trim()}”. Try fewer or other words.`;
  status.textContent = answer.total
    ? `${countOf(answer.total, "result")}.${corrected}`
    : input.value.trim() || isFiltered
      ? none
      : "";
  more.hidden = results.children.length >= answer.total;
  clear.hidden = !isFiltered;
  tips.hidden = answer.total > 0;
  await showCounts(isLatest);
}

/** @type {(isNewStep: boolean) => void} Writes the form into the URL. */
function remember(isNewStep) {
  const filled = [...new FormData(form)].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  const url = new URL(filled.length ? `?${new URLSearchParams(filled)}` : location.pathname, location.href);
  if (url.href !== location.href) history[isNewStep ? "pushState" : "replaceState"](null, "", url);
}

function restore() {
  const asked = new URLSearchParams(location.search);
  clearTimeout(timer);
  input.value = asked.get("q") ?? "";
  offer(topic, [], asked.get("topic") ?? "");
  offer(year, [], asked.get("year") ?? "");
  code.checked = asked.has("code");
  sort.value = asked.get("sort") === "date" ? "date" : "";
  search(0, Math.max(FIRST_RESULTS, history.state?.shown ?? 0));
}

/** @type {(isNewStep: boolean) => void} */
function searchNow(isNewStep) {
  clearTimeout(timer);
  remember(isNewStep);
  search();
}

form.addEventListener("input", ({ target, timeStamp }) => {
  if (target !== input) return searchNow(true);
  // One burst of typing is one step in the browser's history.
  if (timeStamp - lastTyped > NEW_SEARCH_AFTER_MS) remember(true);
  lastTyped = timeStamp;
  latest++;
  clearTimeout(timer);
  timer = setTimeout(() => searchNow(false), TYPING_PAUSE_MS);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  lastTyped = -Infinity;
  searchNow(false);
});
more.addEventListener("click", async () => {
  const shown = results.children.length;
  await search(shown, MORE_RESULTS);
  results.children[shown]?.querySelector("a")?.focus({ preventScroll: true });
});
retry.addEventListener("click", () => location.reload()); // A script that failed to load stays failed until then.
clear.addEventListener("click", () => {
  [topic.value, year.value, code.checked] = ["", "", false];
  input.focus();
  searchNow(true);
});
document.addEventListener("keydown", (event) => {
  const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
  const isInResults = results.contains(document.activeElement);
  if (!step || event.isComposing || !(isInResults || (event.target === input && step > 0))) return;
  event.preventDefault();
  if (!moveFocus(step)) (step < 0 ? input : more).focus();
});
addEventListener("popstate", restore);

if (!location.search) input.focus();
if (input.value && !location.search)
  searchNow(false); // Typed before this script ran.
else restore();
