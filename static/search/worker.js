// Ranks off the main thread, so that typing never waits.
import { answer, count } from "./engine.js";
import { withIndex } from "./session.js";

/** @type {Record<string, (index: import("./index.js").Index, argument: any) => Promise<unknown>>} */
const tasks = { answer, count, describe: (index, number) => index.paper(number) };

addEventListener("message", async ({ data: { id, task, argument } }) => {
  try {
    postMessage({ id, value: await withIndex((index) => tasks[task](index, argument)) });
  } catch (error) {
    postMessage({ id, error: `The search index could not be read: ${error}` });
  }
});
