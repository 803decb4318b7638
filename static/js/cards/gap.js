// A row's place is held for a moment, or the next row would slide under the second tap of a double tap.
import { element } from "../dom.js";

const DOUBLE_TAP_MS = 700;

const secondTap = () => new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));

/**
 * Call it before the row goes. Resolves when the gap has closed.
 * @type {(row: Element) => Promise<void>}
 */
export async function leaveGap(row) {
  const gap = element("li", { class: "gap", "aria-hidden": "true" });
  gap.style.height = `${row.getBoundingClientRect().height}px`;
  row.after(gap);
  await secondTap();
  gap.remove();
}

/**
 * Call it before a row's content changes. For a moment the row then keeps its height, and takes no tap.
 * @type {(row: HTMLElement) => Promise<void>}
 */
export async function holdStill(row) {
  Object.assign(row.style, { minHeight: `${row.getBoundingClientRect().height}px`, pointerEvents: "none" });
  await secondTap();
  row.removeAttribute("style");
}
