// What the search page and the header's box say about an answer.
import { countOf } from "./dom.js";

/** @import { Answer } from "../search/engine.js" */
/** @import { Notice } from "../search/query.js" */

export const SEARCHING = "Searching…";
export const FAILED = "The search could not be loaded. Check your connection.";
/** A search that takes longer says that it is under way. */
export const SLOW_AFTER_MS = 1000;

/** @type {Record<Notice["kind"], (text: string, choices: string) => string>} */
const NOTICES = {
  tooLong: (most) => `Only the first ${most} characters are read.`,
  not: () => "To leave a word out, write -word.",
  unknownFilter: (name, filters) => `Unknown filter “${name}:”, read as a word. The filters are ${filters}.`,
  noValue: (filter) => `Nothing follows “${filter}:”.`,
  noDate: (text) => `“${text}” is no date. Write it like 2025, 2023-2025, >=2024, 2025-07-18 or 7d.`,
  unknownHas: (value, values) => `Unknown filter “has:${value}”. It takes ${values}.`,
  unknownTopic: (name) => `There is no topic “${name}”.`,
  similarTopics: (name, topics) => `There is no topic “${name}”, so it is read as ${topics}.`,
  unknownIdentifier: (identifier) => `No paper here has the identifier ${identifier}.`,
};

/**
 * Sentences on how the query was read, if not as it was typed.
 * @type {(answer: Answer) => string[]}
 */
export function remarksOn({ notices, corrections, total, others }) {
  const corrected = total + others ? corrections : [];
  const sentences = [
    ...corrected.map(({ typed, meant }) => `Showing results for “${meant}” instead of “${typed}”.`),
    ...notices.map(({ kind, text, choices = [] }) => NOTICES[kind](text, choices.join(", "))),
  ];
  return [...new Set(sentences)];
}

/**
 * Empty if nothing was found.
 * @type {(answer: Answer) => string}
 */
export function countsOf({ total, others }) {
  if (!others) return total ? `${countOf(total, "result")}.` : "";
  if (!total) return `No paper has all the words; ${countOf(others, "paper")} with some of them.`;
  return `${countOf(total, "result")} with all the words, and ${others.toLocaleString("en")} more with some.`;
}
