// Which papers came since the reader's last visit, from the files that site_builder/site/pages/new.py writes.
import { fetchFresh } from "./dom.js";
import { currentVisit } from "./visit.js";

/** @typedef {{slug: string, archivePage: string}} NewPaper That page of the archive has its card. */

const DAY_MS = 24 * 60 * 60 * 1000;

/** @type {Promise<NewPaper[]> | null} */
let loaded = null;

/**
 * The latest first. Rejects if the site cannot be reached, and then tries again when next called.
 * @type {() => Promise<NewPaper[]>}
 */
export function newPapers() {
  loaded ??= load().catch((error) => {
    loaded = null;
    throw error;
  });
  return loaded;
}

/**
 * Those of the 24 hours up to the site's last addition.
 * @type {() => Promise<NewPaper[]>}
 */
export async function latestPapers() {
  const { latest } = await currentVisit();
  return latest.parts ? load(new Date(Date.parse(latest.time) - DAY_MS).toISOString()) : [];
}

/** @type {(time?: string) => Promise<NewPaper[]>} */
async function load(time) {
  const { since: lastVisit, latest } = await currentVisit();
  const since = time ?? lastVisit;
  /** @type {Map<string, NewPaper>} */
  const bySlug = new Map();
  let mayBeMore = latest.time > since;
  for (let part = latest.parts; part > 0 && mayBeMore; part--) {
    /** @type {[time: string, slug: string, archivePage: string][]} */
    const earliestFirst = await (await fetchFresh(`new/additions-${part}.json`)).json();
    const fresh = earliestFirst.filter(([time]) => time > since);
    for (const [, slug, archivePage] of fresh.reverse()) bySlug.set(slug, { slug, archivePage });
    mayBeMore = fresh.length === earliestFirst.length;
  }
  return [...bySlug.values()];
}
