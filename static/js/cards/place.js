// The browser's history keeps the reader's place in a list that a script fills, for Back and for a reload.
import { all } from "../dom.js";

/**
 * @typedef {object} Place
 * @property {number} shown How many results there are.
 * @property {string[]} opened The slugs of those whose abstract is open.
 * @property {{slug: string, top: number}} [anchor] The first result in view, and how far down the window it is.
 * @property {{slug: string, position: number}} [focus] Among the controls of a result, or with no slug of the page.
 */

const CONTROLS = "a, button, summary, input, select";
const OWN_CONTROLS = `main :is(${CONTROLS}):not(.card *)`;
const SAVE_AFTER_MS = 300; // Browsers limit how often the history may change.
const READERS_EVENTS = ["wheel", "pointerdown", "keydown"];

/**
 * While results are loading, the page returns to this place until the reader moves on.
 * @type {Place | null}
 */
let awaited = null;
let saveTimer = 0;

const cards = () => all(".cards .card");

/** @type {(slug: string) => HTMLElement | undefined} */
const cardOf = (slug) => cards().find((card) => card.dataset.paper === slug);

/**
 * Returns a card's controls, or without a card those of the page itself.
 * @type {(card?: HTMLElement) => HTMLElement[]}
 */
const controlsOf = (card) => (card ? all(CONTROLS, card) : all(OWN_CONTROLS));

/** @type {(control: Element | null) => Place["focus"]} */
function focusAt(control) {
  const card = cards().find((card) => card.contains(control));
  const position = controlsOf(card).findIndex((other) => other.contains(control));
  return position < 0 ? undefined : { slug: card?.dataset.paper ?? "", position };
}

/** @type {(control?: Element | null) => Place} */
export function presentPlace(control = document.activeElement) {
  const first = scrollY > 0 ? cards().find((card) => card.getBoundingClientRect().bottom > 0) : undefined;
  return {
    shown: cards().length,
    opened: cards().flatMap((card) => (card.querySelector("details[open]") ? [card.dataset.paper ?? ""] : [])),
    anchor: first && { slug: first.dataset.paper ?? "", top: first.getBoundingClientRect().top },
    focus: focusAt(control),
  };
}

/** @type {(control?: Element | null) => void} */
export function savePlace(control) {
  clearTimeout(saveTimer);
  if (!awaited) history.replaceState(presentPlace(control), "");
}

function saveSoon() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(savePlace, SAVE_AFTER_MS);
}

/**
 * From now on `returnToPlace` leads here. Null ends that.
 * @type {(place: Place | null) => void}
 */
export function awaitPlace(place) {
  clearTimeout(saveTimer);
  awaited = place;
}

/**
 * Loads the page anew, to show this many results with the reader's place among them.
 * @type {(shown: number) => void}
 */
export function reloadAtPlace(shown) {
  awaitPlace({ ...presentPlace(), shown });
  history.replaceState(awaited, "");
  location.reload();
}

/** Call it whenever the results have grown, which moves them. */
export function returnToPlace() {
  if (!awaited) return;
  const { opened = [], anchor, focus } = awaited;
  for (const slug of opened) cardOf(slug)?.querySelector("details")?.setAttribute("open", "");
  if (focus) {
    const card = cardOf(focus.slug);
    const hasCardLeft = focus.slug && !card;
    if (!hasCardLeft) controlsOf(card)[focus.position]?.focus({ preventScroll: true });
  }
  const top = anchor && cardOf(anchor.slug)?.getBoundingClientRect().top;
  scrollTo({ top: anchor && top !== undefined ? scrollY + top - anchor.top : 0, behavior: "instant" });
}

history.scrollRestoration = "manual"; // The browser would try before the results are there.
for (const name of READERS_EVENTS) addEventListener(name, () => awaitPlace(null), { capture: true, passive: true });
for (const name of ["scroll", "focusin", "toggle"]) addEventListener(name, saveSoon, { capture: true });
addEventListener("beforeunload", () => savePlace());
// Safari on a phone has no `beforeunload`, and gives a tapped link no focus.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) savePlace(target);
});
