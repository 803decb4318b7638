// Ranked papers become results here: each gets the stretch of its own page that shows the query's words best.
import { forgetPages, loadPaper, paperUrl } from "./paper-page.js";
import { IDEOGRAPH, isIdeograph, words } from "./words.js";

/** @import { Paper } from "./index.js" */
/** @import { PaperPage } from "./paper-page.js" */
/** @typedef {{papers: Paper[], highlights: string[], version: string}} Ranked */
/** @typedef {{slug: string, url: string, title: string, standing?: string, snippet: string, page: PaperPage | null}} Hit */

/** @typedef {{start: number, end: number, word: string, isCompound: boolean}} Token A word, and where it stands. */

const PAGES_AT_ONCE = 50;

// These are lengths, in characters.
const SNIPPET_LENGTH = 230;
const CONTEXT_BEFORE = 50;
const MOST_CONTEXT_BEFORE = 100;
const SPACE_WITHIN = 25;
const SAME_WORD_LETTERS = 5;
const SHORTEST_WORD_IN_COMPOUND = 3;

const MOST_MATCHES = 100;
const SENTENCE_END = ". ";

const SLASHED_PAIR = String.raw`\b[a-z]/[a-z]\b`; // `I/O`
const SYMBOLS = String.raw`(?:\+\+|[#*])`; // These end `C++`, `C#` and `S*`.
const ALNUM = String.raw`(?:(?![\u3040-\u9fff\uac00-\ud7af])[\p{L}\p{N}\p{M}])`; // It takes accents, and no ideographs.
const TOKEN = new RegExp(`${IDEOGRAPH}|${SLASHED_PAIR}|${ALNUM}+${SYMBOLS}?`, "giu");
// TOKEN is slow to compile and to run, and most texts have only ASCII and a few common signs.
const ASCII_TOKEN = new RegExp(String.raw`${SLASHED_PAIR}|[a-z\d]+${SYMBOLS}?`, "gi");
const UNCOMMON_CHARACTER = /[^ -~×∼≤≥≈±→“”‘’–—…]/;
const ALL_ASCII = /^[ -~]+$/;
const COMPOUND = /.[A-Z\d+]/; // `ThunderKittens`, `Llama3`
const SECOND_HALF_OF_CHARACTER = /[\udc00-\udfff]/;

let versionOfPages = "";

/**
 * Returns a hit for each paper of the answer. Once `isWanted` gives false, no more pages are fetched.
 * Each is handed to `onHit` as soon as its page is there.
 * @type {(answer: Ranked, isWanted?: () => boolean, onHit?: (hit: Hit) => void) => Promise<Hit[]>}
 */
export async function hitsOf({ papers, highlights, version }, isWanted = () => true, onHit = () => {}) {
  if (versionOfPages && version !== versionOfPages) forgetPages();
  versionOfPages = version;
  const hits = [];
  for (let start = 0; start < papers.length && isWanted(); start += PAGES_AT_ONCE) {
    const batch = papers.slice(start, start + PAGES_AT_ONCE);
    const loading = batch.map((paper) => hitOf(paper, highlights));
    for (const hit of loading) hit.then(onHit);
    hits.push(...(await Promise.all(loading)));
  }
  return hits;
}

/** @type {(paper: Paper, highlights: string[]) => Promise<Hit>} */
async function hitOf({ slug, title, standing }, highlights) {
  const page = await loadPaper(slug).catch(() => null);
  return { slug, url: paperUrl(slug), title, standing, snippet: page ? shownText(page, highlights) : "", page };
}

/**
 * A summary is shown unless only another text has a match. It stays whole, so that it keeps its mark.
 * @type {(page: PaperPage, highlights: string[]) => string}
 */
function shownText({ summary, abstract, notes, byline }, highlights) {
  const texts = [abstract, notes, byline];
  const hasMatch = (/** @type {string} */ text) => matchesIn(text, highlights).length > 0;
  return summary && (hasMatch(summary) || !texts.some(hasMatch)) ? summary : snippet(texts, highlights);
}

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
 * Returns the words of a text that are among the highlights, make one with a neighbour, or are a compound with one
 * inside.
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
 * Returns a stretch of the first text that has a match, or else the start of the first text.
 * @type {(texts: string[], highlights: string[]) => string}
 */
function snippet(texts, highlights) {
  for (const text of texts) {
    const matches = matchesIn(text, highlights).slice(0, MOST_MATCHES);
    if (matches.length) return excerpt(text, bestPlace(matches));
  }
  return excerpt(texts[0] ?? "", 0);
}

/**
 * Returns where the match starts from which a snippet shows the most different words.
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
 * Returns the text around a place: from the start of the text or of the sentence, if that is near.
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
 * Returns where to cut: at the next space, or in a script without spaces between two characters.
 * @type {(text: string, at: number) => number}
 */
function cutNear(text, at) {
  const space = text.indexOf(" ", at);
  if (space >= 0 && space < at + SPACE_WITHIN) return space;
  return SECOND_HALF_OF_CHARACTER.test(text[at]) ? at - 1 : at;
}
