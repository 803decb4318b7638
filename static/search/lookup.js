// Terms for a word that may not be whole: its completions, and the two words that it is made of.
import { ANY_FORM, papersWithSteps } from "./phrases.js";

/** @import { Index } from "./index.js" */
/** @import { Shard, Term } from "./shard.js" */

const MOST_SHARDS = 3;
const MOST_FROM_LEXICON = 4;
const MOST_COMPLETIONS = 30;
const MOST_SPLITS = 4;

/**
 * The commonest terms of the words that start with a prefix. If it spans too many shards to fetch, only a few.
 * @type {(index: Index, prefix: string) => Promise<Term[]>}
 */
export async function completions(index, prefix) {
  const numbers = index.shardsStartingWith(prefix);
  if (numbers.length > MOST_SHARDS) return commonestCompletions(index, prefix);
  const shards = await Promise.all(numbers.map((number) => index.shard(number)));
  return shards
    .flatMap((shard) => completionsIn(shard, prefix))
    .filter((term) => !index.stopWords.has(term.text))
    .sort((a, b) => b.papers.length - a.papers.length)
    .slice(0, MOST_COMPLETIONS);
}

/** @type {(shard: Shard, prefix: string) => Term[]} */
function completionsIn(shard, prefix) {
  const { terms, forms } = shard.header;
  return terms.flatMap((text, number) => {
    const fits = ` ${forms[number] || text}`.includes(` ${prefix}`) && !text.includes(":");
    return fits ? [shard.termAt(number)] : [];
  });
}

/**
 * From the lexicon, which also knows British spellings, and words whose stem lies in an earlier shard.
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
