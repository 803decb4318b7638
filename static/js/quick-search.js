// The first few results show under the search box of any page.
import { rank } from "../search/client.js";
import { paperUrl } from "../search/paper-page.js";
import { highlighted } from "./cards/highlight.js";
import { all, arrowStep, element, isComposing, one } from "./dom.js";
import { gettext } from "./language.js";
import { countsOf, FAILED, linksToTyped, remarksOn, SEARCHING, searchUrl, SLOW_AFTER_MS } from "./search-messages.js";

/** @import { Answer } from "../search/engine.js" */

const MOST_RESULTS = 6;
const ARROW = document.dir === "rtl" ? "←" : "→";

const form = one(".quick-search");
/** @type {HTMLInputElement} */
const input = one("input", form);
const box = element("div", { class: "quick-results", hidden: "" });
const status = element("p", { class: "unseen", role: "status" });

/** It counts up, so that a search can tell that a later one has taken its place. */
let latestSearch = 0;

/** @type {(spoken: string, ...shown: HTMLElement[]) => void} */
function show(spoken, ...shown) {
  status.textContent = spoken;
  box.hidden = !shown.length || !form.contains(document.activeElement);
  box.replaceChildren(...shown);
}

async function search() {
  latestSearch++;
  const thisSearch = latestSearch;
  const query = input.value;
  if (!query.trim()) return show("");
  const slowTimer = setTimeout(() => {
    if (thisSearch === latestSearch) show(SEARCHING, element("p", {}, SEARCHING));
  }, SLOW_AFTER_MS);
  const answer = await rank({ query, limit: MOST_RESULTS }).catch(() => null);
  clearTimeout(slowTimer);
  if (thisSearch !== latestSearch) return;
  if (answer) showAnswer(answer, query);
  else showFailure();
}

function showFailure() {
  const retry = element("button", { type: "button", class: "link" }, gettext("Try again"));
  retry.addEventListener("click", () => {
    input.focus();
    search();
  });
  show(FAILED, element("p", {}, FAILED, " ", retry));
}

/**
 * Papers that lack words are shown only if none has them all.
 * @type {(answer: Answer, query: string) => void}
 */
function showAnswer(answer, query) {
  const rows = answer.papers.slice(0, answer.total || undefined).map(({ slug, title, standing }) => {
    const link = element("a", { href: paperUrl(slug) }, ...highlighted(title, answer.highlights));
    if (standing) link.prepend(element("b", { class: "retracted" }, standing), " ");
    return element("li", { "data-paper": slug }, link);
  });
  const counts = countsOf(answer) || gettext("No paper matches.");
  const remarks = remarksOn(answer);
  show(
    [counts, ...remarks].join(" "),
    ...remarks.map((remark) => element("p", {}, remark)),
    ...linksToTyped(answer, query).map((link) => element("p", {}, link)),
    element("ol", { "data-results": "" }, ...rows),
    rows.length ? element("a", { href: searchUrl(query) }, `${counts} ${ARROW}`) : element("p", {}, counts),
  );
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  if (isComposing(event)) return;
  const step = arrowStep(event);
  if (step) {
    event.preventDefault();
    const focusable = [input, ...all("a, button", box)];
    const at = focusable.indexOf(/** @type {HTMLElement} */ (event.target));
    focusable[at + step]?.focus();
  } else if (event.key === "Escape") {
    input.value = "";
    input.focus();
    search();
  }
}

/** The first keystroke loads this module, and then calls this. */
export function start() {
  form.append(box, status);
  input.addEventListener("input", search);
  input.addEventListener("focus", ({ relatedTarget }) => {
    const comesFromResults = relatedTarget instanceof Node && box.contains(relatedTarget);
    if (!comesFromResults) search();
  });
  // Safari gives a clicked link no focus, so the box must not close between press and release.
  box.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("focusout", ({ relatedTarget }) => {
    const staysInForm = relatedTarget instanceof Node && form.contains(relatedTarget);
    if (!staysInForm) box.hidden = true;
  });
  form.addEventListener("keydown", onKey);
  search();
}
