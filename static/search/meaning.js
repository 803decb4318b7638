// The words of a query are looked up in the index. Only a word that no paper has is guessed at.
import { asTwoWords, commonerWord, commonestCompletions, completions, corrections } from "./guesses.js";
import { ANY_FORM, isPrefix, writingsOf } from "./phrases.js";
import { isPart } from "./query.js";
import { bitsOfForms } from "./shard.js";
import { exactForm } from "./stems.js";

/** @import { Index } from "./index.js" */
/** @import { Node, Part, Query } from "./query.js" */
/** @import { Term } from "./shard.js" */
/**
 * @typedef {object} Match One way in which a paper can have a word of the query.
 * @property {Term} term
 * @property {keyof typeof MATCH_WEIGHT} kind
 * @property {number} forms A bit for each form of the term that is the word as it was typed.
 * @property {number[]} [onlyIn] The papers in which it counts, if not all that have the term.
 * @property {string} [meant] The word that a typo may stand for. Of several such matches, engine.js keeps one.
 * @property {boolean} [isPartial] It adds to the score, but a paper with only this does not have the word.
 */
/**
 * @typedef {object} Word
 * @property {string} text
 * @property {Part} part
 * @property {number} place Its position in the query.
 * @property {boolean} isNeeded If not, it only adds to the score.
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
export const MATCH_WEIGHT = {
  joined: 1, // `flashattention` for `flash attention`
  exact: 1,
  corrected: 0.9,
  completed: 0.8, // `thunderkittens` for `thunderk`
  completedStopWord: 0.5, // `allocation` for `all`
  completedWholeWord: 0.3, // `graphics` for `graph`
  mistyped: 0.3, // `contrast` for a rare `contract`
  unnumbered: 0.3, // `llama` for `llama3`
};
const MOST_CORRECTIONS = 5; // Each may cost a shard.
const SHORTEST_COMPLETED_STOP_WORD = 3;

// These words are how people ask, and not what they ask for: "I am interested in articles dealing with…".
const ASKING_WORDS = [
  "articles?|papers?|examples?|anything",
  "interest(?:ed)?|want|find|looking|please|especially|particularly",
  "discuss\\w*|describ\\w+|deal(?:ing)?|exists?",
];
const ASKING = new RegExp(`^(?:${ASKING_WORDS.join("|")})$`);
const NUMBERED_NAME = /^(?<name>\p{L}{3,}?)v?\d+$/u; // `llama3`, `yolov8`
const TRAILING_SYMBOLS = /(?<=\w\w)[+#*]+$/; // It finds them in `unet++`, but not in `c++`.

/**
 * Looks up the words of a query that papers are ranked by.
 * @type {(index: Index, query: Query) => Promise<Meaning>}
 */
export async function meaningOf(index, { tree, parts }) {
  // Words beside an identifier are the rest of a pasted reference.
  const ofReferences = groupsIn(tree)
    .filter((group) => group.some((part) => part.kind === "id"))
    .flat();
  /** @type {Word[]} */
  const typed = parts
    .filter((part) => !ofReferences.includes(part))
    .filter((part) => !part.isNegated && (part.kind === "words" || part.kind === "phrase"))
    .flatMap((part) => part.words.map((text) => ({ text, part })))
    .map((word, place) => ({
      ...word,
      place,
      isNeeded: !index.stopWords.has(word.text),
      weight: WORD_WEIGHT.full,
      matches: [],
    }));
  const runs = [];
  for (const group of groupsIn(tree)) {
    const own = typed.filter((word) => group.includes(word.part));
    const plain = own.filter((word) => word.part.kind === "words");
    const hasOnlySmallWords = own.every((word) => !word.isNeeded) && (plain.length === own.length || !plain.length);
    if (hasOnlySmallWords) for (const word of own) word.isNeeded = true;
    runs.push(...joinableRuns(plain));
  }
  const wanted = typed.filter((word) => word.isNeeded);
  const isShort = new Set(wanted.map((word) => word.part)).size <= LONGEST_SHORT_QUERY;
  const isAlone = wanted.length === 1 && parts.length === 1;
  const last = typed.at(-1);
  const unfinished = last?.part.isUnfinished ? last : undefined;

  const [joined] = await Promise.all([
    Promise.all(runs.map((run) => matchOf(index, run.map((word) => word.text).join(""), "joined"))),
    ...wanted.map((word) => lookUp(index, word, { isShort, isAlone, isUnfinished: word === unfinished })),
  ]);
  for (const [at, match] of joined.entries()) {
    if (match && !index.stopWords.has(match.term.text)) addJoinedMatch(runs[at], match);
  }

  for (const word of wanted) {
    if (!isShort && ASKING.test(word.text)) word.weight = WORD_WEIGHT.asking;
  }
  // `memory all` may be on its way to `memory allocation`.
  if (isShort && unfinished && !unfinished.isNeeded && unfinished.text.length >= SHORTEST_COMPLETED_STOP_WORD) {
    const terms = await completions(index, unfinished.text);
    /** @type {Match[]} */
    const matches = terms.map((term) => ({ term, forms: 0, kind: "completedStopWord" }));
    wanted.push({ ...unfinished, weight: WORD_WEIGHT.unfinishedStopWord, matches });
  }
  return { wanted, isShort };
}

/**
 * Returns the lists of parts that stand together, with no OR or bracket between them.
 * @type {(node: Node) => Part[][]}
 */
const groupsIn = (node) => (isPart(node) ? [] : [node.children.filter(isPart), ...node.children.flatMap(groupsIn)]);

/**
 * Returns neighbouring words that may be one word in a paper: `flash attention`, `D^2MoE`.
 * @type {(typed: Word[]) => Word[][]}
 */
function joinableRuns(typed) {
  const pairs = typed
    .slice(1)
    .map((word, at) => [typed[at], word])
    .filter(([left, right]) => left.part === right.part || (left.isNeeded && right.isNeeded));
  const longParts = [...new Set(typed.map((word) => word.part))].filter((part) => part.words.length > 2);
  return [...pairs, ...longParts.map((part) => typed.filter((word) => word.part === part))];
}

/** @type {(run: Word[], match: Match) => void} */
function addJoinedMatch(run, match) {
  for (const word of run) {
    // What looked like a typo was a piece of a longer word.
    if (word.meant) {
      word.meant = undefined;
      word.matches = word.matches.filter(({ kind }) => kind !== "corrected");
    }
    word.matches.push(match);
  }
}

/** @type {(index: Index, text: string, kind: Match["kind"]) => Promise<Match | undefined>} */
async function matchOf(index, text, kind) {
  const term = await index.termOfWord(text);
  const exact = exactForm(index, text);
  return term && { term, kind, forms: bitsOfForms(term.forms, (form) => form === exact) };
}

/**
 * Fills in a word's matches, and its correction if it needs one.
 * @type {(index: Index, word: Word, context: {isShort: boolean, isAlone: boolean, isUnfinished: boolean}) => Promise<void>}
 */
async function lookUp(index, word, { isShort, isAlone, isUnfinished }) {
  const { text, matches } = word;
  if (isPrefix(text)) {
    for (const { term, forms } of await writingsOf(index, text)) {
      const onlyIn = [...term.papers.filter((_, at) => term.formBits[at] & forms)];
      matches.push({ term, forms, onlyIn, kind: "exact" });
    }
    // A rare completion must not outweigh the others.
    matches.sort((a, b) => b.term.papers.length - a.term.papers.length);
    return;
  }
  const isPlain = word.part.kind === "words";
  const [exact, longer] = await Promise.all([
    matchOf(index, text, "exact"),
    isPlain && isUnfinished && (isShort || !(await index.termOfWord(text))) ? completions(index, text) : [],
  ]);
  if (exact) matches.push(exact);
  if (!isPlain) return;
  if (exact) {
    for (const term of text.length > 1 ? longer : []) {
      if (term !== exact.term) matches.push({ term, forms: 0, kind: "completedWholeWord", isPartial: true });
    }
    if (isShort) await addCommonerWord(index, word, exact.term);
  } else {
    await addGuesses(index, word, isUnfinished && !longer.length ? await commonestCompletions(index, text) : longer);
  }

  const name = isShort && /\d$/.test(text) ? NUMBERED_NAME.exec(text)?.groups?.name : undefined;
  const unnumbered = name && (await matchOf(index, name, "unnumbered"));
  if (unnumbered) matches.push({ ...unnumbered, forms: 0, isPartial: matches.length > 0 });

  if (!matches.length) {
    const likeliest = await corrections(index, text, {
      isUnfinished,
      most: isShort && !isAlone ? MOST_CORRECTIONS : 1,
    });
    const found = await Promise.all(likeliest.map((meant) => matchOf(index, meant, "corrected")));
    matches.push(...found.flatMap((match, at) => (match ? [{ ...match, meant: likeliest[at] }] : [])));
    word.meant = matches[0]?.meant;
  }
}

/**
 * A word that no paper has gets its completions, itself without symbols, or the two words that it is made of.
 * @type {(index: Index, word: Word, longer: Term[]) => Promise<void>}
 */
async function addGuesses(index, { text, matches }, longer) {
  for (const term of longer) matches.push({ term, forms: ANY_FORM, kind: "completed" });
  const bare = await matchOf(index, text.replace(TRAILING_SYMBOLS, ""), "exact");
  if (bare) matches.push(bare);
  const split = matches.length ? undefined : await asTwoWords(index, text);
  for (const term of split?.terms ?? []) {
    matches.push({ term, forms: ANY_FORM, kind: "exact", onlyIn: split?.papers });
  }
}

/**
 * A typo is still a typo if a paper shares it.
 * @type {(index: Index, word: Word, own: Term) => Promise<void>}
 */
async function addCommonerWord(index, word, own) {
  const commoner = await commonerWord(index, word.text, own.papers.length);
  const match = commoner && (await matchOf(index, commoner.word, "corrected"));
  if (!match || match.term === own) return;
  if (commoner.isSure) {
    word.meant = commoner.word;
    word.matches.unshift(match);
  } else {
    word.matches.push({ ...match, forms: 0, kind: "mistyped", isPartial: true });
  }
}
