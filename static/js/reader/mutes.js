// A reader can mute topics and words.
import { words } from "../../search/words.js";

/**
 * @typedef {object} MutablePaper
 * @property {string[]} topics Slugs.
 * @property {string[][]} texts The `words` of its title and of its abstract. No phrase runs from one into the next.
 */

// These are the English rules for plurals. Some of the forms that they give are no words, and so match nothing.
const ENDINGS = [
  ["", "s"],
  ["s", "ses"],
  ["x", "xes"],
  ["z", "zes"],
  ["ch", "ches"],
  ["sh", "shes"],
  ["o", "oes"],
  ["y", "ies"],
  ["f", "ves"],
  ["fe", "ves"],
  ["is", "es"], // analysis
  ["ix", "ices"], // matrix
  ["ex", "ices"], // index
  ["us", "i"], // stimulus
  ["um", "a"], // bacterium
  ["on", "a"], // criterion
  ["a", "ae"], // formula
];
const IRREGULAR = [
  ["child", "children"],
  ["corpus", "corpora"],
  ["foot", "feet"],
  ["genus", "genera"],
  ["man", "men"],
  ["mouse", "mice"],
  ["person", "people"],
  ["quiz", "quizzes"],
  ["tooth", "teeth"],
  ["woman", "women"],
];
const ONLY_LOOK_PLURAL = new Set(["bus", "does", "gas", "has", "his", "its", "lens", "news", "was"]);
const SHORTEST_STEM = 2;

/**
 * Returns a test for these mutes. A phrase matches whole words, each in the singular or the plural.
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

/**
 * Returns the word itself, and what it would be in the other number. It is in lower case.
 * @type {(word: string) => Set<string>}
 */
function singularAndPlural(word) {
  const forms = new Set([word, ...(IRREGULAR.find((pair) => pair.includes(word)) ?? [])]);
  for (const [singular, plural] of ENDINGS) {
    const asPlural = withEnding(word, singular, plural);
    if (!ONLY_LOOK_PLURAL.has(asPlural)) forms.add(asPlural);
    if (!ONLY_LOOK_PLURAL.has(word)) forms.add(withEnding(word, plural, singular));
  }
  return forms;
}

/**
 * A word that lacks the old ending stays as it is.
 * @type {(word: string, old: string, ending: string) => string}
 */
function withEnding(word, old, ending) {
  const stem = word.slice(0, word.length - old.length);
  return word.endsWith(old) && stem.length >= SHORTEST_STEM ? stem + ending : word;
}
