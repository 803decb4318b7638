// This decides which papers match a query. site_builder/analyse/query/ must find the same, and one table tests both.
import { slugIn } from "./identifiers.js";
import { LONGEST_SHORT_QUERY } from "./meaning.js";
import { papersWithPhrase } from "./phrases.js";
import { isPart } from "./query.js";

/** @import { Index } from "./index.js" */
/** @import { Word } from "./meaning.js" */
/** @import { Node, Notice, Part, Query } from "./query.js" */
/** @typedef {Uint8Array} Fits For each paper, one of FIT. */

/** A paper that fits `some` meets all filters and phrases, but lacks words. */
export const FIT = { none: 0, some: 1, all: 2 };
const PROSE_FROM_WORDS = LONGEST_SHORT_QUERY + 2;
const COMPARISON = /^=?[<>≤≥]/; // `year:>2020 year:<2023` means both.

/**
 * Returns the papers of each filter, identifier and phrase.
 * @type {(index: Index, query: Query) => Promise<Map<Part, number[]>>}
 */
export async function conditionsOf(index, { parts, filters, notices }) {
  const conditions = parts.filter((part) => part.kind !== "words");
  const papers = await Promise.all(
    conditions.map((part) => {
      if (part.filter) return filters[part.filter].select(index, part, notices);
      return part.kind === "id" ? papersWithIdentifier(index, part, notices) : papersWithPhrase(index, part.text);
    }),
  );
  return new Map(conditions.map((part, at) => [part, papers[at]]));
}

/**
 * Returns the paper with this identifier, or else those that mention it, or whose own starts with what is being typed.
 * @type {(index: Index, part: Part, notices: Notice[]) => Promise<number[]>}
 */
async function papersWithIdentifier(index, { text, identifiers, isUnfinished, isNegated }, notices) {
  const labels = identifiers.map((identifier) => `:id:${identifier}`);
  const [named, bySlug] = await Promise.all([
    index.papersWithAny(labels),
    index.numbersOf([slugIn(text)].filter(Boolean)),
  ]);
  const own = [...named, ...bySlug.values()];
  if (own.length || isNegated) return own;
  notices.push({ kind: "unknownIdentifier", text: identifiers[0] });
  const longer = isUnfinished ? await index.termsStartingWith(labels[0]) : [];
  return longer.length ? longer.flatMap((term) => [...term.papers]) : papersWithPhrase(index, identifiers[0]);
}

/** @type {(index: Index, query: Query, wanted: Word[], conditions: Map<Part, number[]>) => Fits} */
export function fitsOf(index, { tree, parts, filters }, wanted, conditions) {
  const total = index.meta.papers;
  // In a long question, quotation marks may be only punctuation.
  const plain = parts.filter((part) => part.kind === "words" && !index.stopWords.has(part.words[0]));
  const isProse = plain.length >= PROSE_FROM_WORDS;

  /** @type {(node: Node) => boolean} */
  function mayBeLacking(node) {
    if (isPart(node)) return node.kind === "words" || (isProse && node.kind === "phrase" && !node.isNegated);
    return node.kind === "all" && node.children.every(mayBeLacking);
  }

  /** @type {(node: Node) => node is Part} */
  function isEitherIfRepeated(node) {
    if (!isPart(node)) return false;
    if (!node.filter) return node.kind === "id";
    return Boolean(filters[node.filter].isEitherIfRepeated) && !COMPARISON.test(node.text);
  }

  /** @type {(node: Node) => Fits} */
  function fit(node) {
    if (!isPart(node)) {
      if (node.kind === "all") return fitAll(node.children);
      if (node.kind === "either") return best(node.children.map(fit), total);
      return fit(node.children[0]).map((own) => (own === FIT.all ? FIT.none : FIT.all));
    }
    const own = wanted.filter((word) => word.part === node && word.isNeeded).map((word) => fitOfWord(word, total));
    if (node.kind === "words") return together(own, total);
    const fits = mayBeLacking(node) ? best(own, total).map((one) => Math.min(one, FIT.some)) : new Uint8Array(total);
    for (const paper of conditions.get(node) ?? []) fits[paper] = FIT.all;
    return fits;
  }

  /** @type {(nodes: Node[]) => Fits} */
  function fitAll(nodes) {
    const repeatable = nodes.filter(isEitherIfRepeated);
    const names = new Set(repeatable.map((part) => part.filter));
    const repeated = [...names].map((name) => repeatable.filter((part) => part.filter === name));
    // Words beside an identifier are the rest of a pasted reference.
    const hasIdentifier = nodes.some((node) => node.kind === "id");
    const others = nodes.filter((node) => {
      if (node.kind === "phrase") return !hasIdentifier;
      if (node.kind !== "words") return !isEitherIfRepeated(node);
      return !hasIdentifier && wanted.some((word) => word.part === node && word.isNeeded);
    });
    const needed = [
      ...repeated.map((same) => best(same.map(fit), total)),
      ...others.filter((node) => !mayBeLacking(node)).map(fit),
      together(others.filter(mayBeLacking).map(fit), total),
    ];
    return needed.reduce((a, b) => a.map((own, paper) => Math.min(own, b[paper])));
  }

  return fit(tree);
}

/** @type {(word: Word, total: number) => Fits} */
function fitOfWord(word, total) {
  const fits = new Uint8Array(total);
  for (const { term, onlyIn, isPartial } of word.matches) {
    for (const paper of onlyIn ?? term.papers) fits[paper] = Math.max(fits[paper], isPartial ? FIT.some : FIT.all);
  }
  return fits;
}

/** @type {(lists: Fits[], total: number) => Fits} */
function best(lists, total) {
  return lists.reduce((a, b) => a.map((own, paper) => Math.max(own, b[paper])), new Uint8Array(total));
}

/**
 * A paper that fits some lists and not others has some of the words.
 * @type {(lists: Fits[], total: number) => Fits}
 */
function together([first, ...others], total) {
  const fits = first ?? new Uint8Array(total).fill(FIT.all);
  for (const other of others) {
    for (let paper = 0; paper < total; paper++) if (fits[paper] !== other[paper]) fits[paper] = FIT.some;
  }
  return fits;
}
