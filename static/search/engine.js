// A request is answered with the papers that match, in order. Papers go by their numbers in the index.
import { crc32 } from "./crc32.js";
import { filtersOf } from "./filters.js";
import { linksIn } from "./identifiers.js";
import { conditionsOf, FIT, fitsOf } from "./matching.js";
import { meaningOf, WORD_WEIGHT } from "./meaning.js";
import { NAME_FIT, papersByAuthor, readingsOfName } from "./names.js";
import { LONGEST_QUERY, parse } from "./query.js";
import { scorePapers, TIER } from "./scores.js";
import { sum } from "./shard.js";
import { stem } from "./stems.js";
import { words } from "./words.js";

/** @import { Index, Paper } from "./index.js" */
/** @import { Meaning, Word } from "./meaning.js" */
/** @import { Notice, Part, Query } from "./query.js" */
/**
 * @typedef {object} Request
 * @property {string} query
 * @property {number} limit
 * @property {number} [offset]
 * @property {string} [topic] A slug. This, `year` and `code` are the search page's filters.
 * @property {string} [year]
 * @property {boolean} [code]
 * @property {string} [sort] "date" for the newest first, or one of the owner's fields.
 */
/**
 * @typedef {object} Answer
 * @property {number} total How many papers match, with all the words.
 * @property {number} likeNames How many of those have an author only by initials or a like name. They come last.
 * @property {number} others How many more have only some of the words. They come after those.
 * @property {boolean} isQuestion
 * @property {string} version Of the index that answered.
 * @property {Notice[]} notices What the reader should know about how the query was read.
 * @property {Paper[]} papers Those from `offset` on, best first.
 * @property {Correction[]} corrections
 * @property {string[][]} authors The words of each name that `author:` asks for.
 * @property {string[]} highlights The words to highlight in titles and snippets.
 */
/** @typedef {{typed: string, meant: string, isInPapers: boolean}} Correction Some papers may have it as typed. */
/** @typedef {{value: string, name: string, papers: number}} Choice A topic or a year, and how many papers it leaves. */
/** @typedef {{topics: Choice[], years: Choice[], code: number, version: string}} Counts */
/**
 * @typedef {object} Found
 * @property {number[]} all The papers that have all the words, highest number first.
 * @property {Uint8Array} exactFits Of every paper, one of FIT, if only exact names of authors count.
 * @property {number[]} some Those that have only some.
 * @property {Float64Array} scores Of every paper.
 * @property {Uint8Array} tiers Of every paper, one of TIER.
 * @property {Meaning} meaning
 * @property {Notice[]} notices
 * @property {Part[]} parts
 */
/** @typedef {(paper: number) => boolean} PaperTest */

const RELATED_SHARE = 0.5;
const RERANKED_PAPERS = 25;
const TITLE_WITH_OPERATORS_FROM_PARTS = 5;

/** @type {(part: Part) => boolean} */
const asksForAuthor = (part) => part.filter === "author" && !part.isNegated;

/**
 * Returns the best papers for a request.
 * @type {(index: Index, request: Request) => Promise<Answer>}
 */
export async function rank(index, request) {
  const { query, limit, offset = 0 } = request;
  const isFiltered = Boolean(request.topic || request.year || request.code);
  const sortField = index.meta.fields.some(([name]) => name === request.sort) ? request.sort : "";
  const [{ all, some, exactFits, scores, tiers, meaning, notices, parts }, passes] = await Promise.all([
    findPapers(index, query, { emptyFindsAll: isFiltered || Boolean(sortField) }),
    isFiltered ? filterTests(index, request) : null,
  ]);
  const isExact = (/** @type {number} */ paper) => exactFits[paper] === FIT.all;
  const groups = [all.filter(isExact), all.filter((paper) => !isExact(paper)), some].map((papers) =>
    passes ? papers.filter((paper) => passes.topic(paper) && passes.year(paper) && passes.code(paper)) : papers,
  );

  const total = groups[0].length + groups[1].length;
  const hasNothingToRankBy = !meaning.wanted.length && total > 1;
  const isSorted = sortField || request.sort === "date" || hasNothingToRankBy;
  const order = isSorted ? await orderBy(index, sortField) : null;

  /** @type {number[]} */
  let best = [];
  for (const papers of order ? groups : groups.flatMap((group) => byTier(group, tiers))) {
    if (best.length >= offset + limit) break;
    const first = highest(papers, order ?? scores, Math.max(offset + limit, RERANKED_PAPERS));
    first.sort((a, b) => (order ? order[b] - order[a] : 0) || tiers[b] - tiers[a] || scores[b] - scores[a]);
    best = best.concat(order || meaning.isShort ? first : await rerankByRelated(index, first, scores));
  }
  return {
    total,
    likeNames: groups[1].length,
    others: groups[2].length,
    isQuestion: !meaning.isShort,
    version: index.meta.version,
    notices,
    papers: await Promise.all(best.slice(offset, offset + limit).map((paper) => index.paper(paper))),
    corrections: meaning.wanted.flatMap(correctionsOf),
    authors: parts.filter(asksForAuthor).flatMap((part) => readingsOfName(part.text)),
    highlights: highlightsOf(meaning.wanted),
  };
}

/**
 * Returns a number for each paper, of which the highest comes first: its date, unless it has a value in the field.
 * @type {(index: Index, field?: string) => Promise<number[]>}
 */
async function orderBy(index, field = "") {
  const [dates, column] = await Promise.all([index.dates(), index.column(field)]);
  const order = column.length ? [...dates] : dates;
  for (const [place, [paper]] of column.entries()) order[paper] = Number.MAX_SAFE_INTEGER - place;
  return order;
}

/**
 * Returns the papers of each tier, the highest first.
 * @type {(papers: number[], tiers: Uint8Array) => number[][]}
 */
const byTier = (papers, tiers) => Object.values(TIER).map((tier) => papers.filter((paper) => tiers[paper] === tier));

/** @type {(word: Word) => Correction[]} */
function correctionsOf({ text, meant, matches }) {
  return meant ? [{ typed: text, meant, isInPapers: matches.some(({ kind }) => kind === "exact") }] : [];
}

/**
 * Returns how many papers each choice of each filter would leave, with the other two filters applied.
 * Papers that lack words count only if none has them all.
 * @type {(index: Index, request: Request) => Promise<Counts>}
 */
export async function count(index, request) {
  const [{ all, some }, facets, passes] = await Promise.all([
    findPapers(index, request.query, { emptyFindsAll: true }),
    index.facets(),
    filterTests(index, request),
  ]);
  const topics = index.topics.map(({ slug, name }) => ({ value: slug, name, papers: 0 }));
  /** @type {Map<string, number>} */
  const byYear = new Map();
  let code = 0;
  for (const paper of all.length ? all : some) {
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
  return { topics, years, code, version: index.meta.version };
}

/**
 * @param {Index} index
 * @param {string} text
 * @param {{emptyFindsAll: boolean}} options
 * @returns {Promise<Found>}
 */
async function findPapers(index, text, { emptyFindsAll }) {
  const query = await withoutUnknownLinks(index, index.meta.papers ? text : "");
  const [meaning, titled, conditions] = await Promise.all([
    meaningOf(index, query),
    papersWithTitle(index, text, query.parts),
    conditionsOf(index, query),
  ]);
  settleCorrections(meaning.wanted, () => fitsOf(index, query, meaning.wanted, conditions));
  const { scores, tiers } = scorePapers(index, meaning);
  const fits = fitsOf(index, query, meaning.wanted, conditions);
  const authors = query.parts.filter(asksForAuthor);
  for (const part of authors) conditions.set(part, await papersByAuthor(index, part, [], NAME_FIT.exact));
  const exactFits = authors.length ? fitsOf(index, query, meaning.wanted, conditions) : fits;
  if (!query.parts.length && emptyFindsAll) fits.fill(FIT.all);
  // A pasted title may hold what looks like an operator, but `parsing -fast` does not ask for "Parsing Fast".
  const isPasted = query.parts.length >= TITLE_WITH_OPERATORS_FROM_PARTS || !conditions.size;
  for (const paper of titled) {
    tiers[paper] = TIER.wholeTitle;
    if (isPasted) fits[paper] = FIT.all;
  }
  const all = [];
  const some = [];
  for (let paper = fits.length - 1; paper >= 0; paper--) {
    if (fits[paper] === FIT.all) all.push(paper);
    else if (fits[paper] === FIT.some) some.push(paper);
  }
  // In a question, "or" is only a word.
  const notices = isPasted && titled.length ? [] : query.notices.filter(({ kind }) => kind !== "or" || meaning.isShort);
  return { all, some, exactFits, scores, tiers, meaning, notices, parts: query.parts };
}

/**
 * Parses a query. A pasted reference may have a link that the site lacks, and is then found by its words.
 * @type {(index: Index, text: string) => Promise<Query>}
 */
async function withoutUnknownLinks(index, text) {
  const query = parse(text, filtersOf(index));
  const links = query.parts.filter((part) => part.kind === "id" && part.identifiers[0] === linksIn(part.text)[0]);
  if (!links.length || !query.parts.some((part) => part.kind === "words" || part.kind === "phrase")) return query;
  const found = await conditionsOf(index, { ...query, parts: links, notices: [] });
  const unknown = links.filter((link) => !found.get(link)?.length);
  const rest = unknown.reduce((left, link) => left.replace(link.text, ""), text);
  return parse(rest, query.filters);
}

/**
 * Of the words that a typo may stand for, the one stays with which most papers match the whole query.
 * @type {(wanted: Word[], fitsNow: () => Uint8Array) => void}
 */
function settleCorrections(wanted, fitsNow) {
  for (const word of wanted) {
    const choices = word.matches.filter((match) => match.meant);
    if (choices.length < 2) continue;
    const others = word.matches.filter((match) => !match.meant);
    const counts = choices.map((choice) => {
      word.matches = [choice, ...others];
      return fitsNow().filter((fit) => fit === FIT.all).length;
    });
    const best = choices[counts.indexOf(Math.max(...counts))];
    word.matches = [best, ...others];
    word.meant = best.meant;
  }
}

/**
 * Returns the papers whose whole title is the query. Their label is `first-stem:=checksum`,
 * which lies in a shard that the search fetches anyway.
 * @type {(index: Index, text: string, parts: Part[]) => Promise<number[]>}
 */
async function papersWithTitle(index, text, parts) {
  if (!parts.some((part) => part.kind === "words" || part.kind === "phrase")) return [];
  const titleWords = words(text.slice(0, LONGEST_QUERY));
  const firstWord = titleWords.find((word) => !index.stopWords.has(word)) ?? "";
  const term = await index.term(`${stem(index, firstWord)}:=${crc32(titleWords.join("")).toString(16)}`);
  return [...(term?.papers ?? [])];
}

/**
 * Returns a test for each of the search page's filters. One that is not set lets every paper pass.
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
 * Returns the `count` papers with the highest values and any that tie with them, unsorted: sorting all would take
 * longer.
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
  const first = await Promise.all(
    papers.slice(0, RERANKED_PAPERS).map(async (paper) => {
      const related = await index.related(paper);
      const weights = related.map((_, at) => related.length - at); // The most alike come first, and count most.
      const mean = sum(related.map((other, at) => weights[at] * (scores[other] ?? 0))) / sum(weights);
      return { paper, score: scores[paper] + RELATED_SHARE * mean };
    }),
  );
  first.sort((a, b) => b.score - a.score);
  return [...first.map(({ paper }) => paper), ...papers.slice(RERANKED_PAPERS)];
}

/**
 * Returns the forms that matched, their plurals, and the query's own words. In quotes, only the form that was typed.
 * @type {(wanted: Word[]) => string[]}
 */
function highlightsOf(wanted) {
  const forms = wanted
    .filter((word) => word.weight > WORD_WEIGHT.asking)
    .flatMap(({ part, matches }) =>
      matches.flatMap(({ term, forms }) => term.forms.filter((_, at) => part.kind === "words" || forms & (1 << at))),
    );
  const plurals = forms
    .filter((form) => form.length > 2)
    .flatMap((form) => [`${form}s`, form.replace(/y$/, "ies").replace(/(s|x|sh|ch)$/, "$1es")]);
  const british = forms.map((form) => form.replace(/iz(?=e|ing|ation)/, "is"));
  return [...new Set([...forms, ...plurals, ...british, ...wanted.map((word) => word.meant ?? word.text)])];
}
