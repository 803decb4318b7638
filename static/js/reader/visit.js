// A visit says where "new" begins for this reader. Every page counts as part of it, and all tabs share it.
import { fetchFresh, ROOT } from "../dom.js";
import { currentState, setFields, STORAGE_KEY } from "./state.js";

/**
 * @typedef {object} Visit
 * @property {string} since Papers added after this are new. It is a time of ingest, not of the reader's clock.
 * @property {Addition[]} byHand The papers without such a time that are new.
 * @property {boolean} isFirst
 * @property {number} lastPageAt By the reader's clock.
 */
/** @typedef {[time: string, slug: string, archivePage: string]} Addition */

/** @typedef {{time: string, parts: number, byHand: number}} Latest What site_builder/site/pages/new.py writes. */

// These are stored apart from the marks, so that opening a page never writes over a star that another tab is saving.
const VISIT_KEY = `${STORAGE_KEY}:visit`;
const BY_HAND_KEY = `${STORAGE_KEY}:by-hand`;
const HOUR_MS = 3_600_000;
const LONGEST_ABSENCE_MS = HOUR_MS;
const LONGEST_STAY_ON_A_PAGE_MS = 6 * HOUR_MS;

/** @type {Promise<Visit & {latest: Latest}> | null} */
let thisVisit = null;

/**
 * Returns the visit that this page is part of. Rejects if the site cannot be reached, and then tries again when next
 * called.
 * @type {() => Promise<Visit & {latest: Latest}>}
 */
export function currentVisit() {
  thisVisit ??= noteVisit().catch((error) => {
    thisVisit = null;
    throw error;
  });
  return thisVisit;
}

/** Makes the next page a part of this page's visit, even if that had ended. */
export async function resumeVisit() {
  const { since, byHand, isFirst } = await currentVisit();
  save(VISIT_KEY, { since, byHand, isFirst, lastPageAt: Date.now() });
}

async function noteVisit() {
  /** @type {Latest} */
  const latest = await (await fetchFresh("new/latest.json")).json();
  const { lastAdded } = currentState();
  const since = lastAdded || latest.time;
  const { unmet, remember } = await writtenByHand(latest, since);
  /** @type {Visit | null} */
  const earlier = load(VISIT_KEY);
  const visit = { since, byHand: unmet, isFirst: !lastAdded, lastPageAt: Date.now() };
  if (earlier && earlier.since <= lastAdded && goesOn(earlier, latest.time > lastAdded || unmet.length > 0)) {
    visit.since = earlier.since;
    visit.byHand = [...unmet, ...(earlier.byHand ?? [])];
    visit.isFirst = earlier.isFirst;
  }
  save(VISIT_KEY, visit);
  remember();
  if (lastAdded !== latest.time) setFields({ lastAdded: latest.time }, { quietly: true });
  return { ...visit, latest };
}

/**
 * A reader who has not left keeps the marks, even if papers arrive meanwhile.
 * @type {(visit: Visit, hasSiteGrown: boolean) => boolean}
 */
function goesOn(visit, hasSiteGrown) {
  const pause = Date.now() - visit.lastPageAt;
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const hasNotLeft = document.referrer.startsWith(ROOT.href) || ["reload", "back_forward"].includes(arrival?.type);
  return hasNotLeft ? pause < LONGEST_STAY_ON_A_PAGE_MS : pause < LONGEST_ABSENCE_MS && !hasSiteGrown;
}

/** @type {(latest: Latest) => Promise<Addition[]>} */
export const allByHand = async (latest) => (latest.byHand ? (await fetchFresh("new/by-hand.json")).json() : []);

/**
 * Papers that the owner wrote by hand have no time of ingest, so the browser remembers which of them it has met.
 * `unmet` has the others, unless they are dated before the day of `since`, and `remember` marks them as met.
 * @type {(latest: Latest, since: string) => Promise<{unmet: Addition[], remember: () => void}>}
 */
async function writtenByHand(latest, since) {
  /** @type {{version: number, slugs: string[]} | null} */
  const met = load(BY_HAND_KEY);
  if (met?.version === latest.byHand) return { unmet: [], remember() {} };
  const all = await allByHand(latest);
  const slugs = new Set(met?.slugs);
  const unmet = met
    ? all.filter(([time, slug]) => !slugs.has(slug) && time >= since.slice(0, "yyyy-mm-dd".length))
    : all.filter(([time]) => since < time && time <= latest.time);
  return { unmet, remember: () => save(BY_HAND_KEY, { version: latest.byHand, slugs: all.map(([, slug]) => slug) }) };
}

/** @type {(key: string) => any} */
function load(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(key: string, value: object) => void} */
function save(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Without storage, every visit is the first.
  }
}
