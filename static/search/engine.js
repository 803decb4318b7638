// Ranking: BM25, with the rules of docs/search.md on top. Papers go by their numbers in the index.
import { LONGEST_SHORT_QUERY, meaningOf, papersMatching, WORD_WEIGHT } from "./meaning.js";
import { parse, titleTerm } from "./query.js";

/** @import { Index, Paper } from "./index.js" */
/** @import { Match, Meaning, Word } from "./meaning.js" */
/** @import { Part } from "./query.js" */
/**
 * @typedef {object} Request
 * @property {string} query
 * @property {number} limit
 * @property {number} [offset]
 * @property {string} [topic] A slug. This, `year` and `code` are the search page's filters.
 * @property {string} [year]
 * @property {boolean} [code]
 * @property {string} [sort] "date" for the newest first.
 */
/**
 * @typedef {object} Answer
 * @property {number} total
 * @property {Paper[]} papers Those from `offset` on, best first.
 * @property {{typed: string, meant: string}[]} corrections
 * @property {string[]} highlights The words to highlight in titles and snippets.
 */
/** @typedef {{value: string, name: string, papers: number}} Choice A topic or a year, and how many papers it leaves. */
/** @typedef {{topics: Choice[], years: Choice[], code: number}} Counts */
/** @typedef {(paper: number) => boolean} PaperTest */

const TITLE_BONUS = 0.35;
// Each of these two outweighs all that is smaller.
const ALL_WORDS_BONUS = 1e4;
const WHOLE_TITLE_BONUS = 1e6;
const RELATED_SHARE = 0.6;
const RERANKED_PAPERS = 25;
const PROSE_FROM_WORDS = LONGEST_SHORT_QUERY + 2;
const TITLE_WITH_MINUS_FROM_PARTS = 5;
// Two years, two topics or two identifiers ask for either.
const EITHER_KINDS = ["year", "topic", "id"];

/**
 * The best papers for a request.
 * @type {(index: Index, request: Request) => Promise<Answer>}
 */
export async function rank(index, request) {
  const { query, limit, offset = 0 } = request;
  const isFiltered = Boolean(request.topic || request.year || request.code);
  const [{ papers, scores, meaning }, passes, dates] = await Promise.all([
    findPapers(index, query, { emptyFindsAll: isFiltered }),
    isFiltered ? filterTests(index, request) : null,
    request.sort === "date" ? index.dates() : null,
  ]);
  let found = papers;
  if (passes) found = papers.filter((paper) => passes.topic(paper) && passes.year(paper) && passes.code(paper));

  let best = highest(found, dates ?? scores, Math.max(offset + limit, RERANKED_PAPERS));
  if (dates) {
    best.sort((a, b) => dates[b] - dates[a] || scores[b] - scores[a]);
  } else {
    best.sort((a, b) => scores[b] - scores[a]);
    if (!meaning.isShort) best = await rerankByRelated(index, best, scores);
  }
  return {
    total: found.length,
    papers: await Promise.all(best.slice(offset, offset + limit).map((paper) => index.paper(paper))),
    corrections: meaning.wanted.flatMap(({ text, meant }) => (meant ? [{ typed: text, meant }] : [])),
    highlights: highlightsOf(meaning.wanted),
  };
}

/**
 * How many papers each choice of each filter would leave, with the other two filters applied.
 * @type {(index: Index, request: Request) => Promise<Counts>}
 */
export async function count(index, request) {
  const [{ papers }, facets, passes] = await Promise.all([
    findPapers(index, request.query, { emptyFindsAll: true }),
    index.facets(),
    filterTests(index, request),
  ]);
  const topics = index.topics.map(({ slug, name }) => ({ value: slug, name, papers: 0 }));
  /** @type {Map<string, number>} */
  const byYear = new Map();
  let code = 0;
  for (const paper of papers) {
    if (passes.year(paper) && passes.code(paper)) {
      for (const topic of facets.topics[paper]) topics[topic].papers++;
    }
    if (passes.topic(paper) && passes.code(paper) && facets.years[paper]) {
      const year = String(facets.years[paper]);
      byYear.set(year, (byYear.get(year) ?? 0) + 1);
    }
    if (passes.topic(paper) && passes.year(paper) && facets.code[paper]) code++;
  }
  const newestFirst = [...byYear.keys()].sort().reverse();
  const years = newestFirst.map((year) => ({ value: year, name: year, papers: byYear.get(year) ?? 0 }));
  return { topics, years, code };
}

/**
 * The papers that match a query, highest number first, and every paper's score.
 * @param {Index} index
 * @param {string} query
 * @param {{emptyFindsAll: boolean}} options
 * @returns {Promise<{papers: number[], scores: Float64Array, meaning: Meaning}>}
 */
async function findPapers(index, query, { emptyFindsAll }) {
  const parts = index.meta.papers ? parse(query) : [];
  const [meaning, titled, tests] = await Promise.all([
    meaningOf(index, parts),
    papersWithTitle(index, query, parts),
    conditionTests(index, parts),
  ]);
  const scores = scorePapers(index, meaning);
  for (const paper of titled) scores[paper] += WHOLE_TITLE_BONUS;
  if (!parts.length && !emptyFindsAll) return { papers: [], scores, meaning };

  const hasIdentifier = parts.some((part) => part.kind === "id" && !part.isNegated);
  const needsWord = meaning.wanted.length > 0 && !hasIdentifier;
  let papers = [];
  for (let paper = index.meta.papers - 1; paper >= 0; paper--) {
    if (scores[paper] || !needsWord) papers.push(paper);
  }
  if (tests.length) papers = papers.filter((paper) => titled.has(paper) || tests.every((test) => test(paper)));
  return { papers, scores, meaning };
}

/**
 * The papers whose whole title is the query.
 * @type {(index: Index, query: string, parts: Part[]) => Promise<Set<number>>}
 */
async function papersWithTitle(index, query, parts) {
  // A pasted title may hold what looks like an operator, but `parsing -fast` does not ask for "Parsing Fast".
  const fewestParts = parts.some((part) => part.isNegated) ? TITLE_WITH_MINUS_FROM_PARTS : 1;
  if (parts.length < fewestParts) return new Set();
  const term = await index.term(titleTerm(query, index.stopWords));
  return new Set(term?.papers());
}

/**
 * A test for each part of a query that a paper must meet: filters, identifiers, phrases and all that is negated.
 * @type {(index: Index, parts: Part[]) => Promise<PaperTest[]>}
 */
async function conditionTests(index, parts) {
  // In a long question, quotation marks are punctuation.
  const plainWords = parts.filter((part) => part.kind === "words" && !index.stopWords.has(part.words[0]));
  const rankingOnly = plainWords.length >= PROSE_FROM_WORDS ? ["words", "phrase"] : ["words"];
  const conditions = await Promise.all(
    parts
      .filter((part) => part.isNegated || !rankingOnly.includes(part.kind))
      .map(async (part) => ({ part, papers: new Set(await papersMatching(index, part)) })),
  );
  return conditions.map(({ part, papers }) => {
    if (part.isNegated) return (paper) => !papers.has(paper);
    if (!EITHER_KINDS.includes(part.kind)) return (paper) => papers.has(paper);
    const alternatives = conditions.filter((other) => other.part.kind === part.kind && !other.part.isNegated);
    return (paper) => alternatives.some((other) => other.papers.has(paper));
  });
}

/**
 * A test for each of the search page's filters. One that is not set lets every paper pass.
 * @type {(index: Index, request: Request) => Promise<{topic: PaperTest, year: PaperTest, code: PaperTest}>}
 */
async function filterTests(index, { topic, year, code }) {
  const facets = await index.facets();
  const topicNumber = index.topics.findIndex(({ slug }) => slug === topic);
  return {
    topic: (paper) => !topic || facets.topics[paper].includes(topicNumber),
    year: (paper) => !year || facets.years[paper] === Number(year),
    code: (paper) => !code || facets.code[paper] === 1,
  };
}

/**
 * Every paper's score: the sum, over the words, of the word's best match in that paper.
 * @type {(index: Index, meaning: Meaning) => Float64Array}
 */
function scorePapers(index, { wanted, isShort }) {
  const { papers: total, levels } = index.meta;
  const titleBonus = isShort ? TITLE_BONUS : 0;
  const needed = isShort ? wanted.filter((word) => word.weight === WORD_WEIGHT.full) : [];
  // Each of these has one item a paper.
  const scores = new Float64Array(total);
  const neededFound = new Uint16Array(total);
  const bestForWord = new Float64Array(total);
  const lastWordFound = new Int16Array(total).fill(-1);

  for (const [wordNumber, word] of wanted.entries()) {
    bestForWord.fill(0);
    for (const match of word.matches) {
      const { term } = match;
      const weight = word.weight * match.weight * rarity(word, match, total);
      const onlyIn = match.onlyIn ? new Set(match.onlyIn) : null;
      const findsNeededWord = needed.includes(word) && !match.isPartial;
      const papers = term.papers();
      for (let at = 0; at < papers.length; at++) {
        const paper = papers[at];
        if (onlyIn && !onlyIn.has(paper)) continue;
        const score = weight * (term.level(at) / levels + (term.isInTitle(at) ? titleBonus : 0));
        if (score > bestForWord[paper]) {
          scores[paper] += score - bestForWord[paper];
          bestForWord[paper] = score;
        }
        if (findsNeededWord && lastWordFound[paper] !== wordNumber) {
          lastWordFound[paper] = wordNumber;
          neededFound[paper]++;
          if (neededFound[paper] === needed.length) scores[paper] += ALL_WORDS_BONUS;
        }
      }
    }
  }
  return scores;
}

/**
 * BM25's inverse document frequency, among `total` papers.
 * @type {(word: Word, match: Match, total: number) => number}
 */
function rarity(word, match, total) {
  // A rare completion must not outweigh the common word that was typed, which is the first match.
  const papers = match.onlyIn?.length ?? Math.max(match.term.paperCount, word.matches[0].term.paperCount);
  return Math.log(1 + (total - papers + 0.5) / (papers + 0.5));
}

/**
 * The `count` papers with the highest values and any that tie with them, unsorted: sorting all would take longer.
 * @type {(papers: number[], values: ArrayLike<number>, count: number) => number[]}
 */
function highest(papers, values, count) {
  const rising = new Float64Array(papers.length);
  for (let at = 0; at < papers.length; at++) rising[at] = values[papers[at]];
  rising.sort();
  const least = rising[papers.length - count] ?? 0;
  return papers.filter((paper) => values[paper] >= least);
}

/**
 * Reorders the first papers: one whose related papers also match a question is more likely to answer it.
 * @type {(index: Index, papers: number[], scores: Float64Array) => Promise<number[]>}
 */
async function rerankByRelated(index, papers, scores) {
  /** @type {(paper: number) => number} */
  const withoutTitleBonus = (paper) => (scores[paper] ?? 0) % WHOLE_TITLE_BONUS;
  const first = await Promise.all(
    papers.slice(0, RERANKED_PAPERS).map(async (paper) => {
      const related = await index.related(paper);
      const mean = related.reduce((sum, other) => sum + withoutTitleBonus(other), 0) / related.length;
      return { paper, score: scores[paper] + RELATED_SHARE * mean };
    }),
  );
  first.sort((a, b) => b.score - a.score);
  return [...first.map(({ paper }) => paper), ...papers.slice(RERANKED_PAPERS)];
}

/**
 * The stems that matched, their forms as far as their shards list them, and the query's own words.
 * @type {(wanted: Word[]) => string[]}
 */
function highlightsOf(wanted) {
  const terms = wanted
    .filter((word) => word.weight > WORD_WEIGHT.asking)
    .flatMap((word) => word.matches.map(({ term }) => term));
  const stems = new Set(terms.map((term) => term.text));
  const stemTables = [...new Set(terms.map((term) => term.shard.header.stems))];
  const forms = stemTables.flatMap((stemOf) => Object.keys(stemOf).filter((word) => stems.has(stemOf[word])));
  return [...stems, ...forms, ...wanted.map((word) => word.meant ?? word.text)];
}
