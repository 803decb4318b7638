// Finding a query's words in a text, and the stretch of the text that shows them best.
import { IDEOGRAPH, isIdeograph, words } from "./words.js";

/** @typedef {{start: number, end: number, word: string, isCompound: boolean}} Token A word, and where it stands. */

// Lengths, in characters.
const SNIPPET_LENGTH = 230;
const CONTEXT_BEFORE = 50;
const MOST_CONTEXT_BEFORE = 100;
const SPACE_WITHIN = 25;
const SAME_WORD_LETTERS = 5;
const SHORTEST_WORD_IN_COMPOUND = 3;

const MOST_MATCHES = 100;
const SENTENCE_END = ". ";

const SLASHED_PAIR = String.raw`\b[a-z]/[a-z]\b`; // `I/O`
const SYMBOLS = String.raw`(?:\+\+|[#*])`; // The ends of `C++`, `C#` and `S*`.
const ALNUM = String.raw`(?:(?![\u3040-\u9fff\uac00-\ud7af])[\p{L}\p{N}\p{M}])`; // With accents, without ideographs.
const TOKEN = new RegExp(`${IDEOGRAPH}|${SLASHED_PAIR}|${ALNUM}+${SYMBOLS}?`, "giu");
// TOKEN is slow to compile and to run, and most texts have only ASCII and a few common signs.
const ASCII_TOKEN = new RegExp(String.raw`${SLASHED_PAIR}|[a-z\d]+${SYMBOLS}?`, "gi");
const UNCOMMON_CHARACTER = /[^ -~×∼≤≥≈±→“”‘’–—…]/;
const ALL_ASCII = /^[ -~]+$/;
const COMPOUND = /.[A-Z\d+]/; // `ThunderKittens`, `Llama3`
const SECOND_HALF_OF_CHARACTER = /[\udc00-\udfff]/;

/** @type {(text: string) => Token[]} */
function tokensOf(text) {
  const pattern = UNCOMMON_CHARACTER.test(text) ? TOKEN : ASCII_TOKEN;
  return [...text.matchAll(pattern)].map((found) => {
    const written = found[0];
    return {
      start: found.index,
      end: found.index + written.length,
      word: ALL_ASCII.test(written) ? written.toLowerCase() : words(written).join(""),
      isCompound: COMPOUND.test(written),
    };
  });
}

/**
 * The words of a text that are among the highlights, make one with a neighbour, or are a compound with one inside.
 * @type {(text: string, highlights: string[]) => Token[]}
 */
export function matchesIn(text, highlights) {
  const wanted = new Set(highlights);
  const tokens = tokensOf(text);
  return tokens.filter(({ word, isCompound }, at) => {
    if (wanted.has(word)) return true;
    const before = tokens[at - 1]?.word ?? "";
    const after = tokens[at + 1]?.word ?? "";
    const mayJoin = word.length > 1 || isIdeograph(word);
    if (mayJoin && (wanted.has(before + word) || wanted.has(word + after))) return true;
    return isCompound && highlights.some((inner) => inner.length >= SHORTEST_WORD_IN_COMPOUND && word.includes(inner));
  });
}

/**
 * A stretch of the first text that has a match, or else the start of the first text.
 * @type {(texts: string[], highlights: string[]) => string}
 */
export function snippet(texts, highlights) {
  for (const text of texts) {
    const matches = matchesIn(text, highlights).slice(0, MOST_MATCHES);
    if (matches.length) return excerpt(text, bestPlace(matches));
  }
  return excerpt(texts[0] ?? "", 0);
}

/**
 * Where the match starts from which a snippet shows the most different words.
 * @type {(matches: Token[]) => number}
 */
function bestPlace(matches) {
  let place = 0;
  let mostWords = 0;
  for (const { start } of matches) {
    const end = start + SNIPPET_LENGTH - CONTEXT_BEFORE;
    const shown = matches.filter((match) => match.start >= start && match.end <= end);
    const differentWords = new Set(shown.map((match) => match.word.slice(0, SAME_WORD_LETTERS))).size;
    if (differentWords > mostWords) {
      place = start;
      mostWords = differentWords;
    }
  }
  return place;
}

/**
 * The text around a place: from the start of the text or of the sentence, if that is near.
 * @type {(text: string, place: number) => string}
 */
function excerpt(text, place) {
  const lastSentenceEnd = text.lastIndexOf(SENTENCE_END, place);
  let from;
  let opening = "";
  if (place < MOST_CONTEXT_BEFORE) {
    from = 0;
  } else if (place - lastSentenceEnd < MOST_CONTEXT_BEFORE) {
    from = lastSentenceEnd + SENTENCE_END.length;
  } else {
    from = cutNear(text, place - CONTEXT_BEFORE);
    opening = "…";
  }
  if (from + SNIPPET_LENGTH + SPACE_WITHIN >= text.length) return opening + text.slice(from).trim();
  return `${opening}${text.slice(from, cutNear(text, from + SNIPPET_LENGTH)).trim()}…`;
}

/**
 * Where to cut: at the next space, or in a script without spaces between two characters.
 * @type {(text: string, at: number) => number}
 */
function cutNear(text, at) {
  const space = text.indexOf(" ", at);
  if (space >= 0 && space < at + SPACE_WITHIN) return space;
  return SECOND_HALF_OF_CHARACTER.test(text[at]) ? at - 1 : at;
}
