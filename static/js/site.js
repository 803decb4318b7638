// Every page runs this script. The others are loaded where, and when, they are needed.
import { copyToClipboard, element, one, ROOT, showNotice } from "./dom.js";
import { gettext } from "./language.js";
import "./reader/keys.js";
import "./reader/marks.js";
import { currentState, setFields, watch } from "./reader/state.js";
import { currentVisit } from "./reader/visit.js";

const SCRIPT_TIMEOUT_MS = 8000;

/**
 * A page still reads without these scripts, and its search box still submits.
 * @type {(loading: Promise<unknown>) => void}
 */
function ignoreFailure(loading) {
  loading.catch(() => {});
}

/** @type {(button: Element) => Promise<void>} */
async function copyCitation(button) {
  const citation = one(button.getAttribute("data-copy") || "[data-bibtex]");
  if (await copyToClipboard(citation.textContent ?? "")) {
    showNotice(citation.matches("[data-bibtex]") ? gettext("BibTeX copied") : gettext("Reference copied"));
    return;
  }
  citation.closest("details")?.setAttribute("open", "");
  getSelection()?.selectAllChildren(citation);
  showNotice(gettext("The citation is selected; copy it from there."));
}

/** A site without a base URL learns only here where the page is that it should cite. */
function citeThisPage() {
  const url = location.origin + location.pathname;
  const bibtex = one("[data-bibtex]");
  one("[data-reference]").append(` ${url}`);
  bibtex.textContent = (bibtex.textContent ?? "").replace(/^}\s*$/m, () => `  url = {${url}},\n}\n`);
}

/**
 * Puts the abstract into an opened card. If this fails, the card links to the abstract.
 * @type {(details: HTMLDetailsElement) => Promise<void>}
 */
async function fillAbstract(details) {
  const slug = details.closest(".card")?.getAttribute("data-paper") ?? "";
  const link = element("a", { href: `${ROOT}papers/${slug}/` }, gettext("Read the abstract"));
  const prose = element("div", { class: "prose" }, element("p", {}, link));
  details.querySelector(".prose")?.remove();
  details.append(prose);
  const { loadPaper } = await import("../search/paper-page.js");
  const page = await loadPaper(slug);
  if (!page?.abstract) return;
  prose.replaceChildren(...page.copyOf("[data-abstract]"));
  details.classList.add("is-filled");
}

/**
 * A browser does not refill a box that has no autocompletion. This fails if the browser forbids storage.
 * @type {(input: HTMLInputElement) => Promise<void>}
 */
async function keepQueryForBack(input) {
  const key = `papershelf-query:${location.pathname}`;
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const typed = sessionStorage.getItem(key);
  if (arrival?.type === "back_forward") input.value ||= typed ?? "";
  if (input.value) input.addEventListener("focus", () => input.form?.dispatchEvent(new Event("input")), { once: true });
  addEventListener("pagehide", () =>
    input.value ? sessionStorage.setItem(key, input.value) : sessionStorage.removeItem(key),
  );
}

/**
 * If its script does not come, that is said under the box, and the next keystroke tries again.
 * @type {(form: Element, failures: number) => Promise<void>}
 */
async function startQuickSearch(form, failures) {
  // A browser remembers that an import failed, so each try needs an address of its own.
  const loading = import(failures ? `./quick-search.js?try=${failures}` : "./quick-search.js").catch(() => null);
  const loaded = await Promise.race([loading, new Promise((resolve) => setTimeout(resolve, SCRIPT_TIMEOUT_MS))]);
  if (loaded) return loaded.start();
  const message = element("p", {}, gettext("The search could not be loaded. Check your connection."));
  const box = element("div", { class: "quick-results", role: "alert" }, message);
  form.append(box);
  for (const name of ["input", "focusout"]) form.addEventListener(name, () => box.remove(), { once: true });
  form.addEventListener("input", () => startQuickSearch(form, failures + 1), { once: true });
}

/**
 * This is not left to the list's other tools, which may load only after the cards have been drawn.
 * @type {(checkbox: HTMLInputElement) => void}
 */
function offerCompactView(checkbox) {
  checkbox.addEventListener("change", () => setFields({ compact: checkbox.checked }));
  watch(() => {
    checkbox.checked = currentState().compact;
    document.body.classList.toggle("is-compact", checkbox.checked);
  });
}

if (document.querySelector("[data-compact]")) offerCompactView(one("[data-compact]"));
if (document.querySelector("math, .prose table")) ignoreFailure(import("./print.js"));
if (document.querySelector("[data-tools]")) ignoreFailure(import("./cards/tools.js"));
if (location.search.includes("sort=") && document.querySelector("[data-orders]"))
  ignoreFailure(import("./cards/order.js"));
if (document.querySelector(".card.brief")) ignoreFailure(import("./cards/brief.js").then(({ fillPage }) => fillPage()));
if (document.querySelector("[data-lacks-address]")) citeThisPage();
ignoreFailure(currentVisit());
if (!document.querySelector("[data-slug]")) ignoreFailure(import("./reader/since-last-visit.js")); // A paper's page stays light.
const searchForm = document.querySelector(".quick-search");
searchForm?.addEventListener("input", () => startQuickSearch(searchForm, 0), { once: true });
if (searchForm) ignoreFailure(keepQueryForBack(one("input", searchForm)));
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
