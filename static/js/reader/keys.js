// Keyboard shortcuts move through a list of papers, from page to page too, and act on the focused one.
import { all, element } from "../dom.js";
import { gettext } from "../language.js";
import { currentState, setFields, STORAGE_KEY } from "./state.js";

/** @type {{key: string, help: string, run: (event: KeyboardEvent) => void, repeats?: boolean}[]} */
const SHORTCUTS = [
  { key: "/", help: gettext("Search"), run: () => all('input[type="search"]')[0]?.focus() },
  { key: "j", help: gettext("Next paper"), run: (event) => move(1, event), repeats: true },
  { key: "k", help: gettext("Previous paper"), run: (event) => move(-1, event), repeats: true },
  { key: "o", help: gettext("Open the paper"), run: () => click("a", focusedPaper()) },
  { key: "e", help: gettext("Expand its abstract"), run: expand },
  { key: "s", help: gettext("Star it"), run: () => click("[data-star]", focusedPaper() ?? paperOfPage()) },
  { key: "m", help: gettext("Mark it as read"), run: () => click("[data-read]", focusedPaper() ?? paperOfPage()) },
  { key: "u", help: gettext("Undo, on your list"), run: () => click("[data-undo]:not([hidden])", document.body) },
  { key: "?", help: gettext("Show this list"), run: showHelp },
];
const TAKES_KEYS = 'input:not([type="checkbox"], [type="file"]), textarea, select, dialog, [contenteditable]';

const PAPER = ".cards .card, .entry .card[data-paper]";
const TURN_KEY = `${STORAGE_KEY}:turn`;

const paperOfPage = () => document.querySelector("[data-slug]");

/** @type {(selector: string, within?: Element | null) => void} */
function click(selector, within) {
  if (within) all(selector, within)[0]?.click();
}

/** @type {(step: number, event: KeyboardEvent) => void} */
function move(step, event) {
  if (!moveFocus(step) && !event.repeat) turnPage(step);
}

function expand() {
  const paper = focusedPaper();
  click("summary", paper);
  if (paper) keepInView(paper);
}

async function showHelp() {
  const { showShortcuts } = await import("../shortcuts.js");
  const checkbox = element("input", { type: "checkbox" });
  checkbox.checked = currentState().shortcuts;
  checkbox.addEventListener("change", () => setFields({ shortcuts: checkbox.checked }));
  showShortcuts(SHORTCUTS, element("label", {}, checkbox, " ", gettext("Use these shortcuts")));
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest(TAKES_KEYS);
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !currentState().shortcuts) return;
  const shortcut = SHORTCUTS.find(({ key }) => key === event.key);
  if (!shortcut) return;
  if (shortcut.repeats || !event.repeat) shortcut.run(event);
  event.preventDefault();
});
document.querySelector("[data-shortcuts]")?.addEventListener("click", showHelp);

const shownPapers = () => all(PAPER).filter((paper) => paper.offsetParent !== null);
const focusedPaper = () => document.activeElement?.closest(`.card, ${PAPER}`);

/** @type {(paper: Element) => boolean} */
function isInView(paper) {
  const { top, bottom } = paper.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/**
 * Returns the first paper whose title is in view, or else the one that is nearest.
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

/**
 * Makes a change that could push the focused paper out of view.
 * @type {(change: () => void) => void}
 */
export function keepingFocusInView(change) {
  const paper = focusedPaper();
  const wasInView = paper && isInView(paper);
  change();
  if (wasInView) bringIntoView(paper);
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
function turnPage(step) {
  if (!document.querySelector(PAPER)) return;
  const [link] = all(step > 0 ? '.pager [rel="next"], [data-more]:not([hidden])' : '.pager [rel="prev"]');
  if (link instanceof HTMLAnchorElement) withSession((session) => session.setItem(TURN_KEY, String(step)));
  link?.click();
}

/**
 * Follows a paper while it has the focus, since an opened abstract takes a moment to come.
 * @type {(paper: Element) => void}
 */
function keepInView(paper) {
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
