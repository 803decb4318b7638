// What a reader typed, as parts. Every input is a query: what is no operator is a word.
import { isIdeograph, words } from "./words.js";

/**
 * @typedef {{kind: "words" | "phrase" | "id" | "topic" | "author" | "year" | "has",
 *   text: string, words: string[], negated: boolean, open: boolean}} Part
 * A part is `open` if the reader may still be typing it.
 */

const LONGEST = 2000;
const PART = /(-(?=[\p{L}\p{N}"]))?(?:(topic|author|year|has):)?(?:"([^"]*)"|(\S+))/giu;
const ARXIV = /(?:^|arxiv[:.]|\/)(\d{4}\.\d{1,5}|[a-z-]+(?:\.[a-z]{2})?\/\d{7})(?:v\d+)?(?:\.pdf|[/.,)])?$/;
const DOI = /(?:^|doi:|doi\.org\/)(10\.\d{4,9}\/\S*?)[.,]?$/;

/** @type {(text: string) => string | undefined} */
function identifier(text) {
  const lower = text.toLowerCase();
  const doi = DOI.exec(lower)?.[1];
  return doi && !doi.startsWith("10.48550/") ? doi : ARXIV.exec(lower)?.[1].replace(/\.[a-z]{2}\//, "/");
}

/** Chinese and Japanese have no spaces, so their words are taken to be each two neighbouring characters.
 * @type {(found: string[]) => string[]} */
function paired(found) {
  return found.flatMap((word, at) => {
    if (!isIdeograph(word)) return [word];
    if (isIdeograph(found[at + 1] ?? "")) return [word + found[at + 1]];
    return isIdeograph(found[at - 1] ?? "") ? [] : [word];
  });
}

/** @type {(query: string) => Part[]} */
export function parse(query) {
  const text = query.slice(0, LONGEST).replace(/[“”„]/g, '"');
  return [...text.matchAll(PART)].flatMap((found) => {
    const [whole, minus, operator, quoted, bare] = found;
    const id = operator ? undefined : identifier(quoted ?? bare);
    const kind = /** @type {Part["kind"]} */ (operator?.toLowerCase() ?? (id ? "id" : bare ? "words" : "phrase"));
    const folded = words(quoted ?? bare);
    const open = found.index + whole.length === text.length && /[\p{L}\p{N}*]$/u.test(whole);
    const part = {
      kind,
      text: id ?? quoted ?? bare,
      words: kind === "words" && !minus ? paired(folded) : folded,
      negated: !!minus,
      open,
    };
    return folded.length ? [part] : [];
  });
}

/** The term under which a paper with this very title is indexed.
 * @type {(title: string, stopWords: Set<string>) => string} */
export function titleTerm(title, stopWords) {
  const found = words(title.slice(0, LONGEST));
  let crc = -1;
  for (const byte of new TextEncoder().encode(found.join(""))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return `${found.find((word) => !stopWords.has(word)) ?? ""}:=${(~crc >>> 0).toString(16)}`;
}
