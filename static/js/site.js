// What every page has. The rest is loaded where, and when, it is needed.
import { copyToClipboard, one, showNotice } from "./dom.js";
import "./keys.js";
import "./marks.js";

/**
 * For the extras: without them a page still reads, and its search box still submits.
 * @type {(loading: Promise<unknown>) => void}
 */
function ignoreFailure(loading) {
  loading.catch(() => {});
}

/** @type {(button: Element) => Promise<void>} */
async function copyCitation(button) {
  const citation = one(button.getAttribute("data-copy") || "[data-bibtex]");
  if (await copyToClipboard(citation.textContent ?? "")) {
    showNotice(citation.matches("[data-bibtex]") ? "BibTeX copied" : "Reference copied");
    return;
  }
  citation.closest("details")?.setAttribute("open", "");
  getSelection()?.selectAllChildren(citation);
  showNotice("The citation is selected; copy it from there.");
}

/**
 * Puts the abstract into an opened card. If this fails, the card keeps its link to the abstract.
 * @type {(details: HTMLDetailsElement) => Promise<void>}
 */
async function fillAbstract(details) {
  const slug = details.closest(".card")?.getAttribute("data-paper") ?? "";
  const { loadPaper } = await import("../search/paper-page.js");
  const page = await loadPaper(slug);
  if (!page?.abstract) return;
  one(".prose", details).replaceChildren(...page.copyOf("[data-abstract]"));
  details.classList.add("is-filled");
}

if (document.querySelector("math, .prose table")) ignoreFailure(import("./print.js"));
if (document.querySelector("[data-orders]")) ignoreFailure(import("./order.js"));
if (document.querySelector("[data-tools]")) ignoreFailure(import("./list-tools.js"));
if (document.querySelector("[data-additions]")) ignoreFailure(import("./since-last-visit.js"));
const searchBox = document.querySelector(".quick-search input");
searchBox?.addEventListener("input", () => ignoreFailure(import("./quick-search.js")), { once: true });
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => copyCitation(button));
}
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target instanceof HTMLDetailsElement && target.matches(".card [open]:not(.is-filled)")) {
      ignoreFailure(fillAbstract(target));
    }
  },
  { capture: true }, // This event does not bubble.
);
