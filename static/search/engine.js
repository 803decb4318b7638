// Ranking: BM25, with the rules of docs/search.md on top.
import { papersOf } from "./index.js";
import { named, papersOfAny, readWords, SHORT_QUERY } from "./meaning.js";
import { parse, titleTerm } from "./query.js";

/** @import { Index } from "./index.js" */
/** @import { Word } from "./meaning.js" */
/** @import { Part } from "./query.js" */
/**
 * @typedef {{query: string, limit: number, offset?: number, topic?: string, year?: string, code?: boolean, sort?: string}} Request
 * @typedef {{total: number, papers: {slug: string, title: string}[], corrections: [string, string][], marks: string[]}} Answer
 * @typedef {{topics: [string, string, number][], years: [string, number][], code: number}} Counts
 */

const TITLE_BONUS = 0.35;
const NEIGHBOUR_SHARE = 0.6;
const RERANKED = 25;
const [HAS_ALL_WORDS, IS_THE_PAPER] = [1e4, 1e6];

/** @type {(index: Index, wanted: Word[], isShort: boolean) => Float64Array} */
function score(index, wanted, isShort) {
  const { papers: total, levels } = index.meta;
  const [scores, best] = [new Float64Array(total), new Float64Array(total)];
  const [present, lastPresent] = [new Uint16Array(total), new Uint16Array(total)];
  const needed = isShort ? wanted.filter((word) => word.weight === 1).length : Infinity;
  const titleBonus = isShort ? TITLE_BONUS : 0;
  for (const [number, word] of wanted.entries()) {
    best.fill(0);
    for (const { term, weight, only, partly } of word.readings) {
      // A rare completion must not outweigh the common word that was typed.
      const count = only?.length ?? Math.max(term.weights.length, word.readings[0].term.weights.length);
      const factor = word.weight * weight * Math.log(1 + (total - count + 0.5) / (count + 0.5));
      const [papers, weights, allowed, counts] = [
        papersOf(term),
        term.weights,
        only && new Set(only),
        !partly && word.weight === 1,
      ];
      for (let at = 0; at < papers.length; at++) {
        const paper = papers[at];
        if (allowed && !allowed.has(paper)) continue;
        const value = factor * ((weights[at] >> 1) / levels + titleBonus * (weights[at] & 1));
        if (value > best[paper]) {
          scores[paper] += value - best[paper];
          best[paper] = value;
        }
        if (counts && lastPresent[paper] <= number) {
          lastPresent[paper] = number + 1;
          if (++present[paper] === needed) scores[paper] += HAS_ALL_WORDS;
        }
      }
    }
  }
  return scores;
}

/** @type {(index: Index, query: string, browse: boolean) => Promise<{found: number[], scores: Float64Array, wanted: Word[], isShort: boolean}>} */
async function match(index, query, browse) {
  const parts = index.meta.papers ? parse(query) : [];
  // In a long question, quotation marks are punctuation.
  const isProse =
    parts.filter((part) => part.kind === "words" && !index.stopWords.has(part.words[0])).length > SHORT_QUERY + 1;
  const conditions = parts.filter(
    (part) => part.negated || !(part.kind === "words" || (isProse && part.kind === "phrase")),
  );
  // A pasted title may hold what looks like an operator, but `parsing -fast` does not ask for "Parsing Fast".
  const mayBeTitle = parts.length > (parts.some((part) => part.negated) ? 4 : 0);
  const [{ wanted, isShort }, title, ...sets] = await Promise.all([
    readWords(index, parts),
    mayBeTitle ? index.term(titleTerm(query, index.stopWords)) : undefined,
    ...conditions.map(async (part) => new Set(await named(index, part))),
  ]);
  const scores = score(index, wanted, isShort);
  const titled = new Set(papersOfAny([title]));
  // Two years, two topics or two identifiers ask for either.
  const isChoice = (/** @type {Part} */ part) => !part.negated && ["year", "topic", "id"].includes(part.kind);
  const tests = conditions.map((part, at) =>
    isChoice(part)
      ? sets.filter((_, other) => isChoice(conditions[other]) && conditions[other].kind === part.kind)
      : [sets[at]],
  );
  const needsWord = wanted.length > 0 && !conditions.some((part) => part.kind === "id" && !part.negated);
  for (const paper of titled) scores[paper] += IS_THE_PAPER;
  const found = [];
  for (let paper = parts.length || browse ? index.meta.papers - 1 : -1; paper >= 0; paper--) {
    if (scores[paper] || !needsWord) found.push(paper);
  }
  const passes = (/** @type {number} */ paper) =>
    titled.has(paper) || tests.every((any, at) => any.some((papers) => papers.has(paper)) !== conditions[at].negated);
  return { found: tests.length ? found.filter(passes) : found, scores, wanted, isShort };
}

/** @type {(index: Index, request: Request) => Promise<Record<"topic" | "year" | "code", (paper: number) => boolean>>} */
async function filters(index, { topic, year, code }) {
  const facets = await index.facets();
  const number = index.meta.topics.findIndex(([slug]) => slug === topic);
  return {
    topic: (paper) => !topic || facets.topics[paper].includes(number),
    year: (paper) => !year || facets.years[paper] === Number(year),
    code: (paper) => !code || facets.code[paper] === 1,
  };
}

/** A paper whose neighbours also match a question is more likely to answer it.
 * @type {(index: Index, found: number[], scores: Float64Array) => Promise<void>} */
async function rerank(index, found, scores) {
  const top = await Promise.all(
    found.slice(0, RERANKED).map(async (paper) => {
      const related = await index.related(paper);
      const support = related.reduce((sum, other) => sum + ((scores[other] ?? 0) % IS_THE_PAPER), 0) / related.length;
      return { paper, value: scores[paper] + NEIGHBOUR_SHARE * support };
    }),
  );
  found.splice(0, top.length, ...top.sort((a, b) => b.value - a.value).map(({ paper }) => paper));
}

/** @type {(papers: number[], values: ArrayLike<number>, count: number) => number[]} At least that many; sorting all would take longer. */
function highest(papers, values, count) {
  const own = new Float64Array(papers.length);
  for (let at = 0; at < papers.length; at++) own[at] = values[papers[at]];
  const least = own.sort()[papers.length - count] ?? 0;
  return papers.filter((paper) => values[paper] >= least);
}

/** @type {(wanted: Word[]) => string[]} The words to highlight. */
function marks(wanted) {
  const terms = wanted.filter((word) => word.weight > 0.2).flatMap((word) => word.readings.map(({ term }) => term));
  const stems = new Set(terms.map((term) => term.text));
  const shards = [...new Set(terms.map((term) => term.shard.header.stems))];
  const forms = shards.flatMap((stemOf) => Object.keys(stemOf).filter((word) => stems.has(stemOf[word])));
  return [...stems, ...forms, ...wanted.map((word) => word.meant ?? word.text)];
}

/** @type {(index: Index, request: Request) => Promise<Answer>} */
export async function answer(index, request) {
  const isFiltered = Boolean(request.topic || request.year || request.code);
  const [{ found: matching, scores, wanted, isShort }, passes, dates] = await Promise.all([
    match(index, request.query, isFiltered),
    isFiltered ? filters(index, request) : null,
    request.sort === "date" ? index.dates() : null,
  ]);
  const found = passes
    ? matching.filter((paper) => passes.topic(paper) && passes.year(paper) && passes.code(paper))
    : matching;
  const [offset, limit] = [request.offset ?? 0, request.limit];
  const best = highest(found, dates ?? scores, Math.max(offset + limit, RERANKED));
  best.sort((a, b) => (dates ? dates[b] - dates[a] : 0) || scores[b] - scores[a]);
  if (!isShort && !dates) await rerank(index, best, scores);
  const shown = best.slice(offset, offset + limit);
  return {
    total: found.length,
    papers: await Promise.all(shown.map((paper) => index.paper(paper))),
    corrections: wanted.flatMap(({ text, meant }) => (meant ? [/** @type {[string, string]} */ ([text, meant])] : [])),
    marks: marks(wanted),
  };
}

/** @type {(index: Index, request: Request) => Promise<Counts>} Each filter is counted with the other two applied. */
export async function count(index, request) {
  const [{ found }, facets, passes] = await Promise.all([
    match(index, request.query, true),
    index.facets(),
    filters(index, request),
  ]);
  const topics = index.meta.topics.map(() => 0);
  /** @type {Map<string, number>} */
  const years = new Map();
  let code = 0;
  for (const paper of found) {
    const year = String(facets.years[paper]);
    if (passes.year(paper) && passes.code(paper)) for (const topic of facets.topics[paper]) topics[topic]++;
    if (passes.topic(paper) && passes.code(paper) && year !== "0") years.set(year, (years.get(year) ?? 0) + 1);
    if (passes.topic(paper) && passes.year(paper)) code += facets.code[paper];
  }
  return {
    topics: index.meta.topics.map(([slug, name], at) => [slug, name, topics[at]]),
    years: [...years].sort().reverse(),
    code,
  };
}
