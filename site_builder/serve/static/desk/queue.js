// A key shows its result at once, and the server follows. A new order applies only to the cards below the cursor.
import { all, isComposing, one } from "../js/dom.js";
import { gettext, ngettext, number } from "../js/language.js";
import { arrange, fieldOf, hasUnsaved, isUnsaved, itemsIn, reset, save, showReason, updated } from "./boxes.js";
import { act, showTrouble, tell, view } from "./server.js";

const CARDS = 20;
const TYPING_PAUSE_MS = 300;
const DOUBLE_TAP_MS = 350;
/** @type {Record<string, boolean | null>} */
const VERDICTS = { pick: true, skip: false, "": null };

const list = one("[data-cards]");
const narrow = one("[data-narrow]");
const skipRestButton = one("[data-skip-rest]");
/** @type {HTMLElement | undefined} */
let cursor;
let query = "";
let shownQuery = "";
let limit = CARDS;
let left = 0;
let lastTap = -Infinity;
/** @type {string[]} These papers were just added, and come under the cursor. */
let added = [];

const cards = () => all(":scope > *", list);
const changed = () => document.dispatchEvent(new Event("desk:changed"));
/** @type {(card: HTMLElement) => string} */
const slugOf = (card) => card.dataset.key ?? "";
/** @type {(card: HTMLElement) => string} */
const titleOf = (card) => one("h2 a", card).textContent ?? "";

/** @type {(card: HTMLElement | undefined) => void} */
function setCursor(card) {
  cursor?.removeAttribute("aria-current");
  cursor = card;
  cursor?.setAttribute("aria-current", "true");
}

/** @type {(card: HTMLElement | undefined) => void} */
function goTo(card) {
  setCursor(card);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "start" });
}

/** @type {(step: number) => void} */
export function move(step) {
  const listed = cards();
  const at = (cursor ? listed.indexOf(cursor) : listed.length) + step;
  if (listed[at]) goTo(listed[at]);
  if (listed.length - at < CARDS / 2) changed();
}

/** @type {(name: string) => void} */
export function press(name) {
  cursor?.querySelector(`.verdicts [data-${name}]`)?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

/**
 * A paper with a verdict has left the queue. It stays in view as one line, so that it can still get a note.
 * @type {(card: HTMLElement, verdict: string) => void}
 */
function mark(card, verdict) {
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
 * Puts the cursor on a card, which another query may have taken off the page.
 * @type {(card: HTMLElement) => void}
 */
function showAgain(card) {
  location.hash = "queue";
  if (!card.isConnected) {
    cards()
      .find((other) => slugOf(other) === slugOf(card))
      ?.remove();
    list.prepend(card);
  }
  goTo(card);
}

/** @type {(form: HTMLElement) => void} */
function open(form) {
  form.hidden = false;
  const field = fieldOf(form);
  field.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
  field.setSelectionRange(field.value.length, field.value.length);
}

/** @type {(form: HTMLElement, card: HTMLElement) => void} */
function close(form, card) {
  form.hidden = !hasUnsaved(form);
  card.focus({ preventScroll: true });
}

/** @type {(form: HTMLElement) => Promise<void>} */
async function submit(form) {
  const card = /** @type {HTMLElement} */ (form.closest("article"));
  const box = one(".box", form);
  const field = fieldOf(box);
  const [slug, typed, values] = [slugOf(card), field.value, { title: titleOf(card) }];
  if (form.dataset.form === "topic") return typed.trim() ? addTopic(form, card) : close(form, card);
  if (form.dataset.form === "fields") return saveFields(form, card);
  if (!isUnsaved(box) || "sent" in box.dataset) return close(form, card);
  // The next key is already for the card, although the text stays in view until it is saved.
  card.focus({ preventScroll: true });
  if (form.dataset.form === "summary") {
    const step = { told: gettext("Saved the summary of “%(title)s”.", values), whenUndone: () => showAgain(card) };
    await save(box, (text, was) => ({ do: "Summary", slug, text, was }), step);
  } else {
    const whenUndone = () => {
      showAgain(card);
      field.value = `${typed}\n${field.value}`.trim();
      form.hidden = false;
    };
    const step = { told: gettext("Added a note to “%(title)s”.", values), whenUndone };
    if (await save(box, (text) => ({ do: "Note", slug, text }), step)) {
      const typedSince = field.value.replace(typed, "");
      reset(box);
      field.value = typedSince;
    }
  }
  form.hidden = !isUnsaved(box) && document.activeElement !== field;
}

/**
 * Each changed field is saved by itself, so a wrong one holds no other back. One "Undo" takes them all back.
 * @type {(form: HTMLElement, card: HTMLElement) => Promise<void>}
 */
async function saveFields(form, card) {
  const boxes = all("[data-box]", form).filter((box) => isUnsaved(box) && !("sent" in box.dataset));
  const told = gettext("Saved the fields of “%(title)s”.", { title: titleOf(card) });
  const step = { told, of: boxes, whenUndone: () => showAgain(card) };
  card.focus({ preventScroll: true });
  const saved = await Promise.all(
    boxes.map((box) => {
      const field = box.dataset.box?.replace("field:", "");
      return save(box, (text, was) => ({ do: "Field", slug: slugOf(card), field, text, was }), step);
    }),
  );
  const wrong = boxes[saved.indexOf(false)];
  if (wrong) tell("");
  if (wrong && document.activeElement === card) fieldOf(wrong).focus();
  form.hidden = !hasUnsaved(form) && !form.contains(document.activeElement);
}

/** @type {(form: HTMLElement, card: HTMLElement) => void} */
function addTopic(form, card) {
  const typed = fieldOf(form).value.trim().toLowerCase();
  const options = all("#topics option");
  const names = options.map((option) => option.getAttribute("value")?.toLowerCase() ?? "");
  const tries = [names.indexOf(typed), names.findIndex((name) => name.startsWith(typed))];
  const at = tries.find((found) => found >= 0) ?? names.findIndex((name) => name.includes(typed));
  if (at < 0) {
    showReason(form, new Error(gettext("No topic has this name. Topics are defined in content/topics.yml.")));
    return;
  }
  reset(form);
  close(form, card);
  setTopic(card, options[at].dataset.topic ?? "", true);
}

/** @type {(card: HTMLElement, topic: string, belongs: boolean) => void} */
function setTopic(card, topic, belongs) {
  const told = gettext("Changed the topics of “%(title)s”.", { title: titleOf(card) });
  act({ do: "Topic", slug: slugOf(card), topic, belongs }, { told, whenUndone: () => showAgain(card) }).catch(
    showTrouble,
  );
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
  const pressed = target.closest("button")?.dataset ?? {};
  const verdict = ["pick", "skip"].find((name) => name in pressed);
  const form = ["note", "summary", "fields", "topic"].find((name) => name in pressed);
  if (!card || (verdict && isSecondTap(event))) return;
  setCursor(card);
  if (verdict) judge(card, verdict);
  if (form) open(one(`[data-form="${form}"]`, card));
  if (pressed.notTopic) {
    open(one('[data-form="topic"]', card));
    setTopic(card, pressed.notTopic, false);
  }
});

// Tabbing into a card takes the cursor along. A pointer does that with its click, so that nothing moves under it.
list.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab") setCursor(/** @type {HTMLElement} */ (target).closest("article") ?? undefined);
});

list.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const [form, card] = [target.closest("form"), target.closest("article")];
  if (!form || !card || isComposing(event)) return;
  if (event.key === "Escape") close(form, card);
  if (event.key === "Enter" && !event.shiftKey && target.matches("textarea")) {
    event.preventDefault();
    submit(form);
  }
});

for (const name of ["submit", "desk:save"]) {
  list.addEventListener(name, (event) => {
    event.preventDefault();
    submit(/** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest("form")));
  });
}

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

setCursor(cards()[0]);
