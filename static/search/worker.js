// Ranks off the main thread, so that typing never waits.
import { answer, count } from "./engine.js";
import { Index } from "./index.js";

/** @type {Record<string, (index: Index, argument: any) => Promise<unknown>>} */
const tasks = { answer, count, describe: (index, number) => index.paper(number) };
/** @type {Promise<Index> | null} */
let current = Index.open();
current.catch(() => {}); // The first search reports it.

/** @type {(task: string, argument: unknown) => Promise<unknown>} */
async function attempt(task, argument) {
  current ??= Index.open();
  const used = current;
  try {
    return await tasks[task](await used, argument);
  } catch (error) {
    if (current === used) current = null;
    throw error;
  }
}

addEventListener("message", async ({ data: { id, task, argument } }) => {
  try {
    // A file goes missing when the site is deployed anew, so the second attempt starts from the new index.
    postMessage({ id, value: await attempt(task, argument).catch(() => attempt(task, argument)) });
  } catch (error) {
    postMessage({ id, error: `The search index could not be read: ${error}` });
  }
});
