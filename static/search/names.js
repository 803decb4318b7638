// The papers of `author:`, `venue:` and `tag:`, as site_builder/analyse/query/names.py selects them.
// Names are compared as in site_builder/biblio/name_matching.py.
import { meetingAskedBy, venueKey } from "./venues.js";
import { words } from "./words.js";

/** @import { Author, Index, NameRule } from "./index.js" */
/** @import { Notice, Part } from "./query.js" */

const ET_AL = /[,;]? ?\b(?:et[. ]{1,2}al|and others)\b\.?/gi;
const INITIALS = /(?<![^ ,])[A-Z]{2,3}(?![^ ,.])/g;
const ELIDED = ["o", "d"]; // O'Example, D'Example

/** @type {(rules: NameRule[]) => number[]} */
const papersOfRules = (rules) => rules.flatMap((rule) => rule.papers);

/**
 * Its words in spoken order. In "Example AM", the capitals may be a word or initials.
 * @type {(typed: string) => string[][]}
 */
export function readingsOfName(typed) {
  const spoken = typed.replace(ET_AL, "").replace(/^([^,]*),(.*)/, "$2 $1");
  const apart = spoken === spoken.toUpperCase() ? spoken : spoken.replace(INITIALS, (all) => [...all].join(" "));
  return [...new Set([spoken, apart])].map(words).filter((found) => found.length);
}

/**
 * The names that a typed word may be part of. One of their words may be only its start, as in "Xiao-Ming".
 * @type {(index: Index, word: string) => Promise<Author[]>[]}
 */
function candidatesFor(index, word) {
  if (word.endsWith("*")) return [index.authorsWith(word.slice(0, -1), true)];
  const heads = [...word].map((_, at, letters) => letters.slice(0, at + 1).join(""));
  return heads
    .filter((head) => head === word || head.length > 1 || ELIDED.includes(head))
    .map((head) => index.authorsWith(head, false));
}

/** @type {(index: Index, part: Part, notices: Notice[]) => Promise<number[]>} */
export async function papersByAuthor(index, { text: typed, words: typedWords, isUnfinished }, notices) {
  const readings = readingsOfName(typed);
  const [wanted = []] = readings;
  const whole = wanted.filter((word) => word.length > 1);
  const lookups = (whole.length ? whole : wanted.slice(0, 1)).flatMap((word) => candidatesFor(index, word));
  const [rules, candidates] = await Promise.all([index.nameRules("authors"), Promise.all(lookups)]);
  let found = candidates.flat().filter(({ name }) => readings.some((reading) => isName(reading, name)));
  const ruled = papersOfRules(rules.filter((rule) => rule.askedBy.includes(typedWords.join(" "))));
  if (!found.length && !ruled.length && isUnfinished && wanted.length === 1 && whole.length === 1) {
    found = await index.authorsWith(wanted[0], true);
    if (found.length) notices.push({ kind: "completedName", text: typed });
  }
  return [...ruled, ...found.flatMap((author) => author.papers)];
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

/** @type {(typed: string[], name: string[]) => boolean} */
export function isName(typed, name) {
  const wanted = typed.map((word) => completed(word, name));
  const spellings = [name, ...withTwoWordsJoined(wanted, name)];
  return isNameWithOtherSpaces(wanted, name) || spellings.some((one) => fitsWordsOfName(wanted, one));
}

/**
 * `examp*` stands for a word of the name that starts so.
 * @type {(word: string, name: string[]) => string}
 */
const completed = (word, name) => (word.endsWith("*") && name.find((own) => own.startsWith(word.slice(0, -1)))) || word;

/**
 * `xiaoming` is in "Xiao-Ming Li", but `yuan` is not "Yu An", nor `wang` in "X. W. Ang".
 * @type {(wanted: string[], name: string[]) => string[][]}
 */
function withTwoWordsJoined(wanted, name) {
  return name.flatMap((first, at) => {
    const second = name[at + 1] ?? "";
    const mayJoin = name.length > 2 && second.length > 1 && (first.length > 1 || ELIDED.includes(first));
    return mayJoin && wanted.includes(first + second)
      ? [[...name.slice(0, at), first + second, ...name.slice(at + 2)]]
      : [];
  });
}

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
