// The search page and the header's box share these sentences about an answer.
import { words } from "../search/words.js";
import { element, ROOT } from "./dom.js";
import { gettext, ngettext, number } from "./language.js";

/** @import { Answer } from "../search/engine.js" */
/** @import { Notice } from "../search/query.js" */

export const SEARCHING = gettext("Searching…");
export const FAILED = gettext("The search could not be loaded. Check your connection.");
/** A search that takes longer says that it is under way. */
export const SLOW_AFTER_MS = 1000;
const PHRASE_OR_WORD = /"[^"]*"|[\p{L}\p{N}\p{M}]+/gu;

/** @type {Record<Notice["kind"], (text: string, choices: string) => string>} */
const NOTICES = {
  tooLong: (most) => gettext("Only the first %(most)s characters are read.", { most }),
  not: () => gettext("To leave a word out, write -word."),
  or: () => gettext("For either of two words, write OR in capitals."),
  unknownName: (filter) => gettext("No paper matches %(filter)s. Quotation marks say where a name ends.", { filter }),
  completedName: (start) => gettext("Showing authors whose name starts with “%(start)s”.", { start }),
  unknownFilter: (name, filters) =>
    gettext("Unknown filter “%(name)s:”, read as a word. The filters are %(filters)s.", { name, filters }),
  noValue: (filter) => gettext("Nothing follows “%(filter)s:”.", { filter }),
  noDate: (text) =>
    gettext("“%(text)s” is no date. Write it like 2025, 2023-2025, >=2024, 2025-07-18 or 7d.", { text }),
  noNumber: (text) => gettext("“%(text)s” is no number. Write it like 4, >=3.5 or 2..4.", { text }),
  noFlag: (filter) => gettext("Write %(filter)s:yes or %(filter)s:no.", { filter }),
  unknownHas: (value, values) => gettext("Unknown filter “has:%(value)s”. It takes %(values)s.", { value, values }),
  unknownTopic: (name) => gettext("There is no topic “%(name)s”.", { name }),
  similarTopics: (name, topics) =>
    gettext("There is no topic “%(name)s”, so it is read as %(topics)s.", { name, topics }),
  unknownIdentifier: (identifier) => gettext("No paper here has the identifier %(identifier)s.", { identifier }),
};

/**
 * The search knows the theme's one topic by its English name.
 * @type {(choice: string) => string}
 */
const nameOf = (choice) => (choice === "Unsorted" ? gettext("Unsorted") : choice);

/**
 * Returns sentences on how the query was read, if not as it was typed.
 * @type {(answer: Answer) => string[]}
 */
export function remarksOn({ notices, corrections, total, others }) {
  const corrected = total + others ? corrections : [];
  const sentences = [
    ...corrected.map(({ typed, meant }) =>
      gettext("Showing results for “%(meant)s” instead of “%(typed)s”.", { meant, typed }),
    ),
    ...notices.map(({ kind, text, choices = [] }) => NOTICES[kind](text, choices.map(nameOf).join(", "))),
  ];
  return [...new Set(sentences)];
}

/** @type {(query: string) => string} */
export const searchUrl = (query) => new URL(`search/?${new URLSearchParams({ q: query })}`, ROOT).href;

/** @type {(query: string, word: string) => string} */
const withWordInQuotes = (query, word) =>
  query.replace(PHRASE_OR_WORD, (part) => (!part.startsWith('"') && words(part)[0] === word ? `"${part}"` : part));

/**
 * Returns, for each corrected word that some papers do have, a link to the search with that word in quotes.
 * @type {(answer: Answer, query: string) => HTMLElement[]}
 */
export function linksToTyped({ corrections }, query) {
  return corrections
    .filter(({ isInPapers }) => isInPapers)
    .map(({ typed }) => {
      const href = searchUrl(withWordInQuotes(query, typed));
      return element("a", { href }, gettext("Search for “%(typed)s” as typed.", { typed }));
    });
}

/**
 * Returns sentences with the counts, or "" if nothing was found.
 * @type {(answer: Answer) => string}
 */
export const countsOf = (answer) => [countByWords(answer), countByNames(answer)].join(" ").trim();

/** @type {(answer: Answer) => string} */
function countByNames({ total, likeNames }) {
  if (!likeNames) return "";
  const counts = { exact: number(total - likeNames), like: number(likeNames) };
  return gettext("With the exact name: %(exact)s. By initials or a like name: %(like)s.", counts);
}

/** @type {(answer: Answer) => string} */
function countByWords({ total, others }) {
  if (!others) return total ? ngettext("%(num)s result.", "%(num)s results.", total) : "";
  if (!total)
    return ngettext(
      "No paper has all the words; %(num)s paper with some of them.",
      "No paper has all the words; %(num)s papers with some of them.",
      others,
    );
  return ngettext(
    "%(num)s result with all the words, and %(others)s more with some.",
    "%(num)s results with all the words, and %(others)s more with some.",
    total,
    { others: number(others) },
  );
}
