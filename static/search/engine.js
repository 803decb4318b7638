// Ranking: BM25, with the rules of docs/search.md on top.
import { papersOf } from "./index.js";
import { asTwoWords, completions, correction, inARow, inAnyForm, known } from "./lookup.js";
import { parse, titleTerm } from "./query.js";
import { words } from "./words.js";

/** @import { Index, Term } from "./index.js" */
/** @import { Part } from "./query.js" */
/**
 * @typedef {{query: string, limit: number, offset?: number, topic?: string, year?: string, code?: boolean, sort?: string}} Request
 * @typedef {{total: number, papers: {slug: string, title: string}[], corrections: [string, string][], marks: string[]}} Answer
 * @typedef {{topics: [string, string, number][], years: [string, number][], code: number}} Counts
 * @typedef {{term: Term, weight: number, only?: number[], partly?: boolean}} Reading One way in which a paper can have a word.
 * @typedef {{text: string, part: Part, weight: number, readings: Reading[], meant?: string}} Word
 */

const SHORT_QUERY = 4;
const TITLE_BONUS = 0.35;
const NEIGHBOUR_SHARE = 0.4;
const RERANKED = 25;
const [HAS_ALL_WORDS, IS_THE_PAPER] = [1e4, 1e6];
// How people ask, as opposed to what they ask for.
const ASKING =
  /^(?:articles?|papers?|interest(?:ed)?|want|find|looking|please|anything|examples?|discuss\w*|describ\w+|deal(?:ing)?|especially|particularly|exists?)$/;

/** @type {(index: Index, word: Word, isShort: boolean, isOpen: boolean) => Promise<void>} Fills in a word's readings. */
async function read(index, word, isShort, isOpen) {
  const { text, readings } = word;
  const exact = await known(index, text);
  if (exact) readings.push({ term: exact, weight: 1 });
  if (word.part.kind !== "words") {
    const term = exact ?? (await inAnyForm(index, text));
    if (term && !exact) readings.push({ term, weight: 1 });
    return;
  }
  if (isOpen && (isShort || !exact) && !(exact && text.length === 1)) {
    const terms = await completions(index, exact ? text : text.replace(/(?<=..)\*$/, ""));
    readings.push(...terms.filter((term) => term !== exact).map((term) => ({ term, weight: exact ? 0.3 : 0.8 })));
  }
  const form = exact ?? (await inAnyForm(index, text));
  if (form && !exact) readings.push({ term: form, weight: 1 });
  const split = readings.length ? undefined : await asTwoWords(index, text);
  if (split) readings.push(...split.terms.map((term) => ({ term, weight: 1, only: split.papers })));
  const unnumbered = isShort ? /^(\p{L}{3,}?)v?\d+$/u.exec(text) : null;
  const family = unnumbered && (await known(index, unnumbered[1]));
  if (family) readings.push({ term: family, weight: 0.3, partly: readings.length > 0 });
  if (readings.length) return;
  word.meant = await correction(index, text, isOpen);
  const term = word.meant && (await known(index, word.meant));
  if (term) readings.push({ term, weight: 0.9 });
}

/** @type {(index: Index, parts: Part[]) => Promise<{wanted: Word[], isShort: boolean}>} */
async function readWords(index, parts) {
  const ranking = parts.filter((part) => !part.negated && (part.kind === "words" || part.kind === "phrase"));
  /** @type {Word[]} */
  const all = ranking.flatMap((part) => part.words.map((text) => ({ text, part, weight: 1, readings: [] })));
  const telling = all.filter((word) => !index.stopWords.has(word.text));
  const wanted = telling.length ? telling : all;
  const isShort = new Set(wanted.map((word) => word.part)).size <= SHORT_QUERY;
  const last = all.at(-1);
  // Neighbouring words may be one word in a paper: `flash attention`, `D^2MoE`.
  const runs = all.slice(1).map((word, at) => [all[at], word]);
  runs.push(
    ...ranking
      .filter((part) => part.kind === "words" && part.words.length > 2)
      .map((part) => all.filter((word) => word.part === part)),
  );
  const joinable = runs.filter((run) => run.every((word) => wanted.includes(word) || run[0].part === run[1].part));
  const [joined] = await Promise.all([
    Promise.all(joinable.map((run) => index.termOfWord(run.map((word) => word.text).join("")))),
    ...wanted.map((word) => read(index, word, isShort, word === last && word.part.open)),
  ]);
  for (const [at, term] of joined.entries()) {
    for (const word of term && !index.stopWords.has(term.text) ? joinable[at] : []) {
      if (word.meant) Object.assign(word, { readings: [], meant: undefined });
      word.readings.push({ term: /** @type {Term} */ (term), weight: 1.1 });
    }
  }
  for (const word of isShort ? [] : wanted) if (ASKING.test(word.text)) word.weight = 0.2;
  // `memory all` may be on its way to `memory allocation`.
  if (last?.part.open && isShort && !wanted.includes(last) && last.text.length > 2) {
    const readings = (await completions(index, last.text)).map((term) => ({ term, weight: 0.5 }));
    wanted.push({ ...last, weight: 0.5, readings });
  }
  return { wanted, isShort };
}

/** @type {(index: Index, wanted: Word[], isShort: boolean) => Float64Array} */
function score(index, wanted, isShort) {
  const { papers: total, levels } = index.meta;
  const [scores, best, present] = [new Float64Array(total), new Float64Array(total), new Uint16Array(total)];
  const rarity = (/** @type {number} */ count) => Math.log(1 + (total - count + 0.5) / (count + 0.5));
  const needed = wanted.filter((word) => word.weight === 1).length;
  for (const word of wanted) {
    const has = new Uint8Array(total);
    best.fill(0);
    for (const { term, weight, only, partly } of word.readings) {
      // A rare completion must not outweigh the common word that was typed.
      const factor =
        weight * rarity(only?.length ?? Math.max(term.weights.length, word.readings[0].term.weights.length));
      const allowed = only && new Set(only);
      papersOf(term).forEach((paper, at) => {
        if (allowed && !allowed.has(paper)) return;
        const packed = term.weights[at];
        best[paper] = Math.max(
          best[paper],
          factor * ((packed >> 1) / levels + (isShort ? TITLE_BONUS * (packed & 1) : 0)),
        );
        if (!partly && word.weight === 1) has[paper] = 1;
      });
    }
    for (let paper = 0; paper < total; paper++) {
      scores[paper] += word.weight * best[paper];
      present[paper] += has[paper];
    }
  }
  return isShort && needed
    ? scores.map((value, paper) => value + (present[paper] === needed ? HAS_ALL_WORDS : 0))
    : scores;
}

/** @type {(terms: (Term | undefined)[]) => number[]} */
const papersOfAny = (terms) => terms.flatMap((term) => (term ? [...papersOf(term)] : []));

/** @type {(index: Index, part: Part) => Promise<number[]>} The papers that an operator, a phrase or an identifier names. */
async function named(index, part) {
  const labelled = async (/** @type {string[]} */ labels) =>
    papersOfAny(await Promise.all(labels.map((label) => index.term(label))));
  const orStarting = async (/** @type {string} */ label) => {
    const papers = await labelled([label]);
    return papers.length || !part.open ? papers : papersOfAny(await completions(index, label));
  };
  if (part.kind === "topic") {
    const asked = part.words.join("");
    const names = index.meta.topics.map(([slug, name]) => ({
      slug,
      forms: [words(slug).join(""), words(name).join("")],
    }));
    const exact = names.filter(({ forms }) => forms.includes(asked));
    return labelled(
      (exact.length ? exact : names.filter(({ forms }) => forms.some((form) => form.includes(asked)))).map(
        ({ slug }) => `topic:${slug}`,
      ),
    );
  }
  if (part.kind === "year") {
    const [from, to = from] = part.words.map(Number).sort();
    const span = to - from < 300 ? to - from + 1 : 0;
    return span > 1
      ? labelled(Array.from({ length: span }, (_, at) => `year:${from + at}`))
      : orStarting(`year:${part.words[0]}`);
  }
  if (part.kind === "author") {
    const each = await Promise.all(part.words.map(async (word) => new Set(await orStarting(`author:${word}`))));
    return [...each[0]].filter((paper) => each.every((papers) => papers.has(paper)));
  }
  if (part.kind === "has") return orStarting(`has:${part.words[0]}`);
  const identified = part.kind === "id" ? await orStarting(`id:${part.text}`) : [];
  if (identified.length) return identified;
  const terms = await Promise.all(
    (part.kind === "id" ? words(part.text) : part.words).map((word) => inAnyForm(index, word)),
  );
  return terms.length === 1 ? papersOfAny(terms) : inARow(index, terms);
}

/** @type {(index: Index, query: string, browse: boolean) => Promise<{found: number[], scores: Float64Array, wanted: Word[], isShort: boolean}>} */
async function match(index, query, browse) {
  const parts = index.meta.papers ? parse(query) : [];
  const conditions = parts.filter((part) => part.negated || part.kind !== "words");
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
  const found = [];
  for (let paper = parts.length || browse ? index.meta.papers - 1 : -1; paper >= 0; paper--) {
    if (titled.has(paper)) scores[paper] += IS_THE_PAPER;
    else if (needsWord && !scores[paper]) continue;
    else if (!tests.every((any, at) => any.some((papers) => papers.has(paper)) !== conditions[at].negated)) continue;
    found.push(paper);
  }
  return { found, scores, wanted, isShort };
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
      const { related } = await index.paper(paper);
      const support = related.reduce((sum, other) => sum + ((scores[other] ?? 0) % IS_THE_PAPER), 0) / related.length;
      return { paper, value: scores[paper] + NEIGHBOUR_SHARE * support };
    }),
  );
  found.splice(0, top.length, ...top.sort((a, b) => b.value - a.value).map(({ paper }) => paper));
}

/** @type {(wanted: Word[]) => string[]} The words to highlight. */
function marks(wanted) {
  const terms = wanted.filter((word) => word.weight > 0.2).flatMap((word) => word.readings.map(({ term }) => term));
  const stems = new Set(terms.map((term) => term.text));
  const forms = [...new Set(terms.map((term) => term.shard))].flatMap((shard) =>
    [...shard.stems].filter(([, stem]) => stems.has(stem)),
  );
  return [...stems, ...forms.map(([word]) => word), ...wanted.map((word) => word.meant ?? word.text)];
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
  found.sort((a, b) => (dates ? dates[b] - dates[a] : 0) || scores[b] - scores[a]);
  if (!isShort && !dates) await rerank(index, found, scores);
  const shown = found.slice(request.offset ?? 0).slice(0, request.limit);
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
