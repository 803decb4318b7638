// The files may change under the page at any time. What is being typed stays in its box until it is in a file.
import { all, element, one } from "../js/dom.js";
import { gettext } from "../js/language.js";
import { act, reasonOf } from "./server.js";

/** @type {(box: Element) => HTMLTextAreaElement} */
export const fieldOf = (box) => one("textarea, input", box);

/** @type {(box: Element) => boolean} */
export const isUnsaved = (box) => fieldOf(box).value !== fieldOf(box).defaultValue;

/** @type {(within: ParentNode) => boolean} */
export const hasUnsaved = (within) => all("[data-box]", within).some(isUnsaved);

/** @type {(box: Element, error?: unknown) => void} */
export function showReason(box, error) {
  one(".reason", box).textContent = reasonOf(error);
}

/**
 * Sends a box's text with what the file had in its place, and resolves to whether it was saved.
 * @type {(box: HTMLElement, request: (text: string, was: string) => object, step: import("./server.js").Step) => Promise<boolean>}
 */
export async function save(box, request, step) {
  const field = fieldOf(box);
  const text = field.value;
  box.dataset.sent = text;
  try {
    await act(
      () => request(text, JSON.parse(box.dataset.was ?? "")),
      step,
      (reply) => {
        box.dataset.was = JSON.stringify(reply.saved ?? "");
        setSaved(field, text);
      },
    );
    showReason(box);
    return true;
  } catch (error) {
    showReason(box, error);
    return false;
  } finally {
    delete box.dataset.sent;
  }
}

/** @type {(field: HTMLTextAreaElement, text: string) => void} */
function setSaved(field, text) {
  const typed = field.value;
  field.defaultValue = text;
  if (field.value !== typed) field.value = typed;
}

/** @type {(box: Element, text?: string) => void} */
export function reset(box, text = "") {
  fieldOf(box).defaultValue = text;
  fieldOf(box).value = text;
  showReason(box);
}

/** @type {(box: HTMLElement, fresh: HTMLElement) => void} */
function follow(box, fresh) {
  if (box.dataset.was === fresh.dataset.was || "sent" in box.dataset) return;
  const theirs = fieldOf(fresh).value;
  const accept = () => {
    box.dataset.was = fresh.dataset.was;
    setSaved(fieldOf(box), theirs);
    showReason(box);
  };
  if (!isUnsaved(box) || fieldOf(box).value === theirs) {
    accept();
    fieldOf(box).value = theirs;
    return;
  }
  const keepMine = element("button", { type: "button", class: "button" }, gettext("Save mine instead"));
  const takeTheirs = element("button", { type: "button", class: "button" }, gettext("Take the file’s"));
  keepMine.addEventListener("click", () => {
    accept();
    box.dispatchEvent(new Event("desk:save", { bubbles: true }));
  });
  takeTheirs.addEventListener("click", () => {
    accept();
    fieldOf(box).value = theirs;
  });
  one(".reason", box).replaceChildren(
    gettext("This was changed in the file meanwhile, so your text is not saved. The file says:"),
    element("blockquote", {}, theirs),
    element("p", { class: "actions" }, keepMine, takeTheirs),
  );
}

/**
 * Brings an item of the page up to date, without touching what has the focus or is being typed.
 * @type {(item: HTMLElement, fresh: HTMLElement) => HTMLElement}
 */
export function updated(item, fresh) {
  for (const part of all("[data-live]", fresh)) {
    const old = item.querySelector(`[data-live="${part.dataset.live}"]`);
    if (old && !old.isEqualNode(part)) old.replaceWith(part);
  }
  for (const box of all("[data-box]", fresh)) {
    const [old] = all(`[data-box="${box.dataset.box}"]`, item); // A field may have been declared since.
    if (old) follow(old, box);
  }
  return item;
}

/**
 * The server's templates have escaped all text.
 * @type {(html: string) => HTMLElement[]}
 */
export function itemsIn(html) {
  const holder = element("div");
  holder.innerHTML = html;
  return all(":scope > *", holder);
}

/**
 * Makes these the items of a list, after any that are to stay. One that holds unsaved text is never taken away.
 * @type {(list: Element, fresh: HTMLElement[], staying?: number) => void}
 */
export function arrange(list, fresh, staying = 0) {
  const focused = document.activeElement;
  const old = new Map(
    all(":scope > *", list)
      .slice(staying)
      .map((item) => [item.dataset.key, item]),
  );
  const items = fresh.map((item) => {
    const known = old.get(item.dataset.key);
    old.delete(item.dataset.key);
    return known ? updated(known, item) : item;
  });
  for (const item of old.values()) {
    if (hasUnsaved(item)) items.unshift(item);
    else item.remove();
  }
  items.forEach((item, at) => {
    if (list.children[staying + at] !== item) list.insertBefore(item, list.children[staying + at] ?? null);
  });
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
}
