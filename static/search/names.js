// The papers of `author:`, `venue:` and `tag:`, as site_builder/analyse/query/names.py selects them.
// Names are compared as in site_builder/biblio/name_matching.py.
import { meetingAskedBy, venueKey } from "./venues.js";
import { isIdeograph, words } from "./words.js";

/** @import { Author, Index, NameRule } from "./index.js" */
/** @import { Notice, Part } from "./query.js" */

/** @typedef {string[]} Spelling A name's folded words, with the family name last. A hyphen stays within its word. */

/** A name that is `like` the typed one may be that person: one has initials, a further name or another order. */
export const NAME_FIT = { none: 0, like: 1, exact: 2 };
const ET_AL = /[,;]? ?\b(?:et[. ]{1,2}al|and others)\b\.?/gi;
const INITIALS = /(?<![^ ,])[A-Z]{2,3}(?![^ ,.])/g;
const BETWEEN_WORDS = /[\s,]+|\.(?![-‐])/;
const SUFFIXES = ["jr", "sr", "jnr", "ii", "iii", "iv"];
const ELIDED = ["o", "d"]; // O'Example, D'Example

/** @type {(rules: NameRule[]) => number[]} */
const papersOfRules = (rules) => rules.flatMap((rule) => rule.papers);
/** @type {(name: Spelling) => string[]} */
const partsOf = (name) => name.flatMap((word) => word.split("-"));
/** @type {(...name: Spelling) => string} */
const joined = (...name) => name.join("").replaceAll("-", "");
/** @type {(word: string) => boolean} */
const isInitials = (word) => word.split("-").every((part) => part.length === 1);

/**
 * In "Example AM", the capitals may be a word or initials. A name in ideographs is one word, and a reading of its own.
 * @type {(typed: string) => Spelling[]}
 */
export function readingsOfName(typed) {
  const name = typed.replace(ET_AL, "");
  const spoken = name.replace(/^([^,]*),(.*)/, "$2 $1");
  const lettersApart = (/** @type {string} */ all) => (SUFFIXES.includes(all.toLowerCase()) ? all : [...all].join(" "));
  const apart = spoken === spoken.toUpperCase() ? spoken : spoken.replace(INITIALS, lettersApart);
  const readings = [...new Set([spoken, apart])].map(spellingOf);
  const ideographs = words(name).filter(isIdeograph).join("");
  if (ideographs) readings.push([name.endsWith("*") ? `${ideographs}*` : ideographs]);
  return readings.filter((found) => found.length);
}

/** @type {(text: string) => Spelling} */
function spellingOf(text) {
  const pieces = text.split(BETWEEN_WORDS).map((piece) => words(piece).filter((word) => !isIdeograph(word)));
  const all = pieces.filter((piece) => piece.length).map((piece) => piece.join("-"));
  const found = all.length > 2 ? all.filter((word) => !SUFFIXES.includes(word)) : all;
  const end = found.findLastIndex((word) => !isInitials(word)) + 1;
  return [...found.slice(end), ...found.slice(0, end)]; // Initials stand for given names, also in "Example A. M.".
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

/** @type {(index: Index, part: Part, notices: Notice[], least?: number) => Promise<number[]>} */
export async function papersByAuthor(index, part, notices, least = NAME_FIT.like) {
  const readings = readingsOfName(part.text);
  const sought = readings.flatMap((reading) => {
    const whole = partsOf(reading).filter((word) => word.length > 1);
    return whole.length ? whole : partsOf(reading).slice(0, 1);
  });
  const lookups = [...new Set(sought)].flatMap((word) => candidatesFor(index, word));
  const [rules, candidates] = await Promise.all([index.nameRules("authors"), Promise.all(lookups)]);
  let found = candidates.flat().filter(({ name }) => readings.some((reading) => fitOfName(reading, name) >= least));
  const ruled = papersOfRules(rules.filter((rule) => rule.askedBy.includes(part.words.join(" "))));
  const [wanted = []] = readings;
  const isStart = part.isUnfinished && wanted.length === 1 && (wanted[0].length > 1 || isIdeograph(wanted[0]));
  if (!found.length && !ruled.length && isStart) {
    found = await index.authorsWith(partsOf(wanted).join(" "), true);
    if (found.length) notices.push({ kind: "completedName", text: part.text });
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
  const parted = new Set(papersOfRules(alike));
  return [...papersOfRules(asked), ...labelled.filter((paper) => !parted.has(paper))];
}

/**
 * Whether an author of a paper is one that a query asks for.
 * @type {(asked: Spelling[], author: string) => boolean}
 */
export const isAskedFor = (asked, author) =>
  asked.some((wanted) => readingsOfName(author).some((name) => fitOfName(wanted, name) > NAME_FIT.none));

/** @type {(typed: Spelling, name: Spelling) => number} */
function fitOfName(typed, name) {
  const wanted = typed.map((word) => completed(word, name));
  if (wanted.length === 1) return wholeWords(name).includes(joined(...wanted)) ? NAME_FIT.exact : NAME_FIT.none;
  if (isSame(wanted, name)) return NAME_FIT.exact;
  return isLike(wanted, name) || hasAllWords(wanted, name) ? NAME_FIT.like : NAME_FIT.none;
}

/**
 * Each of these alone finds the name. `xiaoming` finds "Xiao Ming Li", but `yuan` not "Yu An".
 * @type {(name: Spelling) => string[]}
 */
function wholeWords(name) {
  const parts = partsOf(name);
  const together = parts.flatMap((first, at) => {
    const second = parts[at + 1] ?? "";
    return parts.length > 2 && second.length > 1 && (first.length > 1 || ELIDED.includes(first))
      ? [first + second]
      : [];
  });
  return [...parts, ...together, ...name.map((word) => joined(word))];
}

/**
 * Whether the family names agree, and the given names as far as both go. An initial agrees with its name.
 * @type {(wanted: Spelling, name: Spelling) => boolean}
 */
function isLike(wanted, name) {
  const [ours, theirs, family] = [wanted.slice(0, -1), name.slice(0, -1), name.slice(-1)];
  if (!theirs.length || ![joined(...family), ...partsOf(family)].includes(joined(...wanted.slice(-1)))) return false;
  while (Math.min(ours.length, theirs.length) > 1 && ours.at(-1) === theirs.at(-1)) {
    ours.pop(); // "van der"
    theirs.pop();
  }
  if (!isInitials(ours[0]) && !isInitials(theirs[0])) {
    if (joined(...ours.splice(0, 1)) !== joined(...theirs.splice(0, 1))) return false; // Jun is not Jun-Jie.
  } else if (partsOf(ours).length > partsOf(theirs).length && !isInitials(theirs[0])) {
    return false; // "Li XM" does not ask for Xin Li.
  }
  const others = partsOf(theirs);
  return partsOf(ours).every((a, at) => !others[at] || [a, a[0]].includes(others[at]) || a === others[at][0]);
}

/**
 * `examp*` stands for a word of the name that starts so.
 * @type {(word: string, name: Spelling) => string}
 */
const completed = (word, name) =>
  (word.endsWith("*") && [...name, ...partsOf(name)].find((own) => own.startsWith(word.slice(0, -1)))) || word;

/**
 * Xiao-Ming Li is Xiaoming Li, and `example am` is A. M. Example. But Li Nan is not Lin An.
 * @type {(wanted: Spelling, name: Spelling) => boolean}
 */
function isSame(wanted, name) {
  const given = name.slice(0, -1);
  if (given.every(isInitials) && wanted[0] === name.at(-1) && joined(...wanted.slice(1)) === joined(...given)) {
    return true;
  }
  const [ours, theirs] = [partsOf(wanted), partsOf(name)];
  return joined(...ours) === joined(...theirs) && (ours[0] === theirs[0] || ours.at(-1) === theirs.at(-1));
}

/**
 * The family name may have been typed first, or a part of a long name left out. No initial counts here.
 * @type {(wanted: Spelling, name: Spelling) => boolean}
 */
function hasAllWords(wanted, name) {
  const left = name.map((word) => joined(word));
  return wanted.every((word) => {
    const at = isInitials(word) ? -1 : left.indexOf(joined(word));
    return at >= 0 && left.splice(at, 1);
  });
}
