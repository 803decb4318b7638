// These helpers build pages. Text only ever enters as text nodes.

/** This is the address of the site's home page. */
export const ROOT = new URL("..", import.meta.url);

const TIMEOUT_MS = 20_000;
const INPUT_METHOD_KEY = 229;
const NOTICE_MS = 2000;
const NOTICE_MS_PER_CHARACTER = 50;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);
}

/**
 * Returns an element that the page is known to have.
 * @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T}
 */
export const one = (selector, within = document) => /** @type {any} */ (within.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * Returns 1 for the down arrow, -1 for the up arrow, and 0 for any other key.
 * @type {(event: KeyboardEvent) => number}
 */
export function arrowStep(event) {
  if (event.key === "ArrowDown") return 1;
  if (event.key === "ArrowUp") return -1;
  return 0;
}

/**
 * Returns whether a key belongs to an input method. Safari ends the composition before it tells of the key that did so.
 * @type {(event: KeyboardEvent) => boolean}
 */
export const isComposing = (event) => event.isComposing || event.keyCode === INPUT_METHOD_KEY;

/**
 * Shows a message at the foot of the window, for long enough to read it.
 * @type {(text: string) => void}
 */
export function showNotice(text) {
  document.querySelector(".notice")?.remove();
  const notice = element("p", { class: "notice", role: "alert" }, text);
  const parent = document.querySelector("main") ?? document.body;
  parent.append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS + NOTICE_MS_PER_CHARACTER * text.length);
}

/**
 * Returns one of the site's files as it is now, whatever the browser has cached. Rejects if it cannot be had.
 * @type {(path: string) => Promise<Response>}
 */
export async function fetchFresh(path) {
  const reply = await fetch(new URL(path, ROOT), { cache: "no-cache", signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!reply.ok) throw new Error(`${path} gave status ${reply.status}`);
  return reply;
}

/**
 * Resolves to whether the browser allowed it.
 * @type {(text: string) => Promise<boolean>}
 */
export async function copyToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
