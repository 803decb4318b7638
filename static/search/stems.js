// A word's exact form and its stem, as site_builder/analyse/stems.py gives them. One list of words tests both.
import { porterStem } from "./porter.js";

/**
 * @typedef {object} Language An Index is one.
 * @property {Set<string>} stopWords
 * @property {{british: RegExp, american: string}[]} spellings
 * @property {Map<string, string>} singulars Of the words that the rules would get wrong.
 */

const SHORTEST_PLURAL = 4;
const SINGULAR_ENDINGS = ["ss", "is", "ous"];
const PLURALS_WITH_ES = ["sses", "xes", "shes", "tches", "oaches", "rches"];
// "Economics" and "dynamics" are no plurals, unlike these.
const PLURAL_IN_ICS = new RegExp(
  "(?:^(?:top|metr|rubr|fabr|crit|clin|log|tact|mosa|rel|lyr|com|class|epidem|pandem|academ|ceram|harmon)" +
    "|heurist|characterist|biot|plast|therapeut|diagnost|psychot|anesthet|analges)ics$",
);
const BRITISH_SIGN = /is[eia]|ys|our|[tb]r[ei]|ll[ei]|logue|nce|mme|[ao]e|grey|tef|lph|gei/;

/** @type {(word: string) => string} */
function singular(word) {
  if (word.length < SHORTEST_PLURAL || !word.endsWith("s")) return word;
  if (SINGULAR_ENDINGS.some((ending) => word.endsWith(ending))) return word;
  if (word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  return word.slice(0, PLURALS_WITH_ES.some((ending) => word.endsWith(ending)) ? -2 : -1);
}

/**
 * The word as quotes mean it: American and singular, unless that makes or unmakes a stop word.
 * @type {(language: Language, word: string) => string}
 */
export function exactForm({ stopWords, spellings, singulars }, word) {
  let form = word;
  if (BRITISH_SIGN.test(word)) for (const { british, american } of spellings) form = form.replace(british, american);
  if (!form.endsWith("ics") || PLURAL_IN_ICS.test(form)) form = singulars.get(word) ?? singular(form);
  return stopWords.has(word) || stopWords.has(form) ? word : form;
}

/** @type {(language: Language, word: string) => string} */
export function stem(language, word) {
  const form = exactForm(language, word);
  if (language.stopWords.has(form) || !/^[a-z]+$/.test(form)) return form;
  const stemmed = porterStem(form);
  return language.stopWords.has(stemmed) ? form : stemmed;
}
