// The site's own pages reach the search through these functions, which call worker.js.

/** @import { Answer, Counts, Request } from "./engine.js" */
/** @import { Paper } from "./index.js" */
/** @import { Similar, Wishes } from "./similar.js" */

/**
 * The worker has yet to answer these calls, which go by id.
 * @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>}
 */
const waiting = new Map();
const START_TIMEOUT_MS = 8000;
let lastId = 0;
/** @type {Worker | null} */
let worker = startWorker();

/** @type {() => Worker} */
function startWorker() {
  const started = new Worker(new URL("../search/worker.js", import.meta.url), { type: "module" });
  function giveUp() {
    clearTimeout(timer);
    started.terminate();
    worker = null; // The next call tries again.
    for (const { reject } of waiting.values()) reject(new Error("The search could not be loaded."));
    waiting.clear();
  }
  const timer = setTimeout(giveUp, START_TIMEOUT_MS);
  started.onmessage = (event) => {
    clearTimeout(timer);
    const { id, value, error } = event.data;
    if (error) waiting.get(id)?.reject(new Error(error));
    else waiting.get(id)?.resolve(value);
    waiting.delete(id);
  };
  started.onerror = (event) => {
    event.preventDefault();
    giveUp();
  };
  return started;
}

/** @type {(task: "rank" | "count" | "similar" | "paper" | "number", argument: unknown) => Promise<any>} */
function callWorker(task, argument) {
  return new Promise((resolve, reject) => {
    worker ??= startWorker();
    lastId++;
    waiting.set(lastId, { resolve, reject });
    worker.postMessage({ id: lastId, task, argument });
  });
}

/**
 * Returns the best papers for a request, without snippets.
 * @type {(request: Request) => Promise<Answer>}
 */
export const rank = (request) => callWorker("rank", request);

/**
 * Returns how many papers each filter would leave.
 * @type {(request: Request) => Promise<Counts>}
 */
export const count = (request) => callWorker("count", request);

/** @type {(number: number) => Promise<Paper>} */
export const paperByNumber = (number) => callWorker("paper", number);

/** @type {(slug: string) => Promise<number | undefined>} */
export const numberOfSlug = (slug) => callWorker("number", slug);

/**
 * Returns the papers most like some others, without snippets.
 * @type {(wishes: Wishes) => Promise<Similar>}
 */
export const similar = (wishes) => callWorker("similar", wishes);
