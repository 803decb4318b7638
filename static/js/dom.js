// Small helpers for building pages. Text only ever enters as text nodes.

export const ROOT = new URL("..", import.meta.url);

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);

/** @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T} One that the page is known to have. */
export const one = (selector, within = document) => /** @type {any} */ (within.querySelector(selector));

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Record<string, string>, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @type {(count: number, noun: string) => string} */
export const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(text: string) => void} A passing message at the foot of the window. */
export function notice(text) {
  document.querySelector(".notice")?.remove();
  const node = element("p", { class: "notice", role: "alert" }, text);
  (document.querySelector("main") ?? document.body).append(node);
  setTimeout(() => node.remove(), 2000 + 50 * text.length);
}

/** @type {(text: string) => Promise<boolean>} Whether the browser allowed it. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
