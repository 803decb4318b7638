// Turning ranked papers into results: each gets a snippet from its own page.
import { forgetPages, loadPaper, paperUrl } from "./paper-page.js";
import { snippet } from "./snippet.js";

/** @import { Paper } from "./index.js" */
/** @import { PaperPage } from "./paper-page.js" */
/** @typedef {{papers: Paper[], highlights: string[], version: string}} Ranked */
/** @typedef {{slug: string, url: string, title: string, snippet: string, page: PaperPage | null}} Hit */

const PAGES_AT_ONCE = 50;

let versionOfPages = "";

/**
 * A hit for each paper of the answer. Once `isWanted` gives false, no more pages are fetched.
 * Each is handed to `onHit` as soon as its page is there.
 * @type {(answer: Ranked, isWanted?: () => boolean, onHit?: (hit: Hit) => void) => Promise<Hit[]>}
 */
export async function hitsOf({ papers, highlights, version }, isWanted = () => true, onHit = () => {}) {
  if (versionOfPages && version !== versionOfPages) forgetPages();
  versionOfPages = version;
  const hits = [];
  for (let start = 0; start < papers.length && isWanted(); start += PAGES_AT_ONCE) {
    const batch = papers.slice(start, start + PAGES_AT_ONCE);
    const loading = batch.map((paper) => hitOf(paper, highlights));
    for (const hit of loading) hit.then(onHit);
    hits.push(...(await Promise.all(loading)));
  }
  return hits;
}

/** @type {(paper: Paper, highlights: string[]) => Promise<Hit>} */
async function hitOf({ slug, title }, highlights) {
  const page = await loadPaper(slug).catch(() => null);
  const texts = page ? [page.abstract, page.notes, page.byline] : [];
  return { slug, url: paperUrl(slug), title, snippet: snippet(texts, highlights), page };
}
