// A word that the index lacks may be unfinished, two words run together, or misspelt.
import { ANY_FORM, papersWithSteps } from "./phrases.js";
import { stem } from "./stems.js";

/** @import { Index, LexiconWord } from "./index.js" */
/** @import { Term } from "./shard.js" */

const MOST_SHARDS = 3;
const MOST_FROM_LEXICON = 4;
const MOST_COMPLETIONS = 30;
const MOST_SPLITS = 4;

// These are lengths of a word, in letters.
const ONE_TYPO_FROM = 4;
const TWO_TYPOS_FROM = 8;
const UNFINISHED_TYPO_FROM = 6;

// A word that so few papers have may be their own typo, if it is long and a much commoner word is one edit away.
const SHARED_TYPO = { mostPapers: 2, fewestLetters: 6, commonerBy: 2 };
const DOUBLED_LETTER = /(.)\1/g;

/**
 * Returns the commonest terms of the words that start with a prefix. If it spans too many shards to fetch, only a few.
 * @type {(index: Index, prefix: string) => Promise<Term[]>}
 */
export async function completions(index, prefix) {
  if (index.shardsStartingWith(prefix).some((names) => names.length > MOST_SHARDS)) {
    return commonestCompletions(index, prefix);
  }
  const terms = await index.termsAround(
    prefix,
    (text, forms) => !text.includes(":") && forms.some((form) => form.startsWith(prefix)),
  );
  return terms
    .filter((term) => !index.stopWords.has(term.text))
    .sort((a, b) => b.papers.length - a.papers.length)
    .slice(0, MOST_COMPLETIONS);
}

/**
 * Returns completions from the lexicon, which also knows British spellings, and words whose stem lies in an earlier
 * shard.
 * @type {(index: Index, prefix: string) => Promise<Term[]>}
 */
export async function commonestCompletions(index, prefix) {
  if (prefix.length < 2) return []; // The lexicon goes by two letters.
  const longer = (await index.lexicon(prefix, "start"))
    .filter(({ word }) => word.startsWith(prefix) && !index.stopWords.has(word))
    .sort((a, b) => b.commonness - a.commonness)
    .slice(0, MOST_FROM_LEXICON);
  const terms = await Promise.all(longer.map(({ word }) => index.termOfWord(word)));
  return [...new Set(terms)].filter((term) => term !== undefined);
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
    if (isLoneLetter || index.stopWords.has(head) || index.stopWords.has(tail)) continue;
    const [first, second] = await Promise.all([index.termOfWord(head), index.termOfWord(tail)]);
    if (!first || !second) continue;
    const terms = [first, second];
    const steps = terms.map((term) => ({ writings: [{ term, forms: ANY_FORM }], mayEndSentence: false }));
    const papers = await papersWithSteps(index, steps);
    if (papers.length) return { terms, papers };
  }
  return undefined;
}

/**
 * Returns how many edits turn one word into another, with two swapped letters as one. It stops counting at `most + 1`.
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
 * Returns the words that a misspelt one may stand for, the likeliest first. Only those with the fewest edits count.
 * An unfinished one may stand for the start of a word.
 * @type {(index: Index, typed: string, options: {isUnfinished: boolean, most: number}) => Promise<string[]>}
 */
export async function corrections(index, typed, { isUnfinished, most }) {
  const isAllLetters = /^\p{L}+$/u.test(typed);
  if (typed.length < ONE_TYPO_FROM || !isAllLetters) return [];
  const mostEdits = typed.length < TWO_TYPOS_FROM ? 1 : 2;
  /** @type {(LexiconWord & {edits: number})[]} */
  const near = [];

  /** @type {(listed: LexiconWord[], lettersCompared?: number) => void} */
  function consider(listed, lettersCompared = Infinity) {
    for (const { word, commonness } of listed) {
      const edits = editDistance(typed, word.slice(0, lettersCompared), mostEdits);
      if (edits <= mostEdits) near.push({ word, commonness, edits });
    }
  }

  // A typo leaves the first two letters or the last two as they were, unless it swaps the middle ones of four.
  const [sameStart, sameEnd] = await Promise.all([
    index.lexicon(typed, "start"),
    most > 1 ? index.lexicon(typed, "end") : null,
  ]);
  consider(sameStart);
  const isGoodEnough = near.some(({ edits, commonness }) => edits === 1 && commonness > 0);
  consider(sameEnd ?? (isGoodEnough ? [] : await index.lexicon(typed, "end")));
  if (!near.length && typed.length === 4) consider(await index.lexicon(typed[0] + typed[2], "start"));
  if (!near.length && isUnfinished && typed.length >= UNFINISHED_TYPO_FROM) consider(sameStart, typed.length);
  near.sort((a, b) => a.edits - b.edits || b.commonness - a.commonness);
  const closest = near.filter(({ edits }) => edits === near[0].edits).map(({ word }) => word);
  const stems = closest.map((word) => stem(index, word));
  return closest.filter((_, at) => stems.indexOf(stems[at]) === at).slice(0, most);
}

/**
 * Returns the word that a rare one may stand for. That is sure if two letters are swapped, or one is doubled or single;
 * any other edit often gives a real word, as "contract" is beside "contrast".
 * @type {(index: Index, typed: string, papers: number) => Promise<{word: string, isSure: boolean} | undefined>}
 */
export async function commonerWord(index, typed, papers) {
  if (papers > SHARED_TYPO.mostPapers || typed.length < SHARED_TYPO.fewestLetters) return undefined;
  const [best] = (await index.lexicon(typed, "start"))
    .filter(({ commonness }) => 2 ** commonness >= papers * SHARED_TYPO.commonerBy)
    .filter(({ word }) => editDistance(typed, word, 1) === 1)
    .sort((a, b) => b.commonness - a.commonness);
  if (!best) return undefined;
  const isSwap = [...typed].sort().join("") === [...best.word].sort().join("");
  const isDoubling = typed.replace(DOUBLED_LETTER, "$1") === best.word.replace(DOUBLED_LETTER, "$1");
  return { word: best.word, isSure: isSwap || isDoubling };
}
