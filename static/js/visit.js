// Where "new" begins for this reader. Every page counts as part of a visit, and all tabs share it.
import { writtenByHand } from "./by-hand.js";
import { fetchFresh, ROOT } from "./dom.js";
import { currentState, setFields } from "./state.js";
import { loadRecord, saveRecord } from "./stored.js";

/** @import { Addition } from "./by-hand.js" */
/**
 * @typedef {object} Visit
 * @property {string} since Papers added after this are new. It is a time of ingest, not of the reader's clock.
 * @property {Addition[]} byHand The papers without such a time that are new.
 * @property {boolean} isFirst
 * @property {number} lastPageAt By the reader's clock.
 */
/** @typedef {{time: string, parts: number, byHand: number}} Latest What site_builder/site/pages/new.py writes. */

// Apart from the reader's marks, so that opening a page never writes over a star that another tab is saving.
const RECORD = "visit";
const HOUR_MS = 3_600_000;
const LONGEST_ABSENCE_MS = HOUR_MS;
const LONGEST_STAY_ON_A_PAGE_MS = 6 * HOUR_MS;

/** @type {Promise<Visit & {latest: Latest}> | null} */
let recorded = null;

/**
 * The visit that this page is part of. Rejects if the site cannot be reached, and then tries again when next called.
 * @type {() => Promise<Visit & {latest: Latest}>}
 */
export function currentVisit() {
  recorded ??= record().catch((error) => {
    recorded = null;
    throw error;
  });
  return recorded;
}

async function record() {
  /** @type {Latest} */
  const latest = await (await fetchFresh("new/latest.json")).json();
  const { lastAdded } = currentState();
  const since = lastAdded || latest.time;
  const { unmet, remember } = await writtenByHand(latest, since);
  /** @type {Visit | null} */
  const earlier = loadRecord(RECORD);
  const visit = { since, byHand: unmet, isFirst: !lastAdded, lastPageAt: Date.now() };
  if (earlier && earlier.since <= lastAdded && goesOn(earlier, latest.time > lastAdded || unmet.length > 0)) {
    visit.since = earlier.since;
    visit.byHand = [...unmet, ...(earlier.byHand ?? [])];
    visit.isFirst = earlier.isFirst;
  }
  saveRecord(RECORD, visit);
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
