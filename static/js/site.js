// What every page has. The rest is loaded where, and when, it is needed.
import { copy, notice, one } from "./dom.js";
import "./keys.js";
import "./marks.js";

/** @type {(loading: Promise<unknown>) => void} Without these parts the page still reads and its search box still submits. */
const optional = (loading) => void loading.catch(() => {});

if (document.querySelector("[data-tools]")) optional(import("./list-tools.js"));
if (document.querySelector("[data-additions]")) optional(import("./since-last-visit.js"));
document
  .querySelector(".quick-search input")
  ?.addEventListener("input", () => optional(import("./quick-search.js")), { once: true });

document.querySelector("[data-copy]")?.addEventListener("click", async () => {
  const citation = one("[data-bibtex]");
  if (await copy(citation.textContent ?? "")) return notice("BibTeX copied");
  citation.closest("details")?.setAttribute("open", "");
  getSelection()?.selectAllChildren(citation);
  notice("The citation is selected; copy it from there.");
});

/** @type {(details: HTMLDetailsElement, slug: string) => Promise<void>} If this fails, the card keeps its link to the abstract. */
async function fillAbstract(details, slug) {
  const page = await (await import("../search/paper-page.js")).loadPaper(slug);
  if (!page?.abstract) return;
  one(".prose", details).replaceChildren(...page.copyOf("[data-abstract]"));
  details.classList.add("is-filled");
}

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!(target instanceof HTMLDetailsElement) || !target.matches(".card [open]:not(.is-filled)")) return;
    optional(fillAbstract(target, target.closest(".card")?.getAttribute("data-paper") ?? ""));
  },
  true,
);
