// What a reader has starred, read and muted. It lives in this browser, under a key of this digest's own.
import { notice, ROOT } from "./dom.js";

/**
 * @typedef {{version: number, starred: {slug: string, title: string}[], read: string[], mutedWords: string[],
 *   mutedTopics: string[], hideRead: boolean, shortcuts: boolean, lastAdded: string}} State
 */

const VERSION = 1;
const KEY = `papershelf:${ROOT.pathname}`;
const listeners = new EventTarget();
let unsaved = "";
let state = stored() ?? fromJson({ version: VERSION });

/** @type {(value: unknown) => value is string} */
export function isSlug(value) {
  return typeof value === "string" && /^[a-z0-9][a-z0-9._-]{0,127}$/.test(value);
}

/** @type {(data: any) => State} A stored or imported value, with all that is not sound left out. Throws if it is none of ours. */
export function fromJson(data) {
  if (!Number.isInteger(data?.version)) throw new TypeError("This is not a saved reading list.");
  if (data.version > VERSION)
    throw new RangeError("This list was saved by a newer version of the site; reload the page.");
  const list = (/** @type {unknown} */ value) => (Array.isArray(value) ? value : []);
  return {
    version: VERSION,
    starred: list(data.starred)
      .filter((item) => isSlug(item?.slug))
      .map(({ slug, title }) => ({ slug, title: String(title ?? slug) })),
    read: list(data.read).filter(isSlug),
    mutedWords: list(data.mutedWords).filter((word) => typeof word === "string"),
    mutedTopics: list(data.mutedTopics).filter(isSlug),
    hideRead: data.hideRead === true,
    shortcuts: data.shortcuts !== false,
    lastAdded: typeof data.lastAdded === "string" ? data.lastAdded : "",
  };
}

/** @returns {State | null} */
function stored() {
  let text = null;
  try {
    text = localStorage.getItem(KEY);
    return text === null ? null : fromJson(JSON.parse(text));
  } catch (error) {
    if (error instanceof RangeError)
      unsaved = error.message; // Saving would destroy what we cannot read.
    else if (text !== null) save(`${KEY}:damaged`, text);
    return null;
  }
}

/** @type {(key: string, text: string) => void} */
function save(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {
    unsaved = "This browser does not let the site save anything, so your marks last only while this page is open.";
  }
}

export const current = () => state;

/** @type {(change: (state: State) => void, options?: {quietly: boolean}) => void} */
export function update(change, options) {
  if (!unsaved) state = stored() ?? state; // Another tab may have written since.
  change(state);
  if (!unsaved) save(KEY, JSON.stringify(state));
  if (unsaved && !options?.quietly) notice(unsaved);
  listeners.dispatchEvent(new Event("change"));
}

/** @type {(listener: () => void) => void} Calls it now, and after each change. */
export function watch(listener) {
  listeners.addEventListener("change", listener);
  listener();
}

/** @type {(list: string[], item: string) => string[]} */
export const toggled = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);

/** @type {(aliases: string[], slug: string) => void} Carries marks over from papers that were merged into another. */
export function follow(aliases, slug) {
  if (!aliases.some((alias) => state.read.includes(alias) || state.starred.some((item) => item.slug === alias))) return;
  const now = (/** @type {string} */ old) => (aliases.includes(old) ? slug : old);
  update(
    (state) => {
      state.read = [...new Set(state.read.map(now))];
      state.starred = [
        ...new Map(state.starred.map((item) => [now(item.slug), { ...item, slug: now(item.slug) }])).values(),
      ];
    },
    { quietly: true },
  );
}

function reload() {
  if (!unsaved) state = stored() ?? state;
  listeners.dispatchEvent(new Event("change"));
}
addEventListener("storage", (event) => event.key === KEY && reload());
addEventListener("pageshow", (event) => event.persisted && reload());
