// Merging another list into the reader's, and taking back just what that brought.
import { slugToday } from "./list-papers.js";
import { currentState, update, watchOtherTabs, withoutRepeats } from "./state.js";

/** @import { State } from "./state.js" */
/** @typedef {"starred" | (typeof PLAIN_LISTS)[number]} List */
/**
 * @typedef {object} Merge
 * @property {State} other
 * @property {State} before
 * @property {State[]} savedSince By other tabs.
 */

const PLAIN_LISTS = /** @type {const} */ (["read", "mutedWords", "mutedTopics", "notForMe", "likedTopics"]);
const LISTS = /** @type {const} */ (["starred", ...PLAIN_LISTS]);
const LISTS_OF_PAPERS = ["starred", "read", "notForMe"];

/**
 * Only the last one can be undone.
 * @type {Merge | null}
 */
let lastMerge = null;
watchOtherTabs((saved) => lastMerge?.savedSince.push(saved));

/**
 * A paper goes by its slug of today, since it may turn out to have been merged into another.
 * @type {(list: List, item: string) => string}
 */
const keyOf = (list, item) => (LISTS_OF_PAPERS.includes(list) ? slugToday(item) : item);

/** @type {(state: State, list: List) => Set<string>} */
function keysIn(state, list) {
  const items = list === "starred" ? state.starred.map(({ slug }) => slug) : state[list];
  return new Set(items.map((item) => keyOf(list, item)));
}

/** @type {(other: State) => Merge} */
export function mergeIn(other) {
  let before = currentState();
  update((state) => {
    before = structuredClone(state);
    const had = new Set(state.starred.map(({ slug }) => slug));
    state.starred = withoutRepeats([...other.starred.filter(({ slug }) => !had.has(slug)), ...state.starred]);
    for (const list of PLAIN_LISTS) state[list] = [...new Set([...state[list], ...other[list]])];
  });
  lastMerge = { other, before, savedSince: [] };
  return lastMerge;
}

/**
 * What the reader did not have before.
 * @type {(merge: Merge, list: List) => string[]}
 */
export function brought({ other, before }, list) {
  const had = keysIn(before, list);
  return [...keysIn(other, list)].filter((key) => !had.has(key));
}

/** @type {(merge: Merge) => boolean} */
export const broughtAnything = (merge) => LISTS.some((list) => brought(merge, list).length > 0);

/**
 * What the reader has removed since, and then put back, is the reader's own.
 * @type {(merge: Merge) => void}
 */
export function takeBack(merge) {
  update((state) => {
    for (const list of LISTS) {
      const saved = merge.savedSince.map((since) => keysIn(since, list));
      const untouched = brought(merge, list).filter((key) => saved.every((keys) => keys.has(key)));
      removeFrom(state, list, untouched);
    }
  });
}

/** @type {(state: State, list: List, keys: string[]) => void} */
export function removeFrom(state, list, keys) {
  const unwanted = new Set(keys);
  if (list === "starred") state.starred = state.starred.filter(({ slug }) => !unwanted.has(keyOf(list, slug)));
  else state[list] = state[list].filter((item) => !unwanted.has(keyOf(list, item)));
}
