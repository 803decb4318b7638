// The public way into this site's search. docs/search.md has an example.
// It ranks on the caller's thread, since starting a worker would take longer than the search.
import { rank } from "./engine.js";
import { hitsOf } from "./hits.js";
import { withIndex } from "./session.js";

const DEFAULT_LIMIT = 10;

/**
 * The papers that match a query, best first, and after them those that have only some of its words.
 * `total` counts the first kind; for a question that no paper has in full, the second. Rejects if the index cannot be loaded.
 * @param {string} query
 * @param {{limit?: number}} [options] How many results to return; 10 unless given.
 * @returns {Promise<{total: number, results: {slug: string, url: string, title: string, snippet: string}[]}>}
 */
export async function search(query, options) {
  const limit = Number(options?.limit ?? DEFAULT_LIMIT);
  const request = { query: String(query ?? ""), limit: limit >= 0 ? limit : DEFAULT_LIMIT };
  const answer = await withIndex((index) => rank(index, request));
  const hits = await hitsOf(answer);
  const results = hits.map(({ slug, url, title, snippet }) => ({ slug, url, title, snippet }));
  return { total: answer.total || (answer.isQuestion ? answer.others : 0), results };
}
