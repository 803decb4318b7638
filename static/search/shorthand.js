// What people type loosely, spelt out so that each part of a query is one token.
// site_builder/analyse/query/shorthand.py does the same.

export const FILTERS = ["topic", "author", "venue", "tag", "year", "added", "category", "has"];
const START = "(?<![^ (])-?";
const NAMED_IDENTIFIER = /\b(pmid|doi|arxiv)(?: ?[:-]\**)? (?=\d)/gi; // `PMID: 123`
const WITHOUT_COLON = `(${START}(?:year|added)) ?(?=[<>=≥≤])`; // `year>2024`
const BRACKETED = String.raw`${START}(${FILTERS.join("|")}): ?\(((?:"[^"]*"|[^()"])+)(\)|$)`;
const OPERATOR_OUTSIDE_QUOTES = / (OR|AND|or) (?=(?:[^"]*"[^"]*")*[^"]*$)/;
const FIRST_DATE = String.raw`\b(?:year|added): ?\[?(?:[<>=≥≤]+ ?)?[\d*][\d-]*`; // `year: >= 2020`
const FURTHER_DATE = String.raw`(?: ?(?:,|\.\.+|–|—|to) ?| - | or )(?:\d{4}(?!\.?\d)[\d-]*|\*)`; // `, 2022 - 2024`
const NAME_WORD = String.raw`(?!(?:OR|AND|NOT|or|\|+)(?: |$)|-)[^ "():]+(?=[ )]|$)`;
const NAME = `(${START}(?:author|venue|tag):)( ?)(${NAME_WORD}(?: ${NAME_WORD})+)`;
const WITHIN_A_NAME = /^(?:of|the|on|in|for|and|&|et|v[ao]n|de[lnr]?|d[aiu]|dos|l[ae]|te[nr]|bin|al)$/;
const YEAR = /^(?:19|20)\d\d$/;

/** @typedef {(all: string, ...groups: string[]) => string} Replacement */

/** @type {(query: string) => string} */
export function speltOut(query) {
  let text = query.replace(/\s+/g, " ").replace(/[“”„]/g, '"').replace(NAMED_IDENTIFIER, "$1:");
  text = outsideQuotes(text, WITHOUT_COLON, "gi", (_, filter) => `${filter}:`);
  text = outsideQuotes(text, BRACKETED, "gi", filterOnEachValue);
  text = outsideQuotes(text, `${FIRST_DATE}(?:${FURTHER_DATE})*`, "gi", datesWithoutSpaces);
  text = outsideQuotes(text, `${START}(?:author|venue|tag):`, "gi", (filter) => filter.toLowerCase());
  return outsideQuotes(text, NAME, "g", nameInQuotes);
}

/** @type {(text: string, pattern: string, flags: string, replacement: Replacement) => string} */
function outsideQuotes(text, pattern, flags, replacement) {
  const either = new RegExp(`"[^"]*"|${pattern}`, flags);
  return text.replace(either, (all, ...groups) => (all[0] === '"' ? all : replacement(all, ...groups)));
}

/**
 * `venue:(a OR b)` is `(venue:"a" OR venue:"b")`.
 * @type {Replacement}
 */
function filterOnEachValue(all, filter, values, end) {
  const pieces = values
    .split(OPERATOR_OUTSIDE_QUOTES)
    .map((piece, at) => (at % 2 ? piece : `${filter}:"${piece.replaceAll('"', "").trim()}"`));
  const minus = all.startsWith("-") ? "-" : "";
  return `${minus}(${pieces.join(" ")}${end}`;
}

/** @type {Replacement} */
const datesWithoutSpaces = (all) => all.toLowerCase().replaceAll(" or ", ",").replaceAll(" ", "");

/** @type {(word: string) => boolean} */
const hasCapital = (word) => word[0] !== word[0].toLowerCase();

/**
 * A name that starts with a capital lasts as long as the capitals do. After a space, any other takes all words.
 * @type {Replacement}
 */
function nameInQuotes(all, filter, gap, words) {
  const typed = words.split(" ");
  let length = gap ? typed.length : 1;
  if (hasCapital(typed[0])) length = lengthInCapitals(typed, { mayHaveYear: filter.includes("venue") });
  if (length === 1) return all;
  return [`${filter}"${typed.slice(0, length).join(" ")}"`, ...typed.slice(length)].join(" ");
}

/** @type {(typed: string[], options: {mayHaveYear: boolean}) => number} */
function lengthInCapitals(typed, { mayHaveYear }) {
  let length = 0;
  for (const [at, word] of typed.entries()) {
    if (hasCapital(word) || word === "al." || (mayHaveYear && YEAR.test(word))) length = at + 1;
    else if (!WITHIN_A_NAME.test(word)) break;
  }
  return length;
}
