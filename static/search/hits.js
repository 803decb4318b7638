// Ranked titles become results: each gets a snippet from its paper's own page.
import { loadPaper, paperUrl } from "./paper-page.js";
import { snippet } from "./snippet.js";

/** @import { Answer } from "./engine.js" */
/** @import { PaperPage } from "./paper-page.js" */
/** @typedef {{slug: string, url: string, title: string, snippet: string, page: PaperPage | null}} Hit */

const PAGES_AT_ONCE = 50;

/** @type {(answer: Answer, isWanted?: () => boolean) => Promise<Hit[]>} Once `isWanted` is false, no more pages are fetched. */
export async function hitsOf({ papers, marks }, isWanted = () => true) {
  /** @type {Hit[]} */
  const hits = [];
  for (let start = 0; start < papers.length && isWanted(); start += PAGES_AT_ONCE) {
    const some = papers.slice(start, start + PAGES_AT_ONCE).map(async ({ slug, title }) => {
      const page = await loadPaper(slug).catch(() => null);
      const texts = page ? [page.abstract, page.notes, page.byline] : [];
      return { slug, url: paperUrl(slug), title, snippet: snippet(texts, marks), page };
    });
    hits.push(...(await Promise.all(some)));
  }
  return hits;
}
