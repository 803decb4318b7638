// Keeps the index open from one search to the next.
import { Index } from "./index.js";

/** @type {Promise<Index> | null} */
let current = null;

/**
 * Runs a task on the index. A new deployment removes files of the old index,
 * so a task that fails runs once more, on an index that is opened anew.
 * @type {<T>(task: (index: Index) => Promise<T>) => Promise<T>}
 */
export const withIndex = (task) => attempt(task).catch(() => attempt(task));

/** @type {<T>(task: (index: Index) => Promise<T>) => Promise<T>} */
async function attempt(task) {
  current ??= Index.open();
  const used = current;
  try {
    return await task(await used);
  } catch (error) {
    if (current === used) current = null; // Otherwise another task has already opened a newer one.
    throw error;
  }
}
