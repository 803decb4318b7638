// Reading a query as site_builder/analyse/query/syntax.py does, except that nothing here is a syntax error.
import { identifiersIn } from "./identifiers.js";
import { isIdeograph, words } from "./words.js";

/**
 * @typedef {object} Part What stands between spaces, or in quotation marks.
 * @property {string} kind "words", "phrase", "id", or one of FILTERS.
 * @property {string} text Without its minus, filter and quotation marks.
 * @property {string[]} words At least one; `KV-cache` has two.
 * @property {string[]} identifiers
 * @property {boolean} isNegated By its own minus, or by that of a bracket around it.
 * @property {boolean} isUnfinished The reader may still be typing it.
 */
/** @typedef {{kind: "all" | "either" | "not", children: Node[]}} Group */
/** @typedef {Part | Group} Node */
/**
 * @typedef {object} Notice Something in a query that was not understood. js/search-messages.js words it.
 * @property {"tooLong" | "not" | "unknownFilter" | "noValue" | "noDate" | "unknownHas" | "unknownTopic"
 *   | "similarTopics" | "unknownIdentifier"} kind
 * @property {string} text
 * @property {string[]} [choices]
 */
/** @typedef {{tree: Node, parts: Part[], notices: Notice[]}} Query */

export const LONGEST_QUERY = 2000;
const MOST_NESTING = 100;
const FILTERS = ["topic", "author", "venue", "tag", "year", "added", "category", "has"];

// `cache`, `"memory wall"`, `(-topic:theory`
const OPENING = String.raw`(?<opening>(?:-?\()*)`;
const MINUS = String.raw`(?<minus>-(?=[\w"\u00c0-\u1fff\u3040-\ud7ff]))?`;
const FILTER = String.raw`(?:(?<filter>${FILTERS.join("|")}): *(?=\S))?`;
const VALUE = String.raw`(?:"(?<quoted>[^"]*)"(?<after>\)*)|"?(?<bare>[^\s"]+))`;
const TOKEN = new RegExp(OPENING + MINUS + FILTER + VALUE, "gi");
const UNKNOWN_FILTER = /^(?!https?:|arxiv:|doi:|pmid:)([a-z_]+):(?!:)/i;
const NAMED_IDENTIFIER = /\b(pmid|doi|arxiv):? (?=\d)/gi; // `PMID: 123`
// `year: >= 2020`, `year:2020, 2022 - 2024`
const FIRST_DATE = String.raw`\b(?:year|added): ?(?:[<>=≥≤]+ ?)?\d[\d-]*`;
const FURTHER_DATE = String.raw`(?: ?(?:,|\.\.+|–|—|to) ?| - )\d{4}[\d-]*`;
const SPACED_DATES = new RegExp(`${FIRST_DATE}(?:${FURTHER_DATE})*`, "gi");
const CLOSING = /(?<!\))(\)+)[.,;:!?]*$/;
const ENDS_IN_PUNCTUATION = /[ -)+-/:-@[-`{-~。]$/;

/** @type {(query: string) => Query} */
export function parse(query) {
  const text = query
    .slice(0, LONGEST_QUERY)
    .replace(/\s+/g, " ")
    .replace(/[“”„]/g, '"')
    .replace(NAMED_IDENTIFIER, "$1:")
    .replace(SPACED_DATES, (dates) => dates.replaceAll(" ", ""));
  /** @type {Notice[]} */
  const notices = [];
  if (query.length > LONGEST_QUERY) notices.push({ kind: "tooLong", text: String(LONGEST_QUERY) });
  const tokens = [...text.matchAll(TOKEN)].flatMap((found) => tokensOf(found, notices));
  const tree = alternatives([...tokens], 0, false);
  return { tree, parts: tokens.filter((token) => typeof token !== "string").filter(isPart), notices };
}

/** @type {(node: Node) => node is Part} */
export const isPart = (node) => "text" in node;

/**
 * A part, with the brackets and the minus around it.
 * @type {(found: RegExpExecArray, notices: Notice[]) => (Part | string)[]}
 */
function tokensOf(found, notices) {
  const { opening, minus, filter, quoted, after, bare } = found.groups ?? {};
  const { text, closing } = bare ? withoutClosingBrackets(bare) : { text: quoted, closing: after.length };
  const [before, behind] = [opening.match(/-?\(/g) ?? [], ")".repeat(closing)];
  if (bare && !filter && !minus) {
    if (text === "OR") return [...before, text, ...behind];
    if (text === "AND") return [...before, ...behind];
    if (text === "NOT") notices.push({ kind: "not", text });
  }
  const identifiers = filter ? [] : identifiersIn(text);
  const kind = filter?.toLowerCase() ?? (identifiers.length ? "id" : bare ? "words" : "phrase");
  const end = found.index + found[0].length;
  const name = kind === "words" ? UNKNOWN_FILTER.exec(text)?.[1] : undefined;
  if (name && !FILTERS.includes(name.toLowerCase())) {
    const hasValue = text.length > name.length + 1 || found.input[end] === '"'; // Unlike "Weave: Quick Models".
    if (hasValue) notices.push({ kind: "unknownFilter", text: name, choices: FILTERS });
  } else if (name || (filter && !words(text).length)) {
    notices.push({ kind: "noValue", text: name ?? filter });
    return [...before, ...behind];
  }
  const part = {
    kind,
    text,
    words: kind === "words" ? pairIdeographs(words(text)) : words(text),
    identifiers,
    isNegated: false,
    isUnfinished: end === found.input.length && !ENDS_IN_PUNCTUATION.test(found[0]),
  };
  if (!part.words.length) return [...before, ...behind];
  return [...before, ...(minus ? ["-(", part, ")"] : [part]), ...behind];
}

/**
 * That of `O(n)` stays.
 * @type {(text: string) => {text: string, closing: number}}
 */
function withoutClosingBrackets(text) {
  const found = CLOSING.exec(text);
  const closing = Math.min(found?.[1].length ?? 0, text.split(")").length - text.split("(").length);
  if (!found || closing <= 0) return { text, closing: 0 };
  return { text: text.slice(0, found.index + found[1].length - closing), closing };
}

/**
 * Takes tokens up to the closing bracket. `a b OR c` is `(a b) OR c`. A bracket may be left open, or stand alone.
 * @type {(tokens: (Part | string)[], depth: number, isNegated: boolean) => Group}
 */
function alternatives(tokens, depth, isNegated) {
  /** @type {Node[][]} */
  const lists = [[]];
  for (let token = tokens.shift(); token && !(token === ")" && depth > 0); token = tokens.shift()) {
    const list = lists[lists.length - 1];
    if (typeof token !== "string") {
      token.isNegated = isNegated;
      if (isNegated && token.kind === "words") token.kind = "phrase"; // After a minus, a word is meant as written.
      list.push(token);
    } else if (token === "OR") {
      lists.push([]);
    } else if (token !== ")" && depth < MOST_NESTING) {
      const inner = alternatives(tokens, depth + 1, isNegated || token === "-(");
      if (token === "(" && inner.kind === "all")
        list.push(...inner.children); // Brackets without OR change nothing.
      else if (inner.children.length) list.push(token === "(" ? inner : { kind: "not", children: [inner] });
    }
  }
  /** @type {Group[]} */
  const children = lists.filter((list) => list.length).map((list) => ({ kind: "all", children: list }));
  return children.length === 1 ? children[0] : { kind: "either", children };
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
