// The cursor is on the card of the queue that the keys act on.
import { all, one } from "../js/dom.js";
import { changed } from "./server.js";

const FEWEST_BELOW = 10; // With fewer cards below the cursor, more are asked for.

export const list = one("[data-cards]");
/** @type {HTMLElement | undefined} */
export let cursor;

export const cards = () => all(":scope > *", list);
/** @type {(card: HTMLElement) => string} */
export const slugOf = (card) => card.dataset.key ?? "";
/** @type {(card: HTMLElement) => string} */
export const titleOf = (card) => one("h2 a", card).textContent ?? "";

/** @type {(card: HTMLElement | undefined) => void} */
export function setCursor(card) {
  cursor?.removeAttribute("aria-current");
  cursor = card;
  cursor?.setAttribute("aria-current", "true");
}

/** @type {(card: HTMLElement | undefined) => void} */
export function goTo(card) {
  setCursor(card);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "start" });
}

/** @type {(step: number) => void} */
export function move(step) {
  const listed = cards();
  const at = (cursor ? listed.indexOf(cursor) : listed.length) + step;
  if (listed[at]) goTo(listed[at]);
  if (listed.length - at < FEWEST_BELOW) changed();
}

/** @type {(name: string) => void} */
export function press(name) {
  cursor?.querySelector(`.verdicts [data-${name}]`)?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

/**
 * Puts the cursor on a card, which another query may have taken off the page.
 * @type {(card: HTMLElement) => void}
 */
export function showAgain(card) {
  location.hash = "queue";
  if (!card.isConnected) {
    cards()
      .find((other) => slugOf(other) === slugOf(card))
      ?.remove();
    list.prepend(card);
  }
  goTo(card);
}

// Tabbing into a card takes the cursor along. A pointer does that with its click, so that nothing moves under it.
list.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab") setCursor(/** @type {HTMLElement} */ (target).closest("article") ?? undefined);
});

setCursor(cards()[0]);
