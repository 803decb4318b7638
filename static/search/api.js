// This is the public way into the site's search. docs/search.md has an example.
// `search` ranks on the caller's thread, since starting a worker would take longer than the search.
import { rank } from "./engine.js";
import { withIndex } from "./index.js";
import { hitsOf } from "./results.js";

/** @import { Ranked } from "./results.js" */
/** @typedef {{slug: string, url: string, title: string, snippet: string, standing?: string}} Result */

const DEFAULT_LIMIT = 10;

/**
 * Returns the papers that match a query, best first, and after them those that have only some of its words.
 * `total` counts the first kind; for a question that no paper has in full, the second. Rejects if the index cannot be loaded.
 * @param {string} query
 * @param {{limit?: number}} [options] How many results to return; 10 unless given.
 * @returns {Promise<{total: number, results: Result[]}>}
 */
export async function search(query, options) {
  const request = { query: String(query ?? ""), limit: limitIn(options) };
  const answer = await withIndex((index) => rank(index, request));
  return { total: answer.total || (answer.isQuestion ? answer.others : 0), results: await resultsOf(answer) };
}

/**
 * Returns the papers that are most like these, best first and without them. `total` counts all that were ranked.
 * Slugs that the site lacks are passed over. It ranks in a worker, and loads nothing until it is first called.
 * @param {Iterable<string> | string} slugs
 * @param {{limit?: number}} [options] How many results to return; 10 unless given.
 * @returns {Promise<{total: number, results: Result[]}>}
 */
export async function similar(slugs, options) {
  const liked = typeof slugs === "string" ? [slugs] : Array.from(slugs ?? [], String);
  const worker = await import("./client.js");
  const answer = await worker.similar({ liked, limit: limitIn(options) });
  return { total: answer.total, results: await resultsOf(answer) };
}

/** @type {(options?: {limit?: number}) => number} */
function limitIn(options) {
  const limit = Number(options?.limit ?? DEFAULT_LIMIT);
  return limit >= 0 ? Math.floor(limit) : DEFAULT_LIMIT;
}

/** @type {(answer: Ranked) => Promise<Result[]>} */
async function resultsOf(answer) {
  const hits = await hitsOf(answer);
  return hits.map(({ slug, url, title, snippet, standing }) => ({
    slug,
    url,
    title,
    snippet,
    ...(standing && { standing }),
  }));
}
