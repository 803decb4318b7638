// Porter's stemming algorithm (1980), in the variant that lunr uses and so the index.

const STEP_2 = `ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e ousli:ous
  ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble logi:log`;
const STEP_3 = "icate:ic ative: alize:al iciti:ic ical:ic ful: ness:";
const STEP_4 = "al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize";
const [DOUBLE_SUFFIXES, SUFFIXES, LAST_SUFFIXES] = [STEP_2, STEP_3, STEP_4].map((step) =>
  step.split(/\s+/).map((rule) => rule.split(":")),
);

/**
 * A `v` for each vowel and a `c` for each consonant. After a consonant, `y` is a vowel.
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
export function porterStem(word) {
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
