// A paper's own page is the one place that has its text. Snippets, opened cards and the reading list read it there.
import { textIn } from "./plain-text.js";

/**
 * @typedef {object} PaperPage
 * @property {string} slug Not the one asked for, if that paper was merged into this.
 * @property {string} title
 * @property {string} shortTitle None if the title has it.
 * @property {string} standing A word such as "Retracted", or none.
 * @property {string} aliases The slugs of papers merged into this one, with spaces between.
 * @property {string} abstract
 * @property {string} summary
 * @property {string} notes
 * @property {string} byline
 * @property {string[]} authors
 * @property {boolean} hasMoreAuthors Whether the byline goes on after the last name, as with "et al.".
 * @property {string} organization
 * @property {string} keySentence
 * @property {string} bibtex
 * @property {() => {by: string, paragraph: Node[]}[]} shortNotes The first paragraph of each editor's note.
 * @property {(selector: string) => Node[]} copyOf What an element holds, fit to be placed on any page.
 */

const MOST_CACHED = 2000;
const TIMEOUT_MS = 8000;
const DESCRIPTION_TAG = /<meta name="description"[^>]*>/;
const HAS_HOST = /^(?:[a-z][\w+.-]*:|\/\/)/i;
const SIGNS_OF_A_PAPER = "[data-slug], [data-abstract], [data-byline], [data-moved-to]";
const MAIN_UP_TO_ASIDE = /<main[\s\S]*?(?=<aside|<\/main>)/;

/** @type {Map<string, Promise<PaperPage | null>>} */
const cache = new Map();
/** @type {RequestCache} */
let browserCache = "default";

/** After a new deployment, the pages that were fetched so far are out of date, in the browser's cache too. */
export function forgetPages() {
  cache.clear();
  browserCache = "no-cache";
}

/** @type {(slug: string) => string} */
export const paperUrl = (slug) => new URL(`../papers/${encodeURIComponent(slug)}/`, import.meta.url).href;

/**
 * Returns a paper's page, or null if the site no longer has it. Rejects if it cannot be fetched.
 * @type {(slug: string) => Promise<PaperPage | null>}
 */
export function loadPaper(slug) {
  if (cache.size > MOST_CACHED) cache.clear();
  const page = cache.get(slug) ?? fetchPaper(slug, { followsMerge: true });
  cache.set(slug, page);
  page.catch(() => {
    cache.delete(slug);
    browserCache = "reload"; // The browser may have kept a wrong reply.
  });
  return page;
}

/** @type {(slug: string, options: {followsMerge: boolean}) => Promise<PaperPage | null>} */
async function fetchPaper(slug, { followsMerge }) {
  const url = paperUrl(slug);
  const reply = await fetch(url, { cache: browserCache, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const html = await reply.text(); // An error's text is read too, or its request stays open.
  if (reply.status === 404) return null;
  if (!reply.ok) throw new Error(`${url} gave status ${reply.status}`);
  const page = parsePage(html);
  const movedTo = attributeIn(page, "data-moved-to");
  if (movedTo && followsMerge) return fetchPaper(movedTo, { followsMerge: false });
  // A network's login page, or a host's page of errors, may come with status 200.
  if (!page.querySelector(SIGNS_OF_A_PAPER)) throw new Error(`${url} gave another page`);
  const abstract = textIn(page, "[data-abstract]");
  const summary = textIn(page, "[data-summary]");
  const comments = [...page.querySelectorAll("[data-comment]")].map((comment) => textIn(comment, ".prose"));
  const description = page.querySelector('meta[name="description"]')?.getAttribute("content") ?? "";
  return {
    slug,
    title: textIn(page, "h1"),
    shortTitle: textIn(page, "[data-short-title]"),
    standing: textIn(page, "[data-meta] .retracted"),
    aliases: attributeIn(page, "data-aliases"),
    abstract,
    summary,
    notes: [textIn(page, "[data-notes]"), ...comments].join(" ").trim(),
    byline: textIn(page, "[data-byline]"),
    authors: [...page.querySelectorAll("[data-byline] a")].map((link) => link.textContent ?? ""),
    hasMoreAuthors: /[^ ·]/.test(page.querySelector("[data-byline] a:last-of-type")?.nextSibling?.textContent ?? ""),
    organization: textIn(page, "[data-organization]"),
    keySentence: abstract || summary ? description : "",
    bibtex: page.querySelector("[data-bibtex]")?.textContent ?? "",
    shortNotes: () => shortNotes(page, url),
    copyOf: (selector) => copyContents(page.querySelector(selector), url),
  };
}

/** @type {(page: DocumentFragment, url: string) => {by: string, paragraph: Node[]}[]} */
function shortNotes(page, url) {
  const paragraphs = page.querySelectorAll(":is([data-notes], [data-signed]) > p:first-of-type");
  return [...paragraphs].map((paragraph) => ({
    by: paragraph.parentElement?.querySelector(":scope > [data-by]")?.textContent ?? textIn(page, "[data-voice]"),
    paragraph: copyContents(paragraph, url),
  }));
}

/** @type {(html: string) => DocumentFragment} */
function parsePage(html) {
  // Without its head, menu and related papers, a page parses in half the time.
  const description = DESCRIPTION_TAG.exec(html)?.[0] ?? "";
  const main = MAIN_UP_TO_ASIDE.exec(html)?.[0] ?? "";
  const mainIsEnough = main.includes("data-abstract") || main.includes("data-moved-to");
  const template = document.createElement("template");
  template.innerHTML = mainIsEnough ? description + main : html;
  return template.content;
}

/** @type {(page: DocumentFragment, name: string) => string} */
const attributeIn = (page, name) => page.querySelector(`[${name}]`)?.getAttribute(name) ?? "";

/**
 * Returns copies of an element's children, with relative links made absolute.
 * @type {(original: Element | null, pageUrl: string) => Node[]}
 */
function copyContents(original, pageUrl) {
  if (!original) return [];
  const copy = /** @type {Element} */ (original.cloneNode(true));
  for (const node of copy.querySelectorAll("[href], [src]")) {
    const name = node.hasAttribute("href") ? "href" : "src";
    const address = node.getAttribute(name) ?? "";
    if (!HAS_HOST.test(address)) node.setAttribute(name, new URL(address, pageUrl).href);
  }
  for (const node of copy.querySelectorAll("[id]")) node.removeAttribute("id");
  return [...copy.childNodes];
}
