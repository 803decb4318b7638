// The search runs here, off the main thread, so that typing never waits. client.js sends the messages.
import { count, rank } from "./engine.js";
import { withIndex } from "./index.js";
import { similar } from "./similar.js";

/** @import { Index } from "./index.js" */

/** @type {Record<string, (index: Index, argument: any) => Promise<unknown>>} */
const TASKS = {
  rank,
  count,
  similar,
  paper: (index, number) => index.paper(number),
  number: async (index, slug) => (await index.numbersOf([slug])).get(slug),
};

postMessage({ isReady: true });
addEventListener("message", async (event) => {
  const { id, task, argument } = event.data;
  try {
    const checksVersion = task === "rank" || task === "similar";
    const value = await withIndex((index) => TASKS[task](index, argument), { checksVersion });
    postMessage({ id, value });
  } catch (error) {
    postMessage({ id, error: `The search index could not be read: ${error}` });
  }
});
