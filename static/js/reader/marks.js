// The star and read buttons work here, on cards and on a paper's page.
import { textIn } from "../../search/plain-text.js";
import { all } from "../dom.js";
import { currentState, moveMarks, toggled, update, watch } from "./state.js";

// This selects a card, or the paper of a paper's page.
const PAPER = ".card[data-paper], [data-slug]";

/** @type {(paper: HTMLElement) => string} */
const slugOf = (paper) => paper.dataset.paper ?? paper.dataset.slug ?? "";

/** Makes the buttons show the reader's marks. Call it after adding cards to the page. */
export function showMarks() {
  for (const paper of all("[data-aliases]")) moveMarks(paper.dataset.aliases?.split(" ") ?? [], slugOf(paper));
  const starred = new Set(currentState().starred.map(({ slug }) => slug));
  const read = new Set(currentState().read);
  for (const paper of all(PAPER)) {
    const slug = slugOf(paper);
    paper.classList.toggle("is-read", read.has(slug));
    paper.querySelector("[data-star]")?.setAttribute("aria-pressed", String(starred.has(slug)));
    paper.querySelector("[data-read]")?.setAttribute("aria-pressed", String(read.has(slug)));
  }
}

/** @type {(paper: HTMLElement) => void} */
function toggleRead(paper) {
  update((state) => {
    state.read = toggled(state.read, slugOf(paper));
  });
}

/** @type {(paper: HTMLElement) => void} */
function toggleStar(paper) {
  const slug = slugOf(paper);
  const title = textIn(paper, "h1, h3 a") || slug;
  update((state) => {
    const wasStarred = state.starred.some((star) => star.slug === slug);
    if (wasStarred) state.starred = state.starred.filter((star) => star.slug !== slug);
    else state.starred = [{ slug, title }, ...state.starred];
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-star], [data-read]") : null;
  const paper = button?.closest(PAPER);
  if (!button || !(paper instanceof HTMLElement)) return;
  if (button.matches("[data-read]")) toggleRead(paper);
  else toggleStar(paper);
});

watch(showMarks);
