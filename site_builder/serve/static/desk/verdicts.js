// A verdict shows at once, and the server follows. If the server refuses it, the card is put back.
import { one } from "../js/dom.js";
import { gettext } from "../js/language.js";
import { isUnsaved } from "./boxes.js";
import { submit } from "./card-forms.js";
import { cards, goTo, list, setCursor, showAgain, slugOf, titleOf } from "./cursor.js";
import { act, showTrouble } from "./server.js";

const DOUBLE_TAP_MS = 350;
/** @type {Record<string, boolean | null>} */
const VERDICTS = { pick: true, skip: false, "": null };

let lastTap = -Infinity;

/**
 * A paper with a verdict has left the queue. It stays in view as one line, so that it can still get a note.
 * @type {(card: HTMLElement, verdict: string) => void}
 */
export function mark(card, verdict) {
  card.dataset.verdict = verdict;
  if (verdict || "isUsed" in card.dataset) delete card.dataset.paper;
  else card.dataset.paper = slugOf(card);
  for (const name of ["pick", "skip"]) one(`[data-${name}]`, card).ariaPressed = String(name === verdict);
}

/** @type {(card: HTMLElement, pressed: string) => void} */
function judge(card, pressed) {
  const was = card.dataset.verdict ?? "";
  const verdict = was === pressed ? "" : pressed;
  const values = { title: titleOf(card) };
  const told = {
    pick: gettext("Picked “%(title)s”.", values),
    skip: gettext("Skipped “%(title)s”.", values),
    "": gettext("Unmarked “%(title)s”.", values),
  }[verdict];
  const takeBack = () => {
    mark(card, was);
    showAgain(card);
  };
  if (isUnsaved(one('[data-box="note"]', card))) submit(one('[data-form="note"]', card));
  mark(card, verdict);
  delete card.dataset.hasLeft;
  if (verdict) goTo(cards().find((next, at, listed) => at > listed.indexOf(card) && next.dataset.paper));
  const request = { do: "Judge", slug: slugOf(card), verdict: VERDICTS[verdict], was: VERDICTS[was] };
  act(request, { told: told ?? "", whenUndone: takeBack }).catch((error) => {
    mark(card, was);
    showTrouble(error);
  });
}

/**
 * After a verdict the next card's button lies under the pointer, and must not take the second half of a double click.
 * @type {(event: MouseEvent) => boolean}
 */
function isSecondTap(event) {
  const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
  const isSecond = event.detail > 1 || (isTouch && event.timeStamp - lastTap < DOUBLE_TAP_MS);
  if (isTouch) lastTap = event.timeStamp;
  return isSecond;
}

list.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const card = target.closest("article");
  const verdict = ["pick", "skip"].find((name) => target.closest(`[data-${name}]`));
  if (!card || (verdict && isSecondTap(event))) return;
  setCursor(card);
  if (verdict) judge(card, verdict);
});
