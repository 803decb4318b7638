// What the parts of a query stand for in the index: the readings of each word, and the papers that an operator names.
import { papersOf } from "./index.js";
import { asTwoWords, completions, correction, inARow, inAnyForm, known } from "./lookup.js";
import { words } from "./words.js";

/** @import { Index, Term } from "./index.js" */
/** @import { Part } from "./query.js" */
/**
 * @typedef {{term: Term, weight: number, only?: number[], partly?: boolean}} Reading One way in which a paper can have a word.
 * @typedef {{text: string, part: Part, weight: number, readings: Reading[], meant?: string}} Word
 */

export const SHORT_QUERY = 4;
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
export async function readWords(index, parts) {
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

/** @type {(terms: (Term | undefined)[]) => number[]} */
export const papersOfAny = (terms) => terms.flatMap((term) => (term ? [...papersOf(term)] : []));

/** @type {(index: Index, part: Part) => Promise<number[]>} The papers that an operator, a phrase or an identifier names. */
export async function named(index, part) {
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
