// A word's singular and plural, by the English rules. Some of the forms are no words, and so match nothing.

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
 * The word itself, and what it would be in the other number. It is in lower case.
 * @type {(word: string) => Set<string>}
 */
export function singularAndPlural(word) {
  const forms = new Set([word, ...(IRREGULAR.find((pair) => pair.includes(word)) ?? [])]);
  for (const [singular, plural] of ENDINGS) {
    const asPlural = withEnding(word, singular, plural);
    if (!ONLY_LOOK_PLURAL.has(asPlural)) forms.add(asPlural);
    if (!ONLY_LOOK_PLURAL.has(word)) forms.add(withEnding(word, plural, singular));
  }
  return forms;
}

/**
 * The word as it is, if it lacks the old ending.
 * @type {(word: string, old: string, ending: string) => string}
 */
function withEnding(word, old, ending) {
  const stem = word.slice(0, word.length - old.length);
  return word.endsWith(old) && stem.length >= SHORTEST_STEM ? stem + ending : word;
}
