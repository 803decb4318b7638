// What the parts of a query stand for in the index: the terms of each word, and the papers that a filter matches.
import { asTwoWords, completions, correction, exactTerm, papersWithPhrase, termInAnyForm } from "./lookup.js";
import { words } from "./words.js";

/** @import { Index, Term } from "./index.js" */
/** @import { Part } from "./query.js" */
/**
 * @typedef {object} Match One way in which a paper can have a word of the query.
 * @property {Term} term
 * @property {number} weight One of MATCH_WEIGHT.
 * @property {number[]} [onlyIn] The papers in which it counts, if not all that have the term.
 * @property {boolean} [isPartial] It adds to the score, but a paper with only this does not have the word.
 */
/**
 * @typedef {object} Word
 * @property {string} text
 * @property {Part} part
 * @property {number} weight One of WORD_WEIGHT.
 * @property {Match[]} matches
 * @property {string} [meant] The correction, if it is misspelt.
 */
/**
 * @typedef {object} Meaning
 * @property {Word[]} wanted The words to rank by.
 * @property {boolean} isShort If not, the query is taken for a question.
 */

export const LONGEST_SHORT_QUERY = 4;
export const WORD_WEIGHT = { full: 1, unfinishedStopWord: 0.5, asking: 0.2 };
const MATCH_WEIGHT = {
  joined: 1.1, // `flashattention` for `flash attention`
  exact: 1,
  corrected: 0.9,
  completed: 0.8, // `thunderkittens` for `thunderk`
  completedStopWord: 0.5, // `allocation` for `all`
  completedWholeWord: 0.3, // `graphics` for `graph`
  unnumbered: 0.3, // `llama` for `llama3`
};
const SHORTEST_COMPLETED_STOP_WORD = 3;
const MOST_YEARS = 300;

// How people ask, as opposed to what they ask for: "I am interested in articles dealing with…".
const ASKING_WORDS = [
  "articles?|papers?|examples?|anything",
  "interest(?:ed)?|want|find|looking|please|especially|particularly",
  "discuss\\w*|describ\\w+|deal(?:ing)?|exists?",
];
const ASKING = new RegExp(`^(?:${ASKING_WORDS.join("|")})$`);
const NUMBERED_NAME = /^(?<name>\p{L}{3,}?)v?\d+$/u; // `llama3`, `yolov8`
const WILDCARD = /(?<=..)\*$/; // As in `quant*`, but not in the name `s*`.

/**
 * Looks up the words of a query that papers are ranked by.
 * @type {(index: Index, parts: Part[]) => Promise<Meaning>}
 */
export async function meaningOf(index, parts) {
  /** @type {Word[]} */
  const typed = parts
    .filter((part) => !part.isNegated && (part.kind === "words" || part.kind === "phrase"))
    .flatMap((part) => part.words.map((text) => ({ text, part, weight: WORD_WEIGHT.full, matches: [] })));
  const withoutStopWords = typed.filter((word) => !index.stopWords.has(word.text));
  const wanted = withoutStopWords.length ? withoutStopWords : typed;
  const isShort = new Set(wanted.map((word) => word.part)).size <= LONGEST_SHORT_QUERY;
  const last = typed.at(-1);
  const unfinished = last?.part.isUnfinished ? last : undefined;

  const runs = joinableRuns(typed, wanted);
  const [joinedTerms] = await Promise.all([
    Promise.all(runs.map((run) => index.termOfWord(run.map((word) => word.text).join("")))),
    ...wanted.map((word) => lookUp(index, word, { isShort, isUnfinished: word === unfinished })),
  ]);
  for (const [at, term] of joinedTerms.entries()) {
    if (term && !index.stopWords.has(term.text)) addJoinedMatch(runs[at], term);
  }

  for (const word of wanted) {
    if (!isShort && ASKING.test(word.text)) word.weight = WORD_WEIGHT.asking;
  }
  // `memory all` may be on its way to `memory allocation`.
  if (isShort && unfinished && !wanted.includes(unfinished) && unfinished.text.length >= SHORTEST_COMPLETED_STOP_WORD) {
    const terms = await completions(index, unfinished.text);
    const matches = terms.map((term) => ({ term, weight: MATCH_WEIGHT.completedStopWord }));
    wanted.push({ ...unfinished, weight: WORD_WEIGHT.unfinishedStopWord, matches });
  }
  return { wanted, isShort };
}

/**
 * Neighbouring words that may be one word in a paper: `flash attention`, `D^2MoE`.
 * @type {(typed: Word[], wanted: Word[]) => Word[][]}
 */
function joinableRuns(typed, wanted) {
  const pairs = typed
    .slice(1)
    .map((word, at) => [typed[at], word])
    .filter(([left, right]) => left.part === right.part || (wanted.includes(left) && wanted.includes(right)));
  const longParts = [...new Set(typed.map((word) => word.part))].filter(
    (part) => part.kind === "words" && part.words.length > 2,
  );
  return [...pairs, ...longParts.map((part) => typed.filter((word) => word.part === part))];
}

/** @type {(run: Word[], term: Term) => void} */
function addJoinedMatch(run, term) {
  for (const word of run) {
    // What looked like a typo was a piece of a longer word.
    if (word.meant) {
      word.meant = undefined;
      word.matches = [];
    }
    word.matches.push({ term, weight: MATCH_WEIGHT.joined });
  }
}

/**
 * Fills in a word's matches, and its correction if it needs one. A word of a phrase may differ only in its form.
 * @type {(index: Index, word: Word, context: {isShort: boolean, isUnfinished: boolean}) => Promise<void>}
 */
async function lookUp(index, word, { isShort, isUnfinished }) {
  const { text, matches } = word;
  if (word.part.kind === "phrase") {
    const term = await termInAnyForm(index, text);
    if (term) matches.push({ term, weight: MATCH_WEIGHT.exact });
    return;
  }

  const exact = await exactTerm(index, text);
  if (exact) {
    matches.push({ term: exact, weight: MATCH_WEIGHT.exact });
    const longer = isUnfinished && isShort && text.length > 1 ? await completions(index, text) : [];
    for (const term of longer) {
      if (term !== exact) matches.push({ term, weight: MATCH_WEIGHT.completedWholeWord });
    }
  } else {
    const longer = isUnfinished ? await completions(index, text.replace(WILDCARD, "")) : [];
    for (const term of longer) matches.push({ term, weight: MATCH_WEIGHT.completed });
    const otherForm = await termInAnyForm(index, text);
    if (otherForm) matches.push({ term: otherForm, weight: MATCH_WEIGHT.exact });
  }

  if (!matches.length) {
    const split = await asTwoWords(index, text);
    if (split) matches.push(...split.terms.map((term) => ({ term, weight: MATCH_WEIGHT.exact, onlyIn: split.papers })));
  }

  const name = NUMBERED_NAME.exec(text)?.groups?.name;
  if (isShort && name) {
    const term = await exactTerm(index, name);
    if (term) matches.push({ term, weight: MATCH_WEIGHT.unnumbered, isPartial: matches.length > 0 });
  }

  if (!matches.length) {
    word.meant = await correction(index, text, isUnfinished);
    const term = word.meant ? await exactTerm(index, word.meant) : undefined;
    if (term) matches.push({ term, weight: MATCH_WEIGHT.corrected });
  }
}

/**
 * The papers that a filter, an identifier or a phrase matches, whether or not it is negated.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
export function papersMatching(index, part) {
  switch (part.kind) {
    case "topic":
      return papersInTopic(index, part);
    case "year":
      return papersInYears(index, part);
    case "author":
      return papersByAuthor(index, part);
    case "has":
      return papersWithTypedLabel(index, `has:${part.words[0]}`, part);
    case "id":
      return papersWithIdentifier(index, part);
    default:
      return papersWithWords(index, part.words);
  }
}

/** @type {(terms: (Term | undefined)[]) => number[]} */
const papersOfAny = (terms) => terms.flatMap((term) => (term ? [...term.papers()] : []));

/** @type {(index: Index, labels: string[]) => Promise<number[]>} */
async function papersWithAnyLabel(index, labels) {
  return papersOfAny(await Promise.all(labels.map((label) => index.term(label))));
}

/**
 * While the part is still being typed, a label that no paper has stands for those that start with it.
 * @type {(index: Index, label: string, part: Part) => Promise<number[]>}
 */
async function papersWithTypedLabel(index, label, part) {
  const papers = await papersWithAnyLabel(index, [label]);
  if (papers.length || !part.isUnfinished) return papers;
  return papersOfAny(await completions(index, label));
}

/**
 * A topic is asked for by its slug or its name, or else by a piece of either.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
function papersInTopic(index, part) {
  const asked = part.words.join("");
  const topics = index.topics.map(({ slug, name }) => ({
    label: `topic:${slug}`,
    names: [words(slug).join(""), words(name).join("")],
  }));
  let found = topics.filter(({ names }) => names.includes(asked));
  if (!found.length) found = topics.filter(({ names }) => names.some((name) => name.includes(asked)));
  const labels = found.map(({ label }) => label);
  return papersWithAnyLabel(index, labels);
}

/** @type {(index: Index, part: Part) => Promise<number[]>} */
function papersInYears(index, part) {
  const [from, to = from] = part.words.map(Number).sort();
  const years = to - from + 1;
  const isRange = years > 1 && years <= MOST_YEARS;
  if (!isRange) return papersWithTypedLabel(index, `year:${part.words[0]}`, part);
  const labels = Array.from({ length: years }, (_, at) => `year:${from + at}`);
  return papersWithAnyLabel(index, labels);
}

/**
 * The papers whose authors' names have every word of the part.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
async function papersByAuthor(index, part) {
  const lists = await Promise.all(part.words.map((word) => papersWithTypedLabel(index, `author:${word}`, part)));
  const [first, ...others] = lists.map((papers) => new Set(papers));
  return [...first].filter((paper) => others.every((papers) => papers.has(paper)));
}

/**
 * The paper with this identifier, or else those that mention it.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
async function papersWithIdentifier(index, part) {
  const papers = await papersWithTypedLabel(index, `id:${part.text}`, part);
  return papers.length ? papers : papersWithWords(index, words(part.text));
}

/**
 * The papers that have these words one after the other.
 * @type {(index: Index, phrase: string[]) => Promise<number[]>}
 */
async function papersWithWords(index, phrase) {
  const terms = await Promise.all(phrase.map((word) => termInAnyForm(index, word)));
  return terms.length === 1 ? papersOfAny(terms) : papersWithPhrase(index, terms);
}
