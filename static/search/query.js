// A query is parsed as in site_builder/analyse/query/syntax.py, except that nothing here is a syntax error.
// The parser knows no filter by name; the caller says which there are.
import { identifiersIn } from "./identifiers.js";
import { isIdeograph, words } from "./words.js";

/** @typedef {Record<string, import("./filters.js").Filter>} Filters */
/**
 * @typedef {object} Part What stands between spaces, or in quotation marks.
 * @property {"words" | "phrase" | "id" | "filter"} kind
 * @property {string} filter The filter's name, or "" for a part of another kind.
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
 *   | "similarTopics" | "unknownIdentifier" | "unknownName" | "completedName" | "noNumber" | "noFlag"} kind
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
/** @typedef {{tree: Node, parts: Part[], filters: Filters, notices: Notice[]}} Query */

export const LONGEST_QUERY = 2000;
const MOST_NESTING = 100;

// `cache`, `"memory wall"`, `(-topic:theory`
const OPENING = String.raw`(?<opening>(?:-?\()*)`;
const MINUS = String.raw`(?<minus>-(?=[\w"\u00c0-\u1fff\u3040-\ud7ff]))?`;
const VALUE = String.raw`(?:"(?<quoted>[^"]*)"(?<after>\)*)|"?(?<bare>[^\s"]+))`;
const LIKE_A_FILTER = /^(?!https?:|arxiv:|doi:|pmid:)([a-z_]+):(?!:)/i;
const OTHER_SITES_FILTERS = ["autor", "title", "journal", "abstract", "keyword", "date"];
const NO_OPERATORS = ["or", "Or", "|", "||"];
const CLOSING = /(?<!\))(\)+)[.,;:!?]*$/;
const ENDS_IN_PUNCTUATION = /[ -)+-/:-@[-`{-~。]$/;

// These patterns find what people type loosely.
const START = "(?<![^ (])-?";
const QUOTATION_MARK = /[“”„‟«»‹›「」『』＂]/g;
const DASH_AS_MINUS = String.raw`(?<![^ (])[\u2010-\u2015\u2212\uff0d](?! |\d{4})`; // `–word`, but not `year:2020 –2022`
const NAMED_IDENTIFIER = /\b(pmid|doi|arxiv)(?: ?[:-]\**)? (?=\d)/gi; // `PMID: 123`
const BRACKETED = String.raw` ?\(((?:"[^"]*"|[^()"])+)(\)|$)`; // `(a OR b)`
const OPERATOR_OUTSIDE_QUOTES = / (OR|AND|or) (?=(?:[^"]*"[^"]*")*[^"]*$)/;
const FIRST_DATE = String.raw` ?\[?(?:[<>=≥≤]+ ?)?[\d*][\d-]*`; // `>= 2020`
const FURTHER_DATE = String.raw`(?: ?(?:,|\.\.+|–|—|to) ?| - | or )(?:\d{4}(?!\.?\d)[\d-]*|\*)`; // `, 2022 - 2024`
const NAME_WORD = String.raw`(?!(?:OR|AND|NOT|or|\|+)(?: |$)|-)[^ "():]+(?=[ )]|$)`;
const NAME = `( ?)(${NAME_WORD}(?: ${NAME_WORD})+)`;
const WITHIN_A_NAME = /^(?:of|the|on|in|for|and|&|et|v[ao]n|de[lnr]?|d[aiu]|dos|l[ae]|te[nr]|bin|al)$/;
const YEAR = /^(?:19|20)\d\d$/;

/** @type {(query: string, filters: Filters) => Query} */
export function parse(query, filters) {
  /** @type {Notice[]} */
  const notices = [];
  if (query.length > LONGEST_QUERY) notices.push({ kind: "tooLong", text: String(LONGEST_QUERY) });
  const tokens = tokensOf(speltOut(query.slice(0, LONGEST_QUERY), filters), Object.keys(filters), notices);
  const tree = alternatives([...tokens], 0, false);
  return { tree, parts: tokens.filter((token) => typeof token !== "string").filter(isPart), filters, notices };
}

/** @type {(node: Node) => node is Part} */
export const isPart = (node) => "text" in node;

/** @type {(query: string, filters: string[], notices: Notice[]) => (Part | string)[]} */
function tokensOf(query, filters, notices) {
  const filter = String.raw`(?:(?<filter>${anyOf(filters)}): *(?=\S))?`;
  const pieces = [...query.matchAll(new RegExp(OPENING + MINUS + filter + VALUE, "gi"))].map(pieceOf);
  const isReference = pieces.some(({ part }) => part.kind === "id");
  return pieces.flatMap((piece) => {
    const notice = check(piece, filters, isReference);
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
  const kind = filter ? "filter" : identifiers.length ? "id" : bare ? "words" : "phrase";
  const next = found.input[found.index + found[0].length];
  /** @type {Part} */
  const part = {
    kind,
    filter: filter?.toLowerCase() ?? "",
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
 * @type {(piece: Piece, filters: string[], isReference: boolean) => Notice | undefined}
 */
function check(piece, filters, isReference) {
  const { kind, filter, text, isUnfinished } = piece.part;
  if (filter && !piece.part.words.length) return { kind: "noValue", text: filter };
  if (kind !== "words") return undefined;
  if (NO_OPERATORS.includes(text) && !isReference && !isUnfinished) return { kind: "or", text };
  if (text === "NOT" && !piece.hasMinus) return { kind: "not", text };
  const name = nameMeantAsFilter(piece, filters, isReference);
  if (filters.includes(name)) return { kind: "noValue", text: name };
  return name ? { kind: "unknownFilter", text: name, choices: filters } : undefined;
}

/**
 * Returns the name in `writer:ada`, `writer: ada` or `Authors: Ada`, but not of the title "Weave: Quick Models".
 * @type {(piece: Piece, filters: string[], isReference: boolean) => string}
 */
function nameMeantAsFilter({ part, isBeforeQuote }, filters, isReference) {
  const [withColon, name] = LIKE_A_FILTER.exec(part.text) ?? [];
  if (!name) return "";
  const hasValue = withColon !== part.text || isBeforeQuote;
  const nearMiss = new RegExp(`^${anyOf([...filters, ...OTHER_SITES_FILTERS])}s?$`, "i");
  const isNoTitle = name === name.toLowerCase() || nearMiss.test(name);
  return hasValue || (isNoTitle && !isReference) ? name.toLowerCase() : "";
}

/** @type {(piece: Piece) => (Part | string)[]} */
function operatorOrPart({ part, hasMinus }) {
  if (["OR", "AND"].includes(part.text) && part.kind === "words" && !hasMinus) return part.text === "OR" ? ["OR"] : [];
  if (!part.words.length) return [];
  return hasMinus ? ["-(", part, ")"] : [part];
}

/**
 * Takes off the closing brackets, and counts them. That of `O(n)` stays.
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

/** @typedef {(all: string, ...groups: string[]) => string} Replacement */

/**
 * Rewrites what people type loosely, so that each part of the query is one token.
 * @type {(query: string, filters: Filters) => string}
 */
function speltOut(query, filters) {
  const names = Object.keys(filters);
  const ofSpans = anyOf(names.filter((name) => filters[name].takes === "span"));
  const ofNames = anyOf(names.filter((name) => ["name", "name and year"].includes(filters[name].takes)));
  let text = query.replace(/\s+/g, " ").replace(QUOTATION_MARK, '"').replace(NAMED_IDENTIFIER, "$1:");
  text = outsideQuotes(text, DASH_AS_MINUS, "g", () => "-");
  text = outsideQuotes(text, `(${START}${ofSpans}) ?(?=[<>=≥≤])`, "gi", (_, filter) => `${filter}:`); // `year>2024`
  text = outsideQuotes(text, `${START}(${anyOf(names)}):${BRACKETED}`, "gi", filterOnEachValue);
  text = outsideQuotes(text, String.raw`\b${ofSpans}:${FIRST_DATE}(?:${FURTHER_DATE})*`, "gi", datesWithoutSpaces);
  text = outsideQuotes(text, `${START}${ofNames}:`, "gi", (filter) => filter.toLowerCase());
  return outsideQuotes(text, `(${START}(${ofNames}):)${NAME}`, "g", (_, start, filter, gap, name) => {
    return start + nameInQuotes(gap, name, { mayHaveYear: filters[filter].takes === "name and year" });
  });
}

/** @type {(names: string[]) => string} */
const anyOf = (names) => `(?:${names.join("|")})`;

/** @type {(text: string, pattern: string, flags: string, replacement: Replacement) => string} */
function outsideQuotes(text, pattern, flags, replacement) {
  const either = new RegExp(`"[^"]*"|${pattern}`, flags);
  return text.replace(either, (all, ...groups) => (all[0] === '"' ? all : replacement(all, ...groups)));
}

/**
 * `venue:(a OR b)` is `(venue:"a" OR venue:"b")`.
 * @type {Replacement}
 */
function filterOnEachValue(all, filter, values, end) {
  const pieces = values
    .split(OPERATOR_OUTSIDE_QUOTES)
    .map((piece, at) => (at % 2 ? piece : `${filter}:"${piece.replaceAll('"', "").trim()}"`));
  const minus = all.startsWith("-") ? "-" : "";
  return `${minus}(${pieces.join(" ")}${end}`;
}

/** @type {Replacement} */
const datesWithoutSpaces = (all) => all.toLowerCase().replaceAll(" or ", ",").replaceAll(" ", "");

/** @type {(word: string) => boolean} */
const hasCapital = (word) => word[0] !== word[0].toLowerCase();

/**
 * A name that starts with a capital lasts as long as the capitals do. After a space, any other takes all words.
 * @type {(gap: string, text: string, options: {mayHaveYear: boolean}) => string}
 */
function nameInQuotes(gap, text, options) {
  const typed = text.split(" ");
  let length = gap ? typed.length : 1;
  if (hasCapital(typed[0])) length = lengthInCapitals(typed, options);
  if (length === 1) return gap + text;
  return [`"${typed.slice(0, length).join(" ")}"`, ...typed.slice(length)].join(" ");
}

/** @type {(typed: string[], options: {mayHaveYear: boolean}) => number} */
function lengthInCapitals(typed, { mayHaveYear }) {
  let length = 0;
  for (const [at, word] of typed.entries()) {
    if (hasCapital(word) || word === "al." || (mayHaveYear && YEAR.test(word))) length = at + 1;
    else if (!WITHIN_A_NAME.test(word)) break;
  }
  return length;
}
