// Finding a query's words in a text, and the stretch of the text that shows them best.
import { isIdeograph, words } from "./words.js";

const LENGTH = 230;
const LEAD = 50;
const NEEDS_FOLDING = /[^ -~×∼≤≥≈±→“”‘’–—…]/; // The full pattern is slow to compile and to run.
const ASCII_TOKEN = /\b[a-z]\/[a-z]\b|[a-z\d]+(?:\+\+|[#*])?/gi;
const TOKEN =
  /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]|\b[a-z]\/[a-z]\b|(?:(?![\u3040-\u9fff\uac00-\ud7af])[\p{L}\p{N}\p{M}])+(?:\+\+|[#*])?/giu;

/** @type {(text: string, marks: string[]) => {start: number, end: number, word: string}[]} */
export function matches(text, marks) {
  const wanted = new Set(marks);
  const tokens = [...text.matchAll(NEEDS_FOLDING.test(text) ? TOKEN : ASCII_TOKEN)].map(
    ({ 0: token, index: start }) => ({
      start,
      end: start + token.length,
      word: /^[ -~]+$/.test(token) ? token.toLowerCase() : words(token).join(""),
      isCompound: /.[A-Z\d+]/.test(token),
    }),
  );
  return tokens.filter(({ word, isCompound }, at) => {
    const [before, after] = [tokens[at - 1]?.word ?? "", tokens[at + 1]?.word ?? ""];
    if (
      wanted.has(word) ||
      ((word.length > 1 || isIdeograph(word)) && (wanted.has(before + word) || wanted.has(word + after)))
    )
      return true;
    return isCompound && marks.some((mark) => mark.length > 2 && word.includes(mark));
  });
}

/** @type {(texts: string[], marks: string[]) => string} From the first of the texts that has a match. */
export function snippet(texts, marks) {
  let [text, found] = [texts[0] ?? "", matches("", marks)];
  for (const candidate of texts) {
    found = matches(candidate, marks).slice(0, 100);
    if (found.length) {
      text = candidate;
      break;
    }
  }
  let [best, start] = [0, 0];
  for (const first of found) {
    const inView = found.filter((other) => other.start >= first.start && other.end <= first.start + LENGTH - LEAD);
    const worth = new Set(inView.map((other) => other.word.slice(0, 5))).size;
    if (worth > best) [best, start] = [worth, first.start];
  }
  const sentence = text.lastIndexOf(". ", start);
  const from = start < 2 * LEAD ? 0 : start - sentence < 2 * LEAD ? sentence + 2 : boundary(text, start - LEAD);
  const to = from + LENGTH >= text.length ? text.length : boundary(text, from + LENGTH);
  return `${from && from !== sentence + 2 ? "…" : ""}${text.slice(from, to).trim()}${to < text.length ? "…" : ""}`;
}

/** @type {(text: string, at: number) => number} The next space, unless the script has none. */
function boundary(text, at) {
  const space = text.indexOf(" ", at);
  return space >= 0 && space < at + 25 ? space : at - Number(/[\udc00-\udfff]/.test(text[at]));
}
