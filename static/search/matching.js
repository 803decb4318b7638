// Which papers match a query. site_builder/analyse/query/ must find the same; tests/test_exact_search.py tries both.
import { papersWithFilter } from "./filters.js";
import { LONGEST_SHORT_QUERY } from "./meaning.js";
import { papersWithPhrase } from "./phrases.js";
import { isPart } from "./query.js";

/** @import { Index } from "./index.js" */
/** @import { Word } from "./meaning.js" */
/** @import { Node, Part, Query } from "./query.js" */
/** @typedef {Uint8Array} Fits For each paper, one of FIT. */

/** How well a paper fits. With SOME it meets all filters and phrases, but lacks words. */
export const FIT = { none: 0, some: 1, all: 2 };
const PROSE_FROM_WORDS = LONGEST_SHORT_QUERY + 2;
const EITHER_IF_REPEATED = ["year", "topic", "id"];
const COMPARISON = /^=?[<>≤≥]/; // `year:>2020 year:<2023` means both.

/** @type {(node: Node) => boolean} */
const isEitherIfRepeated = (node) =>
  isPart(node) && (node.kind === "id" || (EITHER_IF_REPEATED.includes(node.kind) && !COMPARISON.test(node.text)));

/**
 * The papers of each filter, identifier and phrase.
 * @type {(index: Index, query: Query) => Promise<Map<Part, number[]>>}
 */
export async function conditionsOf(index, { parts, notices }) {
  const conditions = parts.filter((part) => part.kind !== "words");
  const papers = await Promise.all(
    conditions.map((part) =>
      part.kind === "phrase" ? papersWithPhrase(index, part.text) : papersWithFilter(index, part, notices),
    ),
  );
  return new Map(conditions.map((part, at) => [part, papers[at]]));
}

/** @type {(index: Index, query: Query, wanted: Word[], conditions: Map<Part, number[]>) => Fits} */
export function fitsOf(index, { tree, parts }, wanted, conditions) {
  const total = index.meta.papers;
  // In a long question, quotation marks may be only punctuation.
  const plain = parts.filter((part) => part.kind === "words" && !index.stopWords.has(part.words[0]));
  const isProse = plain.length >= PROSE_FROM_WORDS;

  /** @type {(node: Node) => boolean} */
  function mayBeLacking(node) {
    if (isPart(node)) return node.kind === "words" || (isProse && node.kind === "phrase" && !node.isNegated);
    return node.kind === "all" && node.children.every(mayBeLacking);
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
    const repeated = EITHER_IF_REPEATED.map((kind) =>
      nodes.filter((node) => node.kind === kind && isEitherIfRepeated(node)),
    );
    // Words beside an identifier are the rest of a pasted reference.
    const hasIdentifier = nodes.some((node) => node.kind === "id");
    const others = nodes.filter((node) => {
      if (node.kind === "phrase") return !hasIdentifier;
      if (node.kind !== "words") return !isEitherIfRepeated(node);
      return !hasIdentifier && wanted.some((word) => word.part === node && word.isNeeded);
    });
    const needed = [
      ...repeated.filter((same) => same.length).map((same) => best(same.map(fit), total)),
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
