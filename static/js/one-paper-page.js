// One page serves all names that are on a single paper: `authors/one/?paper=slug&n=2` is that of its third author.
import { loadPaper, paperUrl } from "../search/paper-page.js";
import { card } from "./cards/card.js";
import { element, one } from "./dom.js";
import { gettext } from "./language.js";
import { searchUrl } from "./search-messages.js";

/** @type {(slug: string, place: number) => Promise<void>} */
async function show(slug, place) {
  const kind = one("[data-name-of]").dataset.nameOf;
  const page = await loadPaper(slug);
  const links = page?.copyOf("article").flatMap((node) => (node instanceof Element ? namesIn(node, kind) : []));
  const link = links?.[place];
  if (!page || !link) {
    one("[data-status]").textContent = gettext("This digest no longer has that paper.");
  } else if (!link.search) {
    location.replace(link.href); // The name has gained a paper since, and with it a page.
  } else {
    one("h1").textContent = link.textContent;
    document.title = `${link.textContent} · ${document.title}`;
    if (kind === "authors") one("[data-status]").append(" ", linkToLikeNames(link.textContent ?? ""));
    one(".cards").append(element("li", {}, card({ ...page, snippet: page.keySentence, page })));
  }
}

/** @type {(name: string) => HTMLElement} */
function linkToLikeNames(name) {
  const href = searchUrl(`author:"${name.replace(/["“”„]/g, " ")}"`);
  return element("a", { href }, gettext("Search for like names"));
}

/** @type {(part: Element, kind: string | undefined) => HTMLAnchorElement[]} */
function namesIn(part, kind) {
  const start = new URL(`../${kind}/`, import.meta.url).href;
  return [...part.querySelectorAll("a")].filter((link) => link.href.startsWith(start) && !link.closest(".prose"));
}

const asked = new URLSearchParams(location.search);
const slug = asked.get("paper");
if (slug) {
  show(slug, Number(asked.get("n"))).catch(() => {
    one("[data-status]").replaceChildren(
      element("a", { href: paperUrl(slug) }, gettext("The paper could not be loaded.")),
    );
  });
}
