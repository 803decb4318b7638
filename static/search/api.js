// The public way into this site's search. docs/search.md has an example.
import { find } from "./client.js";

/**
 * @param {string} query
 * @param {{limit?: number}} [options] How many results to return; 10 unless given.
 * @returns {Promise<{total: number, results: {slug: string, url: string, title: string, snippet: string}[]}>}
 */
export async function search(query, options) {
  const limit = Number(options?.limit ?? 10);
  const { total, hits } = await find({ query: String(query ?? ""), limit: limit >= 0 ? limit : 10 });
  return { total, results: hits.map(({ slug, url, title, snippet }) => ({ slug, url, title, snippet })) };
}
