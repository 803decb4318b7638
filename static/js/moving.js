// Moving through a list of papers by keyboard, from page to page too.
import { all } from "./dom.js";
import { STORAGE_KEY } from "./state.js";

const PAPER = ".cards .card, .entry .card[data-paper], .rows [data-paper]";
const TURN_KEY = `${STORAGE_KEY}:turn`;

const shownPapers = () => all(PAPER).filter((paper) => paper.offsetParent !== null);
export const focusedPaper = () => document.activeElement?.closest(`.card, ${PAPER}`);

/** @type {(paper: Element) => boolean} */
function isInView(paper) {
  const { top, bottom } = paper.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/**
 * The first whose title is in view, or else the one that is nearest.
 * @type {(papers: HTMLElement[]) => HTMLElement | undefined}
 */
function firstInView(papers) {
  const inView = papers.filter(isInView);
  /** @type {(paper: HTMLElement) => boolean} */
  const startsBelowTop = (paper) => paper.getBoundingClientRect().top > -1;
  return inView.find(startsBelowTop) ?? inView[0] ?? papers.find(startsBelowTop) ?? papers.at(-1);
}

/** @type {(paper: Element) => void} */
function bringIntoView(paper) {
  paper.scrollIntoView({ block: paper.clientHeight > innerHeight ? "start" : "nearest" });
}

/** @type {(paper: HTMLElement | undefined) => void} */
function focusOn(paper) {
  if (!paper) return;
  all("a[href], button", paper)[0]?.focus({ preventScroll: true });
  bringIntoView(paper);
}

/**
 * Focuses the next paper (1) or the previous (-1). If none in view has the focus, it starts from what is in view.
 * False if there is none.
 * @type {(step: number) => boolean}
 */
export function moveFocus(step) {
  const papers = shownPapers();
  const at = papers.findIndex((paper) => paper.contains(document.activeElement));
  const next = at >= 0 && isInView(papers[at]) ? papers[at + step] : firstInView(papers);
  focusOn(next);
  return Boolean(next);
}

/**
 * Goes on to the list's next page (1) or its previous (-1), if there is one.
 * @type {(step: number) => void}
 */
export function turnPage(step) {
  if (!document.querySelector(PAPER)) return;
  const [link] = all(step > 0 ? '.pager [rel="next"], [data-more]:not([hidden])' : '.pager [rel="prev"]');
  if (link instanceof HTMLAnchorElement) withSession((session) => session.setItem(TURN_KEY, String(step)));
  link?.click();
}

/**
 * Follows a paper while it has the focus, since an opened abstract takes a moment to come.
 * @type {(paper: Element) => void}
 */
export function keepInView(paper) {
  const observer = new ResizeObserver(() => bringIntoView(paper));
  observer.observe(paper);
  paper.addEventListener("focusout", () => observer.disconnect(), { once: true });
  for (const scrolling of ["wheel", "touchmove"])
    addEventListener(scrolling, () => observer.disconnect(), { once: true });
}

/** @type {(task: (session: Storage) => void) => void} */
function withSession(task) {
  try {
    task(sessionStorage);
  } catch {
    // Without storage, the next key finds the first paper.
  }
}

withSession((session) => {
  const step = Number(session.getItem(TURN_KEY));
  session.removeItem(TURN_KEY);
  if (step) focusOn(shownPapers().at(step > 0 ? 0 : -1));
});
