// Papers are scored by BM25, with the rules of docs/search.md on top.
import { crc32 } from "./crc32.js";
import { MATCH_WEIGHT, WORD_WEIGHT } from "./meaning.js";

/** @import { Index } from "./index.js" */
/** @import { Match, Meaning, Word } from "./meaning.js" */
/** @import { Postings, Term } from "./shard.js" */

// Bonuses are shares of the most that a word can score.
const SHORT = { title: 0.35, sideBySide: 0.7 };
const QUESTION = { title: 0, sideBySide: 0.45 }; // A bonus for the title made answers to questions no better.
/** A paper of a higher tier comes first, whatever the scores. */
export const TIER = { wholeTitle: 2, exactWords: 1, other: 0 };
const FARTHEST_FOLLOWER = 3;
const ALIKE_BELOW_PAPERS = 64;

/**
 * Returns every paper's tier and score. That is the sum, over the words, of the word's best match in that paper.
 * @type {(index: Index, meaning: Meaning) => {scores: Float64Array, tiers: Uint8Array}}
 */
export function scorePapers(index, { wanted, isShort }) {
  const { papers: total, levels } = index.meta;
  const bonus = isShort ? SHORT : QUESTION;
  const needed = isShort ? wanted.filter((word) => word.weight === WORD_WEIGHT.full) : [];
  // Each of these has one item a paper.
  const scores = new Float64Array(total);
  const tiers = new Uint8Array(total);
  const exactWords = new Uint16Array(total);
  const bestForWord = new Float64Array(total);
  const lastExactWord = new Int16Array(total).fill(-1);

  for (const [wordNumber, word] of wanted.entries()) {
    bestForWord.fill(0);
    const isNeeded = needed.includes(word);
    for (const match of word.matches) {
      const { term, forms } = match;
      const weight = word.weight * MATCH_WEIGHT[match.kind] * rarity(word, match, total);
      const onlyIn = match.onlyIn ? new Set(match.onlyIn) : null;
      for (let at = 0; at < term.papers.length; at++) {
        const paper = term.papers[at];
        if (onlyIn && !onlyIn.has(paper)) continue;
        // As part of a name in the title, "FlashAttention", a word counts as exact too.
        const isExact = term.formBits[at] ? (term.formBits[at] & forms) !== 0 : forms !== 0 && term.isInTitle(at);
        const score = weight * (term.level(at) / levels + (term.isInTitle(at) ? bonus.title : 0));
        if (score > bestForWord[paper]) {
          scores[paper] += score - bestForWord[paper];
          bestForWord[paper] = score;
        }
        if (isNeeded && isExact && lastExactWord[paper] !== wordNumber) {
          lastExactWord[paper] = wordNumber;
          exactWords[paper]++;
          if (exactWords[paper] === needed.length) tiers[paper] = TIER.exactWords;
        }
      }
    }
    if (wordNumber > 0) addSideBySide(index, wanted[wordNumber - 1], word, bonus.sideBySide, scores);
  }
  return { scores, tiers };
}

/**
 * Adds to the papers in which one word seems to follow the other as it does in the query, or both are one word.
 * @type {(index: Index, first: Word, second: Word, bonus: number, scores: Float64Array) => void}
 */
function addSideBySide(index, first, second, bonus, scores) {
  const distance = second.place - first.place;
  const [left, right] = [first.matches[0], second.matches[0]];
  if (!left || !right || distance > FARTHEST_FOLLOWER) return;
  const total = index.meta.papers;
  const worths = [first.weight * rarity(first, left, total), second.weight * rarity(second, right, total)];
  const gain = bonus * Math.sqrt(worths[0] * worths[1]);
  const followed = papersWithHint(index, left.term, right.term, distance);
  const joined = first.matches
    .filter((match) => second.matches.includes(match))
    .flatMap(({ term }) => [...term.papers]);
  for (const paper of new Set([...followed, ...joined])) scores[paper] += gain;
}

/**
 * In each segment the rarer term has the hints at the other, as site_builder/site/search/hints.py writes them.
 * @type {(index: Index, left: Term, right: Term, distance: number) => number[]}
 */
function papersWithHint({ meta }, left, right, distance) {
  const found = [];
  for (const [segment, ofLeft] of left.bySegment.entries()) {
    const ofRight = right.bySegment[segment];
    if (!ofLeft || !ofRight) continue;
    const leftKeeps = commonness(ofLeft) <= commonness(ofRight);
    const [keeper, other] = leftKeeps ? [ofLeft, right] : [ofRight, left];
    if (keeper.papers.length > meta.mostHinted) return []; // Otherwise the other segment's papers would be favoured.
    const hint = 1 << ((crc32(other.text) + (leftKeeps ? distance : meta.hints - distance)) % meta.hints);
    const hasOther = new Uint8Array(meta.papers);
    for (const paper of other.papers) hasOther[paper] = 1;
    found.push(...keeper.papers.filter((paper, at) => hasOther[paper] && keeper.hintBits[at] & hint));
  }
  return found;
}

/** @type {(postings: Postings) => number} */
const commonness = ({ papers }) => Math.max(-1, Math.floor(Math.log2(papers.length / ALIKE_BELOW_PAPERS)));

/**
 * Returns BM25's inverse document frequency, among `total` papers.
 * @type {(word: Word, match: Match, total: number) => number}
 */
function rarity(word, match, total) {
  // A rare completion must not outweigh the common word that was typed, which is the first match.
  const papers = Math.max(...[match, word.matches[0]].map(({ onlyIn, term }) => (onlyIn ?? term.papers).length));
  return Math.log(1 + (total - papers + 0.5) / (papers + 0.5));
}
