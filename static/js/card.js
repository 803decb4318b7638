// A card made in the browser, like the one of templates/card.html.
import { paperUrl } from "../search/paper-page.js";
import { matches } from "../search/snippet.js";
import { element } from "./dom.js";

/** @import { PaperPage } from "../search/paper-page.js" */

/** @type {(text: string, marks: string[]) => (Node | string)[]} */
export function highlighted(text, marks) {
  let at = 0;
  const parts = matches(text, marks).flatMap(({ start, end }) => {
    const before = text.slice(at, start);
    at = end;
    return [before, element("mark", {}, text.slice(start, end))];
  });
  return [...parts, text.slice(at)];
}

/** @type {(paper: {slug: string, title: string, snippet: string, page: PaperPage | null}, marks?: string[], expands?: boolean) => HTMLElement} */
export function card({ slug, title, snippet, page }, marks = [], expands = true) {
  const button = (/** @type {string} */ hook, /** @type {string} */ label) =>
    element("button", { type: "button", [hook]: "", "aria-label": label });
  const node = element(
    "article",
    { class: "card", "data-paper": slug, ...(page?.aliases ? { "data-aliases": page.aliases } : {}) },
    element("h3", {}, element("a", { href: paperUrl(slug) }, ...highlighted(title, marks))),
    element("div", { class: "marks" }, button("data-star", "Star"), button("data-read", "Mark as read")),
  );
  const lead = highlighted(snippet, marks);
  if (expands && page?.abstract)
    node.append(
      element("details", {}, element("summary", {}, element("span", {}, ...lead)), element("div", { class: "prose" })),
    );
  else if (snippet) node.append(element("p", { class: "snippet" }, ...lead));
  if (page) node.append(element("p", { class: "meta" }, ...page.copyOf("[data-meta]")));
  return node;
}
