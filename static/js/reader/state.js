// What a reader has starred, read and muted lives in this browser, under a key of this digest's own.
import { ROOT, showNotice } from "../dom.js";
import { gettext } from "../language.js";

/** @typedef {{slug: string, title: string}} Star */
/**
 * @typedef {object} State This format is public: see docs/theming.md.
 * @property {number} version
 * @property {Star[]} starred Newest first.
 * @property {string[]} read Slugs.
 * @property {string[]} mutedWords
 * @property {string[]} mutedTopics Slugs.
 * @property {string[]} notForMe Slugs, the latest first.
 * @property {string[]} likedTopics Slugs.
 * @property {boolean} newFirst
 * @property {boolean} hideRead
 * @property {boolean} compact
 * @property {boolean} shortcuts
 * @property {string} lastAdded The time of the latest addition that the reader has seen.
 */

export const VERSION = 1;
export const STORAGE_KEY = `papershelf:${ROOT.pathname}`;
const SLUG = /^[a-z0-9][a-z0-9._-]{0,127}$/;

const changes = new EventTarget();
/** It is empty while saving works, and otherwise the message for the reader. */
let whyUnsaved = "";
let state = load() ?? fromJson({ version: VERSION });

/** @type {(value: unknown) => value is string} */
export function isSlug(value) {
  return typeof value === "string" && SLUG.test(value);
}

/**
 * Returns a stored or imported state, without any values that are not valid. Keys that a later script added are kept.
 * Throws a TypeError if it is no reading list, and a RangeError if it is of a newer version.
 * @type {(data: any) => State}
 */
export function fromJson(data) {
  if (!Number.isInteger(data?.version)) throw new TypeError("This is not a saved reading list.");
  if (data.version > VERSION) {
    throw new RangeError(gettext("This list was saved by a newer version of the site; reload the page."));
  }
  /** @type {(value: unknown) => any[]} */
  const asList = (value) => (Array.isArray(value) ? value : []);
  const stars = asList(data.starred).filter((star) => isSlug(star?.slug));
  return {
    ...data,
    version: VERSION,
    starred: withoutRepeats(stars.map((star) => ({ ...star, title: String(star.title || star.slug) }))),
    read: asList(data.read).filter(isSlug),
    mutedWords: asList(data.mutedWords).filter((word) => typeof word === "string"),
    mutedTopics: asList(data.mutedTopics).filter(isSlug),
    notForMe: asList(data.notForMe).filter(isSlug),
    likedTopics: asList(data.likedTopics).filter(isSlug),
    newFirst: data.newFirst === true,
    hideRead: data.hideRead === true,
    compact: data.compact === true,
    shortcuts: data.shortcuts !== false,
    lastAdded: typeof data.lastAdded === "string" ? data.lastAdded : "",
  };
}

/** @type {() => State | null} */
function load() {
  let text = null;
  try {
    text = localStorage.getItem(STORAGE_KEY);
    return text === null ? null : fromJson(JSON.parse(text));
  } catch (error) {
    // Saving would destroy what cannot be read: a newer version's list stays, and a damaged one is copied aside.
    if (error instanceof RangeError) whyUnsaved = error.message;
    else if (text !== null) save(`${STORAGE_KEY}:damaged`, text);
    return null;
  }
}

/** @type {(key: string, text: string) => void} */
function save(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {
    whyUnsaved = gettext(
      "This browser does not let the site save anything, so your marks last only while this page is open.",
    );
  }
}

/** Takes over what another tab may have saved. */
function reload() {
  if (!whyUnsaved) state = load() ?? state;
}

function announceChange() {
  changes.dispatchEvent(new Event("change"));
}

/** @type {() => State} */
export const currentState = () => state;

/**
 * Changes the state and saves it. If it cannot be saved the reader is told, unless `quietly`.
 * @type {(change: (state: State) => void, options?: {quietly: boolean}) => void}
 */
export function update(change, options) {
  reload();
  change(state);
  if (!whyUnsaved) save(STORAGE_KEY, JSON.stringify(state));
  if (whyUnsaved && !options?.quietly) showNotice(whyUnsaved);
  announceChange();
}

/**
 * This is `update` for new values that do not depend on the old.
 * @type {(fields: Partial<State>, options?: {quietly: boolean}) => void}
 */
export function setFields(fields, options) {
  update((state) => Object.assign(state, fields), options);
}

/**
 * Calls the listener now, and after each change.
 * @type {(listener: () => void) => void}
 */
export function watch(listener) {
  changes.addEventListener("change", listener);
  listener();
}

/**
 * Calls the listener with each state that another tab saves, even one that has been saved over since.
 * @type {(listener: (saved: State) => void) => void}
 */
export function watchOtherTabs(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== STORAGE_KEY || !newValue) return;
    try {
      listener(fromJson(JSON.parse(newValue)));
    } catch {
      // `load` deals with what cannot be read.
    }
  });
}

/**
 * Returns the list without the item if it has it, and else with it.
 * @type {(list: string[], item: string) => string[]}
 */
export const toggled = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);

/** @type {(stars: Star[]) => Star[]} */
export function withoutRepeats(stars) {
  const bySlug = new Map(stars.map((star) => [star.slug, star]));
  return [...bySlug.values()];
}

function refresh() {
  reload();
  announceChange();
}

addEventListener("storage", (event) => {
  if (event.key === STORAGE_KEY) refresh();
});
addEventListener("pageshow", (event) => {
  if (event.persisted) refresh(); // The Back button brought this page back as it was.
});
