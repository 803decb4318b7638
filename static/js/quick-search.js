// The first few results, under the search box of any page.
import { rank } from "../search/client.js";
import { paperUrl } from "../search/paper-page.js";
import { highlighted } from "./card.js";
import { all, countOf, element, one, ROOT } from "./dom.js";

const form = one(".quick-search");
/** @type {HTMLInputElement} */
const input = one("input", form);
const box = element("div", { class: "quick-results", hidden: "" });
const status = element("p", { class: "unseen", role: "status" });
form.append(box, status);

async function show() {
  const query = input.value;
  const answer = query.trim() ? await rank({ query, limit: 6 }).catch(() => null) : null;
  if (query !== input.value) return;
  box.hidden = !answer || !form.contains(document.activeElement);
  if (!answer) return;
  const rows = answer.papers.map(({ slug, title }) =>
    element("li", { "data-paper": slug }, element("a", { href: paperUrl(slug) }, ...highlighted(title, answer.marks))),
  );
  const meant = answer.corrections.map(([, word]) => `“${word}”`).join(", ");
  status.textContent = answer.total
    ? `${countOf(answer.total, "result")}${meant && ` for ${meant}`}`
    : "No paper matches.";
  const page = new URL(`search/?${new URLSearchParams({ q: query })}`, ROOT).href;
  const foot = answer.total
    ? element("a", { href: page }, `${status.textContent} →`)
    : element("p", {}, status.textContent);
  box.replaceChildren(element("ol", { "data-results": "" }, ...rows), foot);
}

input.addEventListener("input", show);
input.addEventListener("focus", show);
// Safari gives a clicked link no focus, so the box must not close between press and release.
box.addEventListener("mousedown", (event) => event.preventDefault());
form.addEventListener("focusout", ({ relatedTarget }) => {
  if (!(relatedTarget instanceof Node && form.contains(relatedTarget))) box.hidden = true;
});
form.addEventListener("keydown", (event) => {
  const stops = [input, ...all("a", box)];
  const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
  } else if (event.key === "Escape") {
    input.value = "";
    input.focus();
    box.hidden = true;
  }
});
show();
