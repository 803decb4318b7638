// The star and read buttons work here, on cards and on a paper's page.
import { textIn } from "../../search/plain-text.js";
import { all, element } from "../dom.js";
import { gettext } from "../language.js";
import { currentState, update, watch } from "./state.js";

// This selects a card, or the paper of a paper's page.
const PAPER = ".card[data-paper], [data-slug]";

/**
 * Returns a paper's slug, and then those of the papers that were merged into it. A mark on any of them counts.
 * It stays stored under that slug, so it is in the right place if the merge is undone.
 * @type {(paper: HTMLElement) => string[]}
 */
export const slugsOf = ({ dataset }) => [dataset.paper ?? dataset.slug ?? "", ...(dataset.aliases?.split(" ") ?? [])];

/**
 * Calls the listener now, after each change of the reader's state, and whenever a script has added or filled cards.
 * @type {(listener: () => void) => void}
 */
export function watchCards(listener) {
  watch(listener);
  const observer = new MutationObserver(listener);
  for (const list of all(".cards, .map-card")) observer.observe(list, { childList: true, subtree: true });
}

/** Gives each card its buttons, which show the reader's marks. */
export function showMarks() {
  for (const marks of all(".marks:empty")) {
    marks.append(
      element("button", { type: "button", "data-star": "", "aria-label": gettext("Star") }),
      element("button", { type: "button", "data-read": "", "aria-label": gettext("Mark as read") }),
    );
  }
  const starred = new Set(currentState().starred.map(({ slug }) => slug));
  const read = new Set(currentState().read);
  for (const paper of all(PAPER)) {
    const isStarred = slugsOf(paper).some((slug) => starred.has(slug));
    const isRead = slugsOf(paper).some((slug) => read.has(slug));
    paper.classList.toggle("is-read", isRead);
    paper.querySelector("[data-star]")?.setAttribute("aria-pressed", String(isStarred));
    paper.querySelector("[data-read]")?.setAttribute("aria-pressed", String(isRead));
  }
}

/** @type {(slugs: string[]) => void} */
function toggleRead(slugs) {
  update((state) => {
    const others = state.read.filter((slug) => !slugs.includes(slug));
    state.read = others.length < state.read.length ? others : [...others, slugs[0]];
  });
}

/** @type {(slugs: string[], title: string) => void} */
function toggleStar(slugs, title) {
  update((state) => {
    const others = state.starred.filter(({ slug }) => !slugs.includes(slug));
    const star = { slug: slugs[0], title: title || slugs[0] };
    state.starred = others.length < state.starred.length ? others : [star, ...others];
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-star], [data-read]") : null;
  const paper = button?.closest(PAPER);
  if (!button || !(paper instanceof HTMLElement)) return;
  if (button.matches("[data-read]")) toggleRead(slugsOf(paper));
  else toggleStar(slugsOf(paper), textIn(paper, "h1, h3 a"));
});

watchCards(showMarks);
