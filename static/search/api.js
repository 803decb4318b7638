// The public way into this site's search. docs/search.md has an example.
// It ranks on the caller's thread, since starting a worker would take longer than the search.
import { answer } from "./engine.js";
import { hitsOf } from "./hits.js";
import { withIndex } from "./session.js";

/**
 * @param {string} query
 * @param {{limit?: number}} [options] How many results to return; 10 unless given.
 * @returns {Promise<{total: number, results: {slug: string, url: string, title: string, snippet: string}[]}>}
 */
export async function search(query, options) {
  const limit = Number(options?.limit ?? 10);
  const request = { query: String(query ?? ""), limit: limit >= 0 ? limit : 10 };
  const ranked = await withIndex((index) => answer(index, request));
  const results = (await hitsOf(ranked)).map(({ slug, url, title, snippet }) => ({ slug, url, title, snippet }));
  return { total: ranked.total, results };
}
