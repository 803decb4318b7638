// Whether a paper is one that the reader has muted.
import { words } from "../search/words.js";
import { singularAndPlural } from "./plurals.js";

/**
 * @typedef {object} MutablePaper
 * @property {string[]} topics Slugs.
 * @property {string[][]} texts The `words` of its title and of its abstract. No phrase runs from one into the next.
 */

/**
 * A test for these mutes. A phrase matches whole words, each in the singular or the plural.
 * @type {(mutes: {mutedWords: string[], mutedTopics: string[]}) => (paper: MutablePaper) => boolean}
 */
export function mutedBy({ mutedWords, mutedTopics }) {
  const phrases = mutedWords.map((phrase) => words(phrase).map(singularAndPlural)).filter((phrase) => phrase.length);
  return ({ topics, texts }) =>
    topics.some((slug) => mutedTopics.includes(slug)) ||
    texts.some((text) => phrases.some((phrase) => hasPhrase(text, phrase)));
}

/** @type {(text: string[], phrase: Set<string>[]) => boolean} */
function hasPhrase(text, phrase) {
  return text.some((_, start) => phrase.every((forms, at) => forms.has(text[start + at])));
}
