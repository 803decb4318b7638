// Many papers' pages are loaded a few at a time. A slow one holds up only its own place.
import { loadPaper } from "../../search/paper-page.js";

const PAGES_AT_ONCE = 8;

/** @type {(() => void)[]} */
const waiting = [];
let loading = 0;

/**
 * Calls `loadPaper` once it is this paper's turn.
 * @type {typeof loadPaper}
 */
export async function loadInTurn(slug) {
  if (loading < PAGES_AT_ONCE) loading++;
  else await new Promise((resolve) => waiting.push(() => resolve(null)));
  try {
    return await loadPaper(slug);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else loading--;
  }
}

const BATCH_MS = 50;

/**
 * Returns a function that runs the task soon, and once for all calls until then.
 * @type {(task: () => void) => () => void}
 */
export function batched(task) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      task();
    }, BATCH_MS);
  };
}
