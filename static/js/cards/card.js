// A card that is made in the browser looks like that of templates/card.html.
import { isAskedFor } from "../../search/names.js";
import { paperUrl } from "../../search/paper-page.js";
import { element } from "../dom.js";
import { gettext, inPieces, ngettext } from "../language.js";
import { highlighted } from "./highlight.js";

/** @import { PaperPage } from "../../search/paper-page.js" */
/** @typedef {{slug: string, title: string, snippet: string, page: PaperPage | null}} Shown */
/**
 * @typedef {object} Options
 * @property {string[]} [highlights]
 * @property {string[][]} [authors] The words of each name that was asked for.
 * @property {boolean} [canOpen] A card that can open shows the abstract on a click.
 */

const FIRST_AUTHORS = 3;

/** @type {(paper: Shown, options?: Options) => HTMLElement} */
export function card(paper, options = {}) {
  const { slug, title } = paper;
  const link = element("a", { href: paperUrl(slug) }, ...highlighted(title, options.highlights ?? []));
  const article = element("article", { class: "card", "data-paper": slug });
  article.append(element("h3", {}, link), element("div", { class: "marks" }));
  fillCard(article, paper, options);
  return article;
}

/**
 * Adds to a card all that stands below its title.
 * @type {(article: HTMLElement, paper: Shown, options: Options) => void}
 */
export function fillCard(article, { snippet, page }, { highlights = [], authors = [], canOpen = true }) {
  if (page?.aliases) article.dataset.aliases = page.aliases;
  if (page?.shortTitle) {
    const name = element("span", { class: "short-title" }, ...highlighted(page.shortTitle, highlights));
    article.querySelector("h3")?.append(" ", name);
  }
  const text = highlighted(snippet, highlights);
  const isFromByline = page?.byline.includes(snippet.replaceAll("…", "").trim()); // The authors are shown below.
  if (canOpen && page?.abstract) {
    const summary = element("summary", {}, element("span", {}, ...text));
    article.append(element("details", {}, summary));
  } else if (snippet && !isFromByline) {
    article.append(element("p", { class: "snippet" }, ...text));
  }
  if (!page) return;
  for (const { by, paragraph } of page.shortNotes()) {
    article.append(element("p", { class: "voice" }, element("b", {}, by), " ", ...paragraph));
  }
  const meta = element("p", { class: "meta" }, ...page.copyOf("[data-meta]"));
  const names = shortByline(page, highlights, authors);
  if (names.length) meta.insertBefore(element("span", {}, ...names), meta.querySelector("a, .venue"));
  article.append(meta);
  const fields = page.copyOf("[data-fields]").filter((node) => node instanceof HTMLElement && "onCard" in node.dataset);
  if (fields.length) article.append(element("p", { class: "fields" }, ...fields));
}

/**
 * Returns the first authors, and any further one that was asked for.
 * @type {(page: PaperPage, highlights: string[], asked: string[][]) => (Node | string)[]}
 */
function shortByline({ authors, hasMoreAuthors, organization }, highlights, asked) {
  if (!authors.length) return organization ? highlighted(organization, highlights) : [];
  const shown = authors.flatMap((name, at) => {
    const pieces = isAskedFor(asked, name) ? [element("mark", {}, name)] : highlighted(name, highlights);
    const isMarked = pieces.some((piece) => piece instanceof Node);
    return isMarked || at < FIRST_AUTHORS || authors.length === FIRST_AUTHORS + 1 ? [pieces] : [];
  });
  const listed = shown.flatMap((pieces, at) => (at ? [", ", ...pieces] : pieces));
  const others = authors.length - shown.length;
  if (!others && !hasMoreAuthors) return listed;
  // The names may be elements, so their placeholder is left for `inPieces`.
  const counted = ngettext("%(names)s and %(num)s more", "%(names)s and %(num)s more", others, { names: "%(names)s" });
  return inPieces(hasMoreAuthors ? gettext("%(names)s et al.") : counted, { names: listed }).flat();
}
