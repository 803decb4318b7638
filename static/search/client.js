// The page's side of the search: the ranking runs in a worker, and snippets come from the papers' own pages.
import { loadPaper, paperUrl } from "./paper-page.js";
import { snippet } from "./snippet.js";

/** @import { Answer, Counts, Request } from "./engine.js" */
/** @import { PaperPage } from "./paper-page.js" */
/** @typedef {{slug: string, url: string, title: string, snippet: string, page: PaperPage | null}} Hit */

const PAGES_AT_ONCE = 50;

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

/**
 * @param {Request} request
 * @param {() => boolean} [isWanted] Once this is false, no more pages are fetched.
 * @returns {Promise<Answer & {hits: Hit[]}>}
 */
export async function find(request, isWanted = () => true) {
  const answer = await rank(request);
  /** @type {Hit[]} */
  const hits = [];
  for (let start = 0; start < answer.papers.length && isWanted(); start += PAGES_AT_ONCE) {
    const some = answer.papers.slice(start, start + PAGES_AT_ONCE).map(async ({ slug, title }) => {
      const page = await loadPaper(slug).catch(() => null);
      const texts = page ? [page.abstract, page.notes, page.byline] : [];
      return { slug, url: paperUrl(slug), title, snippet: snippet(texts, answer.marks), page };
    });
    hits.push(...(await Promise.all(some)));
  }
  return { ...answer, hits };
}
