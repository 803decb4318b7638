// From a word as it was typed to terms of the index: spellings, endings, completions, compounds and typos.

/** @import { Index, LexiconWord, Term } from "./index.js" */

// English endings, as in `quantiz-ations`, `prun-ing` and `spars-ity`.
const ENDING = /(?:ations?|ings?|ions?|ers?|ity|ies|ied|ally|al|ly|ed|es|e|s|y)$/;
const TRAILING_SYMBOLS = /(?<=\w\w)[+#*]+$/; // As in `unet++`, but not in `c++`.
const BRITISH_IS = /is(?=e|ing|ation)/; // As in `tokenise`.
const DOUBLED_LAST_LETTER = /(.)\1$/; // As `planning` leaves in `plann`.
const SHORTEST_ROOT = 3;

const LAST_CHARACTER = "\uffff";
const MOST_SHARDS = 3;
const MOST_FROM_LEXICON = 4;
const MOST_COMPLETIONS = 30;
const MOST_SPLITS = 4;

// Lengths of a word, in letters.
const ONE_TYPO_FROM = 4;
const TWO_TYPOS_FROM = 8;
const UNFINISHED_TYPO_FROM = 6;
// A correction costs its edits, less a little for a common word.
const COMMONNESS_PER_EDIT = 40;
const GOOD_ENOUGH_COST = 0.98; // One edit away from a word that two papers have.

/**
 * The term of a word in either spelling, British or American.
 * @type {(index: Index, word: string) => Promise<Term | undefined>}
 */
export async function exactTerm(index, word) {
  const term = await index.termOfWord(word);
  if (term) return term;
  let respelt = word;
  for (const { british, american } of index.spellings) respelt = respelt.replace(british, american);
  return respelt === word ? undefined : index.termOfWord(respelt);
}

/**
 * The term of a word with any ending. The index has stems only for the forms that occur, so this tries others.
 * @type {(index: Index, word: string) => Promise<Term | undefined>}
 */
export async function termInAnyForm(index, word) {
  for (const form of new Set([word, ...otherForms(word)])) {
    const term = await exactTerm(index, form);
    if (term) return term;
  }
  return undefined;
}

/** @type {(word: string) => string[]} */
function otherForms(word) {
  const bare = word.replace(TRAILING_SYMBOLS, "");
  const root = bare.replace(BRITISH_IS, "iz").replace(ENDING, "");
  if (root === word || root.length < SHORTEST_ROOT) return [];
  const singular = bare.replace(/s$/, "");
  return [bare, singular, root, `${root}e`, `${root}i`, root.replace(DOUBLED_LAST_LETTER, "$1")];
}

/** @type {(text: string) => boolean} */
const isLabel = (text) => text.includes(":");

/**
 * The commonest terms of the words, or of the labels, that start with a prefix.
 * @type {(index: Index, prefix: string) => Promise<Term[]>}
 */
export async function completions(index, prefix) {
  const nearby = await wordsNear(index, prefix);
  const longer = nearby.filter((word) => word.startsWith(prefix) && isLabel(word) === isLabel(prefix));
  const terms = new Set(await Promise.all(longer.map((word) => index.termOfWord(word))));
  return [...terms]
    .filter((term) => term !== undefined)
    .filter((term) => !index.stopWords.has(term.text))
    .sort((a, b) => b.paperCount - a.paperCount)
    .slice(0, MOST_COMPLETIONS);
}

/**
 * Words that may start with a prefix. If it spans too many shards to fetch, only its commonest few.
 * @type {(index: Index, prefix: string) => Promise<string[]>}
 */
async function wordsNear(index, prefix) {
  const first = index.shardNumber(prefix);
  const spanned = index.shardNumber(prefix + LAST_CHARACTER) - first + 1;
  if (spanned <= MOST_SHARDS || isLabel(prefix)) {
    const loading = Array.from({ length: Math.min(spanned, MOST_SHARDS) }, (_, at) => index.shard(first + at));
    const shards = await Promise.all(loading);
    return shards.flatMap(({ header }) => [...header.terms, ...Object.keys(header.stems)]);
  }
  if (prefix.length < 2) return []; // The lexicon goes by two letters.
  const listed = await index.lexicon(prefix, "start");
  return listed
    .filter(({ word }) => word.startsWith(prefix))
    .sort((a, b) => b.commonness - a.commonness)
    .slice(0, MOST_FROM_LEXICON)
    .map(({ word }) => word);
}

/**
 * The papers that have these terms one after the other.
 * @type {(index: Index, terms: (Term | undefined)[]) => Promise<number[]>}
 */
export async function papersWithPhrase(index, terms) {
  if (!terms.every((term) => term !== undefined)) return [];
  const rarest = terms.reduce((a, b) => (b.paperCount < a.paperCount ? b : a));
  const candidates = await index.places(rarest);
  const places = await Promise.all(terms.map((term) => index.places(term, candidates)));
  return [...candidates.keys()].filter((paper) => {
    // Where the phrase so far ends.
    let ends = places[0].get(paper) ?? [];
    for (let at = 1; at < terms.length; at++) {
      const before = new Set(ends);
      const mayShare = terms[at] !== terms[at - 1]; // The parts of `FlashAttention` share one place.
      const own = places[at].get(paper) ?? [];
      ends = own.filter((place) => before.has(place - 1) || (mayShare && before.has(place)));
    }
    return ends.length > 0;
  });
}

/**
 * Splits a word such as `memorywall` into two that some papers have side by side.
 * @type {(index: Index, word: string) => Promise<{terms: Term[], papers: number[]} | undefined>}
 */
export async function asTwoWords(index, word) {
  const listed = await index.lexicon(word, "start");
  const heads = listed
    .map((other) => other.word)
    .filter((head) => word.startsWith(head) && head !== word)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_SPLITS);
  for (const head of heads) {
    const tail = word.slice(head.length);
    const isLoneLetter = tail.length === 1 && !/\d/.test(tail);
    if (isLoneLetter) continue;
    const terms = await Promise.all([exactTerm(index, head), exactTerm(index, tail)]);
    const papers = await papersWithPhrase(index, terms);
    if (papers.length) return { terms: /** @type {Term[]} */ (terms), papers };
  }
  return undefined;
}

/**
 * How many edits turn one word into another, with two swapped letters as one. It stops counting at `most + 1`.
 * @type {(from: string, to: string, most: number) => number}
 */
function editDistance(from, to, most) {
  if (Math.abs(from.length - to.length) > most) return most + 1;
  // row[j] is the distance from the first i letters of `from` to the first j letters of `to`.
  let twoRowsUp = [0];
  let rowAbove = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      const replacing = from[i - 1] === to[j - 1] ? 0 : 1;
      row[j] = Math.min(rowAbove[j] + 1, row[j - 1] + 1, rowAbove[j - 1] + replacing);
      const isSwap = i > 1 && j > 1 && from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      if (isSwap) row[j] = Math.min(row[j], twoRowsUp[j - 2] + 1);
    }
    if (Math.min(...row) > most) return most + 1;
    twoRowsUp = rowAbove;
    rowAbove = row;
  }
  return rowAbove[to.length];
}

/**
 * The word that a misspelt one most likely stands for. An unfinished one may stand for the start of a word.
 * @type {(index: Index, typed: string, isUnfinished: boolean) => Promise<string | undefined>}
 */
export async function correction(index, typed, isUnfinished) {
  const isAllLetters = /^\p{L}+$/u.test(typed);
  if (typed.length < ONE_TYPO_FROM || !isAllLetters) return undefined;
  const mostEdits = typed.length < TWO_TYPOS_FROM ? 1 : 2;
  /** @type {string | undefined} */
  let best;
  let bestCost = mostEdits + 0.5; // Between the most edits allowed and one more.

  /** @type {(listed: LexiconWord[], lettersCompared?: number) => void} */
  function consider(listed, lettersCompared = Infinity) {
    for (const { word, commonness } of listed) {
      const edits = editDistance(typed, word.slice(0, lettersCompared), mostEdits);
      const cost = edits - commonness / COMMONNESS_PER_EDIT;
      if (cost < bestCost) {
        best = word;
        bestCost = cost;
      }
    }
  }

  // A typo leaves the first two letters or the last two as they were, unless it swaps the middle ones of four.
  const sameStart = await index.lexicon(typed, "start");
  consider(sameStart);
  if (bestCost > GOOD_ENOUGH_COST) consider(await index.lexicon(typed, "end"));
  if (!best && typed.length === 4) consider(await index.lexicon(typed[0] + typed[2], "start"));
  if (!best && isUnfinished && typed.length >= UNFINISHED_TYPO_FROM) consider(sameStart, typed.length);
  return best;
}
