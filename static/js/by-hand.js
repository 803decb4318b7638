// Papers that the owner wrote by hand have no time of ingest, so the browser remembers which of them it has met.
import { fetchFresh } from "./dom.js";
import { loadRecord, saveRecord } from "./stored.js";

/** @import { Latest } from "./visit.js" */
/** @typedef {[time: string, slug: string, archivePage: string]} Addition */

const RECORD = "by-hand";

/** @type {(latest: Latest) => Promise<Addition[]>} */
export const allByHand = async (latest) => (latest.byHand ? (await fetchFresh("new/by-hand.json")).json() : []);

/**
 * Those that this browser has not met, unless they are dated before the day of `since`. `remember` makes them met.
 * @type {(latest: Latest, since: string) => Promise<{unmet: Addition[], remember: () => void}>}
 */
export async function writtenByHand(latest, since) {
  /** @type {{version: number, slugs: string[]} | null} */
  const met = loadRecord(RECORD);
  if (met?.version === latest.byHand) return { unmet: [], remember() {} };
  const all = await allByHand(latest);
  const slugs = new Set(met?.slugs);
  const unmet = met
    ? all.filter(([time, slug]) => !slugs.has(slug) && time >= since.slice(0, "yyyy-mm-dd".length))
    : all.filter(([time]) => since < time && time <= latest.time);
  return { unmet, remember: () => saveRecord(RECORD, { version: latest.byHand, slugs: all.map(([, slug]) => slug) }) };
}
