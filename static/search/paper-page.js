// A paper's own page is the one place that has its text. Snippets, opened cards and the reading list read it there.

/**
 * @typedef {{slug: string, title: string, aliases: string, abstract: string, notes: string, byline: string,
 *   lead: string, bibtex: string, copyOf: (selector: string) => Node[]}} PaperPage
 * `copyOf` gives what an element holds, fit to be placed on any page.
 */

const MOST_KEPT = 2000;
/** @type {Map<string, Promise<PaperPage | null>>} */
const pages = new Map();

/** @type {(slug: string) => string} */
export const paperUrl = (slug) => new URL(`../papers/${encodeURIComponent(slug)}/`, import.meta.url).href;

/** @type {(slug: string) => Promise<PaperPage | null>} Null if the site no longer has it. A merged paper is followed. */
export function loadPaper(slug) {
  if (pages.size > MOST_KEPT) pages.clear();
  const page = pages.get(slug) ?? fetchPaper(slug, true);
  pages.set(slug, page);
  page.catch(() => pages.delete(slug));
  return page;
}

/** @type {(slug: string, mayMove: boolean) => Promise<PaperPage | null>} */
async function fetchPaper(slug, mayMove) {
  const url = paperUrl(slug);
  const reply = await fetch(url, { signal: AbortSignal.timeout(15_000) });
  if (reply.status === 404) return null;
  if (!reply.ok) throw new Error(`${url} gave status ${reply.status}`);
  // Without its head, menu and related papers, a page parses in half the time.
  const html = await reply.text();
  const part = [/<meta name="description"[^>]*>/, /<main[\s\S]*?(?=<aside|<\/main>)/].map(
    (pattern) => pattern.exec(html)?.[0] ?? "",
  );
  const holder = document.createElement("template");
  holder.innerHTML = /data-abstract|data-moved-to/.test(part[1]) ? part.join("") : html;
  const page = holder.content;
  const attribute = (/** @type {string} */ name) => page.querySelector(`[${name}]`)?.getAttribute(name) ?? "";
  if (attribute("data-moved-to") && mayMove) return fetchPaper(attribute("data-moved-to"), false);
  const text = (/** @type {string} */ selector) => {
    const node = page.querySelector(selector);
    const copy = node?.querySelector("[alttext]") ? /** @type {Element} */ (node.cloneNode(true)) : node;
    for (const formula of copy?.querySelectorAll("[alttext]") ?? [])
      formula.replaceWith(formula.getAttribute("alttext") ?? "");
    return copy?.textContent?.replace(/\s+/g, " ").trim() ?? "";
  };
  const abstract = text("[data-abstract]");
  return {
    slug,
    title: text("h1"),
    aliases: attribute("data-aliases"),
    abstract,
    notes: text("[data-notes]"),
    byline: text("[data-byline]"),
    lead: abstract && (page.querySelector('meta[name="description"]')?.getAttribute("content") ?? ""),
    bibtex: page.querySelector("[data-bibtex]")?.textContent ?? "",
    copyOf(selector) {
      const copy = /** @type {Element | undefined} */ (page.querySelector(selector)?.cloneNode(true));
      for (const node of copy?.querySelectorAll('[href^="."], [src^="."]') ?? []) {
        const name = node.hasAttribute("href") ? "href" : "src";
        node.setAttribute(name, new URL(node.getAttribute(name) ?? "", url).href);
      }
      return [...(copy?.childNodes ?? [])];
    },
  };
}
