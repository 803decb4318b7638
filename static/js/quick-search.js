// The first few results, under the search box of any page.
import { rank } from "../search/client.js";
import { paperUrl } from "../search/paper-page.js";
import { highlighted } from "./card.js";
import { all, arrowStep, countOf, element, one, ROOT } from "./dom.js";

/** @import { Answer } from "../search/engine.js" */

const MOST_RESULTS = 6;

const form = one(".quick-search");
/** @type {HTMLInputElement} */
const input = one("input", form);
const box = element("div", { class: "quick-results", hidden: "" });
const status = element("p", { class: "unseen", role: "status" });
form.append(box, status);

/** @type {(query: string) => string} */
const searchUrl = (query) => new URL(`search/?${new URLSearchParams({ q: query })}`, ROOT).href;

/** @type {(answer: Answer) => string} */
function summaryOf({ total, corrections }) {
  if (!total) return "No paper matches.";
  const results = countOf(total, "result");
  if (!corrections.length) return results;
  return `${results} for ${corrections.map(({ meant }) => `“${meant}”`).join(", ")}`;
}

async function search() {
  const query = input.value;
  const answer = query.trim() ? await rank({ query, limit: MOST_RESULTS }).catch(() => null) : null;
  if (query !== input.value) return; // A later search has begun.
  box.hidden = !answer || !form.contains(document.activeElement);
  if (answer) showAnswer(answer, query);
}

/** @type {(answer: Answer, query: string) => void} */
function showAnswer(answer, query) {
  const rows = answer.papers.map(({ slug, title }) => {
    const link = element("a", { href: paperUrl(slug) }, ...highlighted(title, answer.highlights));
    return element("li", { "data-paper": slug }, link);
  });
  const summary = summaryOf(answer);
  status.textContent = summary;
  const foot = answer.total ? element("a", { href: searchUrl(query) }, `${summary} →`) : element("p", {}, summary);
  box.replaceChildren(element("ol", { "data-results": "" }, ...rows), foot);
}

input.addEventListener("input", search);
input.addEventListener("focus", search);
// Safari gives a clicked link no focus, so the box must not close between press and release.
box.addEventListener("mousedown", (event) => event.preventDefault());
form.addEventListener("focusout", ({ relatedTarget }) => {
  const staysInForm = relatedTarget instanceof Node && form.contains(relatedTarget);
  if (!staysInForm) box.hidden = true;
});
form.addEventListener("keydown", (event) => {
  const step = arrowStep(event);
  if (step) {
    event.preventDefault();
    const focusable = [input, ...all("a", box)];
    const at = focusable.indexOf(/** @type {HTMLElement} */ (event.target));
    focusable[at + step]?.focus();
  } else if (event.key === "Escape") {
    input.value = "";
    input.focus();
    box.hidden = true;
  }
});
search(); // This module is loaded by the first keystroke.
