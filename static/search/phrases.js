// Quotes and `-` ask for words as they are written, and one after the other.
import { bitsOfForms } from "./shard.js";
import { exactForm } from "./stems.js";
import { words } from "./words.js";

/** @import { Index } from "./index.js" */
/** @import { Term } from "./shard.js" */
/** @typedef {{term: Term, forms: number}} Writing A term, with a bit for each of its forms that will do. */
/** @typedef {{writings: Writing[], mayEndSentence: boolean}} Step One word of a phrase. */

export const ANY_FORM = -1;
const SHORTEST_PREFIX = 3;
const BETWEEN_CHUNKS = /\s+|(?<=[。！？])/;
const MAY_END_SENTENCE = /[.!?。！？]\W{0,3}$/;

/**
 * `quantiz*` is one; `A*` is a name.
 * @type {(word: string) => boolean}
 */
export const isPrefix = (word) => word.length > SHORTEST_PREFIX && word.endsWith("*");

/**
 * Returns the term of a word in that very form, or for `quantiz*` all terms with a form that starts so.
 * @type {(index: Index, word: string) => Promise<Writing[]>}
 */
export async function writingsOf(index, word) {
  if (!isPrefix(word)) {
    const term = await index.termOfWord(word);
    const exact = exactForm(index, word);
    return term ? [{ term, forms: bitsOfForms(term.forms, (form) => form === exact) }] : [];
  }
  const prefix = word.slice(0, -1);
  // A stem may be shorter than the prefix, and end in another letter.
  const start = prefix.slice(0, SHORTEST_PREFIX);
  const nearby = await Promise.all([
    index.termsStartingWith(start),
    ...["", "i"].map((ending) => index.term(start.slice(0, -1) + ending)),
  ]);
  return [...new Set(nearby.flat())]
    .filter((term) => term !== undefined)
    .map((term) => ({ term, forms: bitsOfForms(term.forms, (form) => form.startsWith(prefix) && !form.includes(":")) }))
    .filter(({ forms }) => forms);
}

/**
 * Returns the papers that have these very words one after the other. A full stop may stand only where the phrase has
 * one.
 * @type {(index: Index, phrase: string) => Promise<number[]>}
 */
export async function papersWithPhrase(index, phrase) {
  const steps = phrase.split(BETWEEN_CHUNKS).flatMap((chunk) =>
    words(chunk).map(async (word, at, all) => ({
      writings: await writingsOf(index, word),
      mayEndSentence: at === all.length - 1 && MAY_END_SENTENCE.test(chunk),
    })),
  );
  const [found] = await Promise.all([Promise.all(steps), steps.length > 1 && index.prepareForPlaces()]);
  return papersWithSteps(index, found);
}

/** @type {(step: Step) => Set<number>} */
const papersOf = ({ writings }) =>
  new Set(writings.flatMap(({ term, forms }) => [...term.papers.filter((_, at) => term.formBits[at] & forms)]));

/**
 * Places are fetched only if there are several words, and some paper has them all.
 * @type {(index: Index, steps: Step[]) => Promise<number[]>}
 */
export async function papersWithSteps(index, steps) {
  const [first = [], ...others] = steps.map(papersOf);
  const candidates = new Set([...first].filter((paper) => others.every((papers) => papers.has(paper))));
  if (!others.length || !candidates.size) return [...candidates];
  const places = await Promise.all(
    steps.map(({ writings }) => Promise.all(writings.map(({ term, forms }) => index.places(term, forms, candidates)))),
  );
  return [...candidates].filter((paper) => {
    const own = places.map((ofTerms) => ofTerms.flatMap((byPaper) => byPaper.get(paper) ?? []));
    let ends = own[0]; // The phrase so far ends here.
    for (let at = 1; at < steps.length; at++) {
      const before = new Set(ends);
      ends = own[at].filter(
        (place) => before.has(place - 1) || (steps[at - 1].mayEndSentence && before.has(place - 2)),
      );
    }
    return ends.length > 0;
  });
}
