// Splitting what a reader typed into parts. Nothing is a syntax error: what is no operator is a word.
import { isIdeograph, words } from "./words.js";

/**
 * @typedef {object} Part What stands between spaces, or in quotation marks.
 * @property {"words" | "phrase" | "id" | "topic" | "author" | "year" | "has"} kind
 * @property {string} text Without its minus, operator and quotation marks.
 * @property {string[]} words At least one; `KV-cache` has two.
 * @property {boolean} isNegated
 * @property {boolean} isUnfinished The reader may still be typing it.
 */

const LONGEST_QUERY = 2000;

// `cache`, `"memory wall"`, `-topic:theory`
const MINUS = String.raw`(?<minus>-(?=[\p{L}\p{N}"]))`;
const OPERATOR = "(?:(?<operator>topic|author|year|has):)";
const VALUE = String.raw`(?:"(?<quoted>[^"]*)"|(?<bare>\S+))`;
const PART = new RegExp(`${MINUS}?${OPERATOR}?${VALUE}`, "giu");
const ENDS_IN_WORD = /[\p{L}\p{N}*]$/u;

// `2501.10000`, `arxiv:math.gt/0309136`, `arxiv.org/pdf/2501.10000v2.pdf`
const ARXIV_START = "(?:^|arxiv[:.]|/)";
const NEW_ARXIV_ID = String.raw`\d{4}\.\d{1,5}`;
const OLD_ARXIV_ID = String.raw`[a-z-]+(?:\.[a-z]{2})?/\d{7}`;
const ARXIV_END = String.raw`(?:v\d+)?(?:\.pdf|[/.,)])?$`;
const ARXIV = new RegExp(`${ARXIV_START}(?<id>${NEW_ARXIV_ID}|${OLD_ARXIV_ID})${ARXIV_END}`);
const SUBJECT_CLASS = /\.[a-z]{2}\//; // The `.gt/` of `math.gt/0309136`.

// `10.1234/abc`, `doi:10.1234/abc`, `https://doi.org/10.1234/abc.`
const DOI = /(?:^|doi:|doi\.org\/)(?<id>10\.\d{4,9}\/\S*?)[.,]?$/;
const ARXIV_DOI_PREFIX = "10.48550/";

const CRC_POLYNOMIAL = 0xedb88320;

/** @type {(query: string) => Part[]} */
export function parse(query) {
  const text = query.slice(0, LONGEST_QUERY).replace(/[“”„]/g, '"');
  return [...text.matchAll(PART)].map((found) => partOf(found, text)).filter((part) => part.words.length > 0);
}

/** @type {(found: RegExpExecArray, query: string) => Part} */
function partOf(found, query) {
  const { minus, operator, quoted, bare } = found.groups ?? {};
  const value = quoted ?? bare;
  const id = operator ? undefined : identifierIn(value);
  /** @type {Part["kind"]} */
  let kind = bare ? "words" : "phrase";
  if (id) kind = "id";
  if (operator) kind = /** @type {Part["kind"]} */ (operator.toLowerCase());
  const whole = found[0];
  const endsQuery = found.index + whole.length === query.length;
  return {
    kind,
    text: id ?? value,
    words: kind === "words" && !minus ? pairIdeographs(words(value)) : words(value),
    isNegated: Boolean(minus),
    isUnfinished: endsQuery && ENDS_IN_WORD.test(whole),
  };
}

/**
 * The DOI or arXiv identifier in a text, as the index spells it.
 * @type {(text: string) => string | undefined}
 */
function identifierIn(text) {
  const lower = text.toLowerCase();
  const doi = DOI.exec(lower)?.groups?.id;
  if (doi && !doi.startsWith(ARXIV_DOI_PREFIX)) return doi;
  return ARXIV.exec(lower)?.groups?.id.replace(SUBJECT_CLASS, "/");
}

/**
 * Chinese and Japanese have no spaces, so their words are taken to be each two neighbouring characters.
 * @type {(found: string[]) => string[]}
 */
function pairIdeographs(found) {
  return found.flatMap((word, at) => {
    if (!isIdeograph(word)) return [word];
    const next = found[at + 1] ?? "";
    if (isIdeograph(next)) return [word + next];
    const endsLastPair = isIdeograph(found[at - 1] ?? "");
    return endsLastPair ? [] : [word];
  });
}

/**
 * The term under which a paper with exactly this title is indexed: `first-word:=checksum`.
 * It starts with a word of the title so that it lies in a shard which the search fetches anyway.
 * @type {(title: string, stopWords: Set<string>) => string}
 */
export function titleTerm(title, stopWords) {
  const titleWords = words(title.slice(0, LONGEST_QUERY));
  const firstWord = titleWords.find((word) => !stopWords.has(word)) ?? "";
  return `${firstWord}:=${crc32(titleWords.join("")).toString(16)}`;
}

/**
 * The standard CRC-32 of a text's UTF-8, as Python's zlib.crc32 gives it.
 * @type {(text: string) => number}
 */
function crc32(text) {
  let crc = 0xffffffff;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      const isOdd = (crc & 1) === 1;
      crc >>>= 1;
      if (isOdd) crc ^= CRC_POLYNOMIAL;
    }
  }
  return ~crc >>> 0; // Inverted, and read as unsigned.
}
