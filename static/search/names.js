// The papers of `author:`, `venue:` and `tag:`, as site_builder/analyse/query/names.py selects them.
import { meetingAskedBy, venueKey } from "./venues.js";
import { words } from "./words.js";

/** @import { Index, NameRule } from "./index.js" */
/** @import { Part } from "./query.js" */

/** @type {(rules: NameRule[]) => number[]} */
const papersOfRules = (rules) => rules.flatMap((rule) => rule.papers);

/**
 * "Example, Ada" gives `ada` and `example`.
 * @type {(name: string) => string[]}
 */
export const spokenWords = (name) => words(name.replace(/^([^,]*),(.*)/, "$2 $1"));

/**
 * A name is indexed under each of its words: `:author:ada:ada example`.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
export async function papersByAuthor(index, { text: typed, words: typedWords, isUnfinished }) {
  const wanted = spokenWords(typed);
  const whole = wanted.filter((word) => word.length > 1);
  const starts = (whole.length ? whole : wanted.slice(0, 1)).map((word) => `:author:${word}:`);
  const [rules, labels] = await Promise.all([
    index.nameRules("authors"),
    Promise.all(starts.map((start) => index.termsStartingWith(start))),
  ]);
  let found = labels.flat().filter(({ text }) => isName(wanted, text.slice(text.lastIndexOf(":") + 1).split(" ")));
  const ruled = papersOfRules(rules.filter((rule) => rule.askedBy.includes(typedWords.join(" "))));
  const mayGoOn = !found.length && !ruled.length && isUnfinished && wanted.length === 1 && whole.length === 1;
  if (mayGoOn) found = await index.termsStartingWith(`:author:${wanted[0]}`);
  return [...ruled, ...found.flatMap((term) => [...term.papers])];
}

/**
 * With a year or an ordinal, only that meeting of the series.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
export async function papersFromVenue(index, { text }) {
  const meeting = meetingAskedBy(text);
  const [ofSeries, ofMeeting] = await Promise.all([
    papersWithWholeName(index, "venue", words(text).join(" "), venueKey(text)),
    meeting ? index.papersWithAny([`:meeting:${meeting}`]).then((papers) => new Set(papers)) : null,
  ]);
  return ofMeeting ? ofSeries.filter((paper) => ofMeeting.has(paper)) : ofSeries;
}

/** @type {(index: Index, part: Part) => Promise<number[]>} */
export const papersWithTag = (index, part) =>
  papersWithWholeName(index, "tag", part.words.join(" "), part.words.join(" "));

/** @type {(index: Index, kind: "venue" | "tag", typed: string, key: string) => Promise<number[]>} */
async function papersWithWholeName(index, kind, typed, key) {
  const [rules, labelled] = await Promise.all([
    index.nameRules(kind === "tag" ? "tags" : "venues"),
    index.papersWithAny([`:${kind}:${typed}`, `:${kind}:${key}`]),
  ]);
  const alike = rules.filter((rule) => rule.keys.includes(key));
  const named = rules.filter((rule) => rule.askedBy.includes(typed));
  const asked = named.length ? named : alike.filter((rule) => rule.isForAllPapers);
  if (asked.length) return papersOfRules(asked);
  const parted = new Set(papersOfRules(alike));
  return labelled.filter((paper) => !parted.has(paper));
}

/** @type {(wanted: string[], name: string[]) => boolean} */
export const isName = (wanted, name) => isNameWithOtherSpaces(wanted, name) || fitsWordsOfName(wanted, name);

/**
 * "Xiao-Ming Li" is "Xiaoming Li", and "Example AM" is "A. M. Example".
 * @type {(wanted: string[], name: string[]) => boolean}
 */
function isNameWithOtherSpaces(wanted, name) {
  const sharesWord = wanted.some((word) => word.length > 1 && name.includes(word));
  return sharesWord && [wanted.join(""), wanted.slice(1).join("") + wanted[0]].includes(name.join(""));
}

/**
 * Each wanted word takes one word of the name, in any order. An initial will do, if a whole word agrees too.
 * @type {(wanted: string[], name: string[]) => boolean}
 */
function fitsWordsOfName(wanted, name) {
  const left = [...name];
  /** @type {(fits: (own: string) => boolean) => boolean} */
  function take(fits) {
    const at = left.findIndex(fits);
    if (at >= 0) left.splice(at, 1);
    return at >= 0;
  }
  // "Yang Liu" may be "Y. Liu", but not "L. Yang", "X. Y. Liu" or "Yang L. Smith".
  const hasSurname = name.findLast((word) => word.length > 1) === wanted.at(-1);
  const rest = wanted.filter((word) => word.length === 1 || !take((own) => own === word));
  if (rest.length === wanted.length && !wanted.every((word) => name.includes(word))) return false;
  return rest.every((word) => take((own) => own[0] === word || (hasSurname && own === word[0] && own === left[0])));
}
