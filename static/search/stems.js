// A word gets the same exact form and stem as in site_builder/analyse/terms/stems.py. One list of words tests both.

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

// These are the rules of Porter's stemming algorithm (1980), in the variant that lunr uses and so the index.
const STEP_2 = `ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e ousli:ous
  ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble logi:log`;
const STEP_3 = "icate:ic ative: alize:al iciti:ic ical:ic ful: ness:";
const STEP_4 = "al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize";
const [DOUBLE_SUFFIXES, SUFFIXES, LAST_SUFFIXES] = [STEP_2, STEP_3, STEP_4].map((step) =>
  step.split(/\s+/).map((rule) => rule.split(":")),
);

/** @type {(word: string) => string} */
function singular(word) {
  if (word.length < SHORTEST_PLURAL || !word.endsWith("s")) return word;
  if (SINGULAR_ENDINGS.some((ending) => word.endsWith(ending))) return word;
  if (word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  return word.slice(0, PLURALS_WITH_ES.some((ending) => word.endsWith(ending)) ? -2 : -1);
}

/**
 * Returns the word as quotes mean it: American and singular, unless that makes or unmakes a stop word.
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

/**
 * Returns a `v` for each vowel and a `c` for each consonant. After a consonant, `y` is a vowel.
 * @type {(word: string) => string}
 */
function shape(word) {
  let found = "";
  for (const letter of word) found += "aeiou".includes(letter) || (letter === "y" && found.endsWith("c")) ? "v" : "c";
  return found;
}

/** @type {(word: string) => number} */
const syllables = (word) => shape(word).split("vc").length - 1;
/** @type {(word: string) => boolean} */
const hasVowel = (word) => shape(word).includes("v");
/** @type {(word: string) => boolean} */
const isShort = (word) => syllables(word) === 1 && shape(word).endsWith("cvc") && !"wxy".includes(word.slice(-1));

/** @type {(word: string) => string} */
function withoutPlural(word) {
  if (word.endsWith("sses") || word.endsWith("ies")) return word.slice(0, -2);
  return word.endsWith("s") && !word.endsWith("ss") ? word.slice(0, -1) : word;
}

/** @type {(word: string) => string} */
function withoutTense(word) {
  if (word.endsWith("eed")) return syllables(word.slice(0, -3)) ? word.slice(0, -1) : word;
  const root = word.replace(/(?:ed|ing)$/, "");
  if (root === word || !hasVowel(root)) return word;
  if (/(?:at|bl|iz)$/.test(root)) return `${root}e`;
  if (root.at(-1) === root.at(-2) && shape(root).endsWith("c")) return /[lsz]$/.test(root) ? root : root.slice(0, -1);
  return isShort(root) ? `${root}e` : root;
}

/**
 * Applies the first rule whose suffix the word has, if enough syllables stay.
 * @type {(word: string, rules: string[][], fewestSyllables: number) => string}
 */
function replaceSuffix(word, rules, fewestSyllables) {
  const [suffix, replacement = ""] = rules.find((rule) => word.endsWith(rule[0])) ?? [];
  if (!suffix) return word;
  const root = word.slice(0, -suffix.length);
  if (suffix === "ion" && !/[st]$/.test(root)) return word;
  return syllables(root) >= fewestSyllables ? root + replacement : word;
}

/** @type {(word: string) => string} */
function porterStem(word) {
  if (word.length < 3) return word;
  let stem = withoutTense(withoutPlural(word));
  if (stem.endsWith("y") && hasVowel(stem.slice(0, -1))) stem = `${stem.slice(0, -1)}i`;
  stem = replaceSuffix(stem, DOUBLE_SUFFIXES, 1);
  stem = replaceSuffix(stem, SUFFIXES, 1);
  stem = replaceSuffix(stem, LAST_SUFFIXES, 2);
  const root = stem.slice(0, -1);
  if (stem.endsWith("e") && syllables(root) && !isShort(root)) stem = root;
  return stem.endsWith("ll") && syllables(stem) > 1 ? stem.slice(0, -1) : stem;
}
