// A row's place is held for a moment, or the next row would slide under the second tap of a double tap.
import { element } from "../dom.js";

const DOUBLE_TAP_MS = 700;

/**
 * Call it before the row goes. Resolves when the gap has closed.
 * @type {(row: Element) => Promise<void>}
 */
export async function leaveGap(row) {
  const gap = element("li", { class: "gap", "aria-hidden": "true" });
  gap.style.height = `${row.getBoundingClientRect().height}px`;
  row.after(gap);
  await new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  gap.remove();
}
