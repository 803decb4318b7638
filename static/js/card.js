// A card made in the browser, like the one of templates/card.html.
import { paperUrl } from "../search/paper-page.js";
import { matchesIn } from "../search/snippet.js";
import { element } from "./dom.js";

/** @import { PaperPage } from "../search/paper-page.js" */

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

/**
 * @param {{slug: string, title: string, snippet: string, page: PaperPage | null}} paper
 * @param {{highlights?: string[], canOpen?: boolean}} [options] A card that can open shows the abstract on a click.
 * @returns {HTMLElement}
 */
export function card({ slug, title, snippet, page }, { highlights = [], canOpen = true } = {}) {
  const link = element("a", { href: paperUrl(slug) }, ...highlighted(title, highlights));
  const star = element("button", { type: "button", "data-star": "", "aria-label": "Star" });
  const read = element("button", { type: "button", "data-read": "", "aria-label": "Mark as read" });
  const article = element("article", { class: "card", "data-paper": slug });
  if (page?.aliases) article.dataset.aliases = page.aliases;
  article.append(element("h3", {}, link), element("div", { class: "marks" }, star, read));

  const text = highlighted(snippet, highlights);
  if (canOpen && page?.abstract) {
    const summary = element("summary", {}, element("span", {}, ...text));
    article.append(element("details", {}, summary, element("div", { class: "prose" })));
  } else if (snippet) {
    article.append(element("p", { class: "snippet" }, ...text));
  }
  const note = page?.copyOf("[data-notes] > p") ?? [];
  if (page && note.length) {
    article.append(element("p", { class: "voice" }, element("b", {}, ...page.copyOf("[data-voice]")), " ", ...note));
  }
  if (page) article.append(element("p", { class: "meta" }, ...page.copyOf("[data-meta]")));
  return article;
}
