// A link or a backup is merged into the reading list, and Undo takes back just what it brought.
import { gettext, ngettext } from "../language.js";
import { currentState, fromJson, isSlug, update, VERSION, watchOtherTabs, withoutRepeats } from "../reader/state.js";
import { aboutGone, aboutUnreachable, report } from "./message.js";
import { lookUp, slugToday, thoseThatAre } from "./papers.js";

/** @import { State } from "../reader/state.js" */

/** @typedef {"starred" | (typeof PLAIN_LISTS)[number]} List */
/**
 * @typedef {object} Merge
 * @property {State} other
 * @property {State} before
 * @property {State[]} savedSince By other tabs.
 */

const LARGEST_BACKUP_BYTES = 20_000_000;
const CLOSING_PUNCTUATION = /[^\w-]{1,20}$/; // A mail or a chat may take the end of a sentence for part of the link.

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
 * Takes the papers of an address like `list/?count=2#papers=slug,slug`. The count shows whether it was cut short.
 * They are saved at once, and checked afterwards.
 */
export async function addFromLink() {
  const listed = new URLSearchParams(location.hash.slice(1)).get("papers");
  const promised = Number(new URLSearchParams(location.search).get("count"));
  if (listed === null && !promised) return;
  history.replaceState(null, "", location.pathname);
  const slugs = (listed ?? "").replace(CLOSING_PUNCTUATION, "").split(",").filter(isSlug);
  const merge = mergeIn(fromJson({ version: VERSION, starred: slugs.map((slug) => ({ slug })) }));
  const undo = () => takeBack(merge);
  const correct = report(
    [ngettext("Checking the link’s %(num)s paper…", "Checking the link’s %(num)s papers…", slugs.length)],
    undo,
  );
  await lookUp(slugs);

  const stars = brought(merge, "starred");
  const unknown = thoseThatAre(stars, "gone"); // A link has no titles, so there is nothing to keep of these.
  update((state) => removeFrom(state, "starred", unknown));
  const added = stars.length - unknown.length;
  const had = new Set(slugs.map(slugToday)).size - stars.length;
  const sentences = [
    ngettext("Added %(num)s paper from the link.", "Added %(num)s papers from the link.", added),
    had
      ? ngettext("Your list already had %(num)s paper of it.", "Your list already had %(num)s papers of it.", had)
      : "",
    ...aboutMissing(slugs, unknown, promised),
    aboutUnreachable(stars),
  ];
  correct(sentences, added ? undo : undefined);
}

/** @type {(slugs: string[], unknown: string[], promised: number) => string[]} */
function aboutMissing(slugs, unknown, promised) {
  const endsInUnknown = unknown.includes(slugs.at(-1) ?? "");
  if (slugs.length >= promised) {
    return [leftOutAsUnknown(unknown.length), endsInUnknown ? gettext("The link may have been cut short.") : ""];
  }
  return [
    ngettext(
      "The link was cut short: it should hold %(num)s paper. Copy it again, or use a backup.",
      "The link was cut short: it should hold %(num)s papers. Copy it again, or use a backup.",
      promised,
    ),
    leftOutAsUnknown(endsInUnknown ? unknown.length - 1 : unknown.length), // The last is then half a slug.
  ];
}

/** @type {(count: number) => string} */
function leftOutAsUnknown(count) {
  if (!count) return "";
  return ngettext(
    "Left out %(num)s paper that this digest does not have.",
    "Left out %(num)s papers that this digest does not have.",
    count,
  );
}

/** @type {(file: File) => Promise<State>} */
async function readBackup(file) {
  if (file.size > LARGEST_BACKUP_BYTES) throw new TypeError("This file is too large.");
  return fromJson(JSON.parse(await file.text()));
}

/** @type {(file: File) => Promise<void>} */
export async function addFromBackup(file) {
  let other;
  try {
    other = await readBackup(file);
  } catch (error) {
    const isNewerVersion = error instanceof RangeError;
    report([
      gettext("%(file)s was not imported.", { file: file.name }),
      isNewerVersion ? error.message : gettext("It is not a backup saved from this page."),
    ]);
    return;
  }
  const merge = mergeIn(other);
  const undo = () => takeBack(merge);
  const correct = report(
    [
      ngettext(
        "Checking the %(num)s paper of %(file)s…",
        "Checking the %(num)s papers of %(file)s…",
        other.starred.length,
        { file: file.name },
      ),
    ],
    undo,
  );
  await lookUp(other.starred.map(({ slug }) => slug));

  const stars = brought(merge, "starred");
  const read = brought(merge, "read");
  const mutes = brought(merge, "mutedWords").length + brought(merge, "mutedTopics").length;

  const sentences = [
    ngettext("Added %(num)s paper from %(file)s.", "Added %(num)s papers from %(file)s.", stars.length, {
      file: file.name,
    }),
    read.length ? ngettext("Marked %(num)s paper as read.", "Marked %(num)s papers as read.", read.length) : "",
    mutes ? ngettext("Added %(num)s mute.", "Added %(num)s mutes.", mutes) : "",
    aboutGone(stars),
    aboutUnreachable(stars),
  ];
  correct(sentences, broughtAnything(merge) ? undo : undefined);
}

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
function mergeIn(other) {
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
 * Returns the keys of what the merge brought and the reader did not have before.
 * @type {(merge: Merge, list: List) => string[]}
 */
function brought({ other, before }, list) {
  const had = keysIn(before, list);
  return [...keysIn(other, list)].filter((key) => !had.has(key));
}

/** @type {(merge: Merge) => boolean} */
const broughtAnything = (merge) => LISTS.some((list) => brought(merge, list).length > 0);

/**
 * What the reader has removed since, and then put back, is the reader's own.
 * @type {(merge: Merge) => void}
 */
function takeBack(merge) {
  update((state) => {
    for (const list of LISTS) {
      const saved = merge.savedSince.map((since) => keysIn(since, list));
      const untouched = brought(merge, list).filter((key) => saved.every((keys) => keys.has(key)));
      removeFrom(state, list, untouched);
    }
  });
}

/** @type {(state: State, list: List, keys: string[]) => void} */
function removeFrom(state, list, keys) {
  const unwanted = new Set(keys);
  if (list === "starred") state.starred = state.starred.filter(({ slug }) => !unwanted.has(keyOf(list, slug)));
  else state[list] = state[list].filter((item) => !unwanted.has(keyOf(list, item)));
}
