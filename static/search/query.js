// Reading a query as site_builder/analyse/query/syntax.py does, except that nothing here is a syntax error.
import { identifiersIn } from "./identifiers.js";
import { FILTERS, speltOut } from "./shorthand.js";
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
 * @property {"tooLong" | "not" | "or" | "unknownFilter" | "noValue" | "noDate" | "unknownHas" | "unknownTopic"
 *   | "similarTopics" | "unknownIdentifier" | "unknownName" | "completedName"} kind
 * @property {string} text
 * @property {string[]} [choices]
 */
/**
 * @typedef {object} Piece A part, with the brackets and the minus around it.
 * @property {string[]} opening
 * @property {boolean} hasMinus
 * @property {Part} part
 * @property {number} closing
 * @property {boolean} isBeforeQuote
 */
/** @typedef {{tree: Node, parts: Part[], notices: Notice[]}} Query */

export const LONGEST_QUERY = 2000;
const MOST_NESTING = 100;

// `cache`, `"memory wall"`, `(-topic:theory`
const OPENING = String.raw`(?<opening>(?:-?\()*)`;
const MINUS = String.raw`(?<minus>-(?=[\w"\u00c0-\u1fff\u3040-\ud7ff]))?`;
const FILTER = String.raw`(?:(?<filter>${FILTERS.join("|")}): *(?=\S))?`;
const VALUE = String.raw`(?:"(?<quoted>[^"]*)"(?<after>\)*)|"?(?<bare>[^\s"]+))`;
const TOKEN = new RegExp(OPENING + MINUS + FILTER + VALUE, "gi");
const LIKE_A_FILTER = /^(?!https?:|arxiv:|doi:|pmid:)([a-z_]+):(?!:)/i;
const NEAR_MISS = new RegExp(`^(?:${FILTERS.join("|")}|autor|title|journal|abstract|keyword|date)s?$`, "i");
const NO_OPERATORS = ["or", "Or", "|", "||"];
const CLOSING = /(?<!\))(\)+)[.,;:!?]*$/;
const ENDS_IN_PUNCTUATION = /[ -)+-/:-@[-`{-~。]$/;

/** @type {(query: string) => Query} */
export function parse(query) {
  /** @type {Notice[]} */
  const notices = [];
  if (query.length > LONGEST_QUERY) notices.push({ kind: "tooLong", text: String(LONGEST_QUERY) });
  const tokens = tokensOf(speltOut(query.slice(0, LONGEST_QUERY)), notices);
  const tree = alternatives([...tokens], 0, false);
  return { tree, parts: tokens.filter((token) => typeof token !== "string").filter(isPart), notices };
}

/** @type {(node: Node) => node is Part} */
export const isPart = (node) => "text" in node;

/** @type {(query: string, notices: Notice[]) => (Part | string)[]} */
function tokensOf(query, notices) {
  const pieces = [...query.matchAll(TOKEN)].map(pieceOf);
  const isReference = pieces.some(({ part }) => part.kind === "id");
  return pieces.flatMap((piece) => {
    const notice = check(piece, isReference);
    if (notice) notices.push(notice);
    const own = notice?.kind === "noValue" ? [] : operatorOrPart(piece);
    return [...piece.opening, ...own, ...")".repeat(piece.closing)];
  });
}

/** @type {(found: RegExpExecArray) => Piece} */
function pieceOf(found) {
  const { opening, minus, filter, quoted, after, bare } = found.groups ?? {};
  const { text, closing } = bare ? withoutClosingBrackets(bare) : { text: quoted, closing: after.length };
  const identifiers = filter ? [] : identifiersIn(text);
  const kind = filter?.toLowerCase() ?? (identifiers.length ? "id" : bare ? "words" : "phrase");
  const next = found.input[found.index + found[0].length];
  const part = {
    kind,
    text,
    words: kind === "words" ? pairIdeographs(words(text)) : words(text),
    identifiers,
    isNegated: false,
    isUnfinished: !next && !ENDS_IN_PUNCTUATION.test(found[0]),
  };
  return {
    opening: opening.match(/-?\(/g) ?? [],
    hasMinus: Boolean(minus),
    part,
    closing,
    isBeforeQuote: next === '"',
  };
}

/**
 * Points out what was meant as an operator or a filter, and is none. In a pasted reference it is only prose.
 * @type {(piece: Piece, isReference: boolean) => Notice | undefined}
 */
function check(piece, isReference) {
  const { kind, text, isUnfinished } = piece.part;
  if (FILTERS.includes(kind) && !piece.part.words.length) return { kind: "noValue", text: kind };
  if (kind !== "words") return undefined;
  if (NO_OPERATORS.includes(text) && !isReference && !isUnfinished) return { kind: "or", text };
  if (text === "NOT" && !piece.hasMinus) return { kind: "not", text };
  const name = nameMeantAsFilter(piece, isReference);
  if (FILTERS.includes(name)) return { kind: "noValue", text: name };
  return name ? { kind: "unknownFilter", text: name, choices: FILTERS } : undefined;
}

/**
 * That of `writer:ada`, `writer: ada` or `Authors: Ada`, but not of the title "Weave: Quick Models".
 * @type {(piece: Piece, isReference: boolean) => string}
 */
function nameMeantAsFilter({ part, isBeforeQuote }, isReference) {
  const [withColon, name] = LIKE_A_FILTER.exec(part.text) ?? [];
  if (!name) return "";
  const hasValue = withColon !== part.text || isBeforeQuote;
  const isNoTitle = name === name.toLowerCase() || NEAR_MISS.test(name);
  return hasValue || (isNoTitle && !isReference) ? name.toLowerCase() : "";
}

/** @type {(piece: Piece) => (Part | string)[]} */
function operatorOrPart({ part, hasMinus }) {
  if (["OR", "AND"].includes(part.text) && part.kind === "words" && !hasMinus) return part.text === "OR" ? ["OR"] : [];
  if (!part.words.length) return [];
  return hasMinus ? ["-(", part, ")"] : [part];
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
