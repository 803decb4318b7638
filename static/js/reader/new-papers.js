// The files of site_builder/site/pages/new.py tell which papers came since the reader's last visit.
import { fetchFresh } from "../dom.js";
import { allByHand, currentVisit } from "./visit.js";

/** @import { Addition } from "./visit.js" */
/** @typedef {{slug: string, archivePage: string}} NewPaper That page of the archive has its card. */

const DAY_MS = 24 * 60 * 60 * 1000;

/** @type {Promise<NewPaper[]> | null} */
let loaded = null;

/**
 * Returns the new papers, the latest first. Rejects if the site cannot be reached, and then tries again when next
 * called.
 * @type {() => Promise<NewPaper[]>}
 */
export function newPapers() {
  loaded ??= currentVisit()
    .then(({ since, byHand }) => load(since, byHand))
    .catch((error) => {
      loaded = null;
      throw error;
    });
  return loaded;
}

/**
 * Returns the papers of the 24 hours up to the site's last addition.
 * @type {() => Promise<NewPaper[]>}
 */
export async function latestPapers() {
  const { latest } = await currentVisit();
  const byHand = await allByHand(latest);
  const timesByHand = byHand.map(([time]) => time).sort();
  const last = latest.parts ? latest.time : timesByHand.at(-1);
  if (!last) return [];
  const since = new Date(Date.parse(last) - DAY_MS).toISOString();
  const recentByHand = byHand.filter(([time]) => time > since);
  return load(since, recentByHand);
}

/**
 * Returns the papers written by hand, and those that dumps brought after a time.
 * @type {(since: string, byHand: Addition[]) => Promise<NewPaper[]>}
 */
async function load(since, byHand) {
  const { latest } = await currentVisit();
  const additions = [...byHand];
  let mayBeMore = latest.time > since;
  for (let part = latest.parts; part > 0 && mayBeMore; part--) {
    /** @type {Addition[]} */
    const earliestFirst = await (await fetchFresh(`new/additions-${part}.json`)).json();
    const fresh = earliestFirst.filter(([time]) => time > since);
    additions.push(...fresh.reverse());
    mayBeMore = fresh.length === earliestFirst.length;
  }
  additions.sort(([one], [other]) => Number(one < other) - Number(one > other));
  const bySlug = new Map(additions.map(([, slug, archivePage]) => [slug, { slug, archivePage }]));
  return [...bySlug.values()];
}
