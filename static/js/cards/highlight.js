// A query's words are marked in titles, snippets and bylines.
import { matchesIn } from "../../search/results.js";
import { element } from "../dom.js";

/**
 * Returns a text in pieces, with each highlighted word in a `<mark>`.
 * @type {(text: string, highlights: string[]) => (Node | string)[]}
 */
export function highlighted(text, highlights) {
  const pieces = [];
  let at = 0;
  for (const { start, end } of matchesIn(text, highlights)) {
    pieces.push(text.slice(at, start), element("mark", {}, text.slice(start, end)));
    at = end;
  }
  return [...pieces, text.slice(at)];
}
