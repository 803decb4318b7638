// Marking a query's words in a text.
import { matchesIn } from "../search/snippet.js";
import { element } from "./dom.js";

/**
 * A text in pieces, with each highlighted word in a `<mark>`.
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
