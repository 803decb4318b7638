// How this site's own pages reach the search: through a worker.

/** @import { Answer, Counts, Request } from "./engine.js" */

/** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let lastCall = 0;
/** @type {Worker | null} */
let worker = startWorker();

function startWorker() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, value, error } }) => {
    if (error) waiting.get(id)?.reject(new Error(error));
    else waiting.get(id)?.resolve(value);
    waiting.delete(id);
  };
  started.onerror = (event) => {
    event.preventDefault();
    worker = null; // The next call tries again.
    for (const { reject } of waiting.values()) reject(new Error("The search could not be loaded."));
    waiting.clear();
  };
  return started;
}

/**
 * @param {"answer" | "count" | "describe"} task
 * @param {unknown} argument
 * @returns {Promise<any>}
 */
function call(task, argument) {
  return new Promise((resolve, reject) => {
    worker ??= startWorker();
    waiting.set(++lastCall, { resolve, reject });
    worker.postMessage({ id: lastCall, task, argument });
  });
}

/** @type {(request: Request) => Promise<Answer>} Ranked titles, without snippets. */
export const rank = (request) => call("answer", request);

/** @type {(request: Request) => Promise<Counts>} How many papers each filter would leave. */
export const count = (request) => call("count", request);

/** @type {(number: number) => Promise<{slug: string, title: string}>} */
export const describe = (number) => call("describe", number);
