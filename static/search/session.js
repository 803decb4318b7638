// The open index. A file goes missing when the site is deployed anew, so a task that fails starts once more from the new index.
import { Index } from "./index.js";

/** @type {Promise<Index> | null} */
let current = null;

/** @type {<T>(task: (index: Index) => Promise<T>) => Promise<T>} */
async function attempt(task) {
  current ??= Index.open();
  const used = current;
  try {
    return await task(await used);
  } catch (error) {
    if (current === used) current = null;
    throw error;
  }
}

/** @type {<T>(task: (index: Index) => Promise<T>) => Promise<T>} */
export const withIndex = (task) => attempt(task).catch(() => attempt(task));
