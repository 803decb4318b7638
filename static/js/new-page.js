// `new/` lists the papers that came since the reader's last visit. Their cards are taken from the archive's pages.
import { applyListTools } from "./cards/tools.js";
import { all, element, fetchFresh, one, ROOT } from "./dom.js";
import { gettext, ngettext } from "./language.js";
import { showMarks } from "./reader/marks.js";
import { newPapers } from "./reader/new-papers.js";
import { currentVisit } from "./reader/visit.js";

/** @import { NewPaper } from "./reader/new-papers.js" */

const PAPERS_AT_A_TIME = 500;

const list = one(".cards");
const status = one("[data-status]");
const moreButton = one("[data-more]");
const retryButton = one("[data-retry]");
let papersShown = 0;

/**
 * Returns the cards of one of the site's pages, fit to be placed on this one.
 * @type {(path: string) => Promise<HTMLElement[]>}
 */
async function cardsOn(path) {
  const page = element("template");
  page.innerHTML = await (await fetchFresh(path)).text();
  for (const name of ["href", "src"]) {
    for (const node of page.content.querySelectorAll(`[data-paper] [${name}^="."]`)) {
      node.setAttribute(name, new URL(node.getAttribute(name) ?? "", ROOT + path).href);
    }
  }
  return all("[data-paper]", page.content);
}

/** @type {(papers: NewPaper[]) => Promise<HTMLElement[]>} */
async function rowsOf(papers) {
  const paths = new Set(papers.map(({ archivePage }) => archivePage));
  const cards = (await Promise.all([...paths].map(cardsOn))).flat();
  const bySlug = new Map(cards.map((card) => [card.dataset.paper, card]));
  return papers.map(({ slug }) => {
    const card = bySlug.get(slug);
    if (!card) throw new Error(`The site has changed, and ${slug} has moved.`);
    return element("li", {}, card);
  });
}

/** @type {(count: number, isFirstVisit: boolean) => string} */
function summary(count, isFirstVisit) {
  if (count)
    return ngettext("%(num)s new paper since your last visit.", "%(num)s new papers since your last visit.", count);
  if (isFirstVisit) return gettext("This is your first visit. Papers that are added from now on will be listed here.");
  return gettext("Nothing new since your last visit.");
}

async function showMore() {
  const papers = await newPapers();
  const rows = await rowsOf(papers.slice(papersShown, papersShown + PAPERS_AT_A_TIME));
  list.append(...rows);
  status.textContent = summary(papers.length, (await currentVisit()).isFirst);
  one("[data-new]").hidden = papers.length === 0;
  one("[data-empty]").hidden = papers.length > 0;
  if (papersShown) rows[0].querySelector("a")?.focus();
  papersShown += rows.length;
  moreButton.hidden = papersShown === papers.length;
  showMarks();
  applyListTools();
}

function tryToShowMore() {
  moreButton.hidden = true; // A double tap then adds them once.
  showMore().catch(() => {
    status.textContent = gettext("The new papers could not be loaded.");
    retryButton.hidden = false;
    retryButton.focus();
  });
}

moreButton.addEventListener("click", tryToShowMore);
retryButton.addEventListener("click", () => location.reload()); // The site may have changed meanwhile.
tryToShowMore();
