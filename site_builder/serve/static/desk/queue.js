// The queue follows the query and what the ranking learns. A new order applies only to the cards below the cursor.
import { all, one } from "../js/dom.js";
import { gettext, ngettext, number } from "../js/language.js";
import { arrange, fieldOf, hasUnsaved, itemsIn, reset, showReason, updated } from "./boxes.js";
import { cards, cursor, goTo, list, setCursor, slugOf } from "./cursor.js";
import { act, changed, showTrouble, tell, view } from "./server.js";
import { mark } from "./verdicts.js";

const CARDS = 20;
const TYPING_PAUSE_MS = 300;

const narrow = one("[data-narrow]");
const skipRestButton = one("[data-skip-rest]");
let query = "";
let shownQuery = "";
let limit = CARDS;
let left = 0;
/** @type {string[]} These papers were just added, and come under the cursor. */
let added = [];

function applyQuery() {
  query = fieldOf(narrow).value.trim();
  changed();
}

let typingPause = 0;
narrow.addEventListener("input", () => {
  clearTimeout(typingPause);
  typingPause = setTimeout(applyQuery, TYPING_PAUSE_MS);
});
narrow.addEventListener("submit", (event) => {
  event.preventDefault();
  applyQuery();
  fieldOf(narrow).blur();
});

one("[data-more]").addEventListener("click", () => {
  limit += CARDS;
  changed();
});

one("[data-add]").addEventListener("submit", async (event) => {
  event.preventDefault();
  const box = one('[data-box="add"]');
  const text = fieldOf(box).value;
  if (!text.trim() || "sent" in box.dataset) return;
  box.dataset.sent = text;
  const step = { told: gettext("Looking it up…") };
  tell(step.told);
  /** @type {(reply: import("./server.js").Reply) => void} */
  const whenDone = ({ papers, warnings }) => {
    added = papers.map((/** @type {{slug: string}} */ paper) => paper.slug);
    step.told = papers.map(toldOfAdding).join(" ");
    tell(step.told);
    if (fieldOf(box).value === text) reset(box);
    showReason(box, new Error(warnings.join("\n")));
  };
  await act({ do: "Add", text }, step, whenDone).catch((error) => {
    tell("");
    showReason(box, error);
  });
  delete box.dataset.sent;
});

/** @type {(paper: {title: string, state: string}) => string} */
function toldOfAdding({ title, state }) {
  if (state === "known") return gettext("“%(title)s” was here already.", { title });
  if (state === "waiting") return gettext("“%(title)s” is kept, and waits for “papershelf enrich”.", { title });
  return gettext("Added “%(title)s”.", { title });
}

skipRestButton.addEventListener("click", () => {
  const step = { told: "", whenUndone: () => location.assign("#queue") };
  act({ do: "SkipRest", query: shownQuery, left }, step, ({ skipped }) => {
    step.told = ngettext("Skipped %(num)s paper.", "Skipped %(num)s papers.", skipped);
    for (const card of cards()) if (card.dataset.paper && !hasUnsaved(card)) card.remove();
    setCursor(undefined);
    if (!shownQuery) location.hash = "draft";
  }).catch(showTrouble);
});

/** Returns the cards down to the last that the editor has dealt with, or has the cursor or the pointer on. */
function placedCards() {
  const listed = cards();
  if (query !== shownQuery) return listed.filter(hasUnsaved);
  const isPlaced = (/** @type {HTMLElement} */ card) =>
    card === cursor ||
    card.matches(':hover, :focus-within, :not([data-verdict=""], [data-has-left]), :has(form:not([hidden]))');
  return listed.slice(0, listed.findLastIndex(isPlaced) + 1);
}

export async function show() {
  const [asked, adding, placed] = [query, added, placedCards().map(slugOf)];
  const at = cursor ? placed.indexOf(slugOf(cursor)) : placed.length;
  const again = [...placed.slice(Math.max(at - CARDS / 2, 0), at + CARDS / 2), ...adding];
  const reply = await view({ show: "Queue", query: asked, placed, again, limit }).catch((error) => {
    if (!asked) throw error;
    showReason(narrow, error);
  });
  if (!reply || asked !== query) return;
  showReason(narrow);
  const top = cursor?.getBoundingClientRect().top;
  if (query !== shownQuery) {
    for (const card of cards()) if (!hasUnsaved(card)) card.remove();
    shownQuery = query;
  }
  place(itemsIn(reply.again.join("")), itemsIn(reply.next.join("")), again, reply.isBehind);
  if (cursor?.isConnected) scrollBy(0, cursor.getBoundingClientRect().top - (top ?? 0));
  else setCursor(cards().find((card) => card.dataset.paper) ?? all("[data-has-left]", list)[0]);
  if (adding.length && adding === added) bringIn(itemsIn(reply.again.join("")));
  left = reply.left;
  one("[data-left]").textContent = number(left);
  one("[data-no-cards]").hidden = left > 0 || all("[data-has-left]", list).length > 0;
  one("[data-more]").hidden = !reply.has_more;
  skipRestButton.toggleAttribute("disabled", !left);
  return reply;
}

/** @type {(known: HTMLElement[], next: HTMLElement[], asked: string[], isBehind: boolean) => void} */
function place(known, next, asked, isBehind) {
  const fresh = new Map([...known, ...next].map((card) => [slugOf(card), card]));
  for (const card of isBehind ? [] : placedCards()) {
    const now = fresh.get(slugOf(card));
    if (now) mark(updated(card, now), now.dataset.verdict ?? "");
    else if (asked.includes(slugOf(card)) && !hasUnsaved(card)) card.remove();
  }
  const placed = placedCards().map(slugOf);
  const coming = next.filter((card) => !placed.includes(slugOf(card)));
  arrange(list, coming, placed.length);
  for (const card of isBehind ? [] : cards().slice(placed.length)) {
    const now = fresh.get(slugOf(card));
    if (!now) continue;
    card.toggleAttribute("data-has-left", "hasLeft" in now.dataset);
    mark(card, now.dataset.verdict ?? "");
  }
}

/** @type {(known: HTMLElement[]) => void} */
function bringIn(known) {
  for (const fresh of known.filter((card) => added.includes(slugOf(card))).reverse()) {
    const card = cards().find((other) => slugOf(other) === slugOf(fresh)) ?? fresh;
    if (card !== cursor) list.insertBefore(card, cursor ?? null);
    goTo(card);
  }
  added = [];
}
