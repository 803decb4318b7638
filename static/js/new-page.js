// `new/` lists the papers that came since the reader's last visit. Their cards are taken from the archive's pages.
import { reportFailure, rowsOn, SiteChanged, showInParts } from "./cards/other-pages.js";
import "./cards/tools.js";
import { one } from "./dom.js";
import { gettext, ngettext } from "./language.js";
import { newPapers } from "./reader/new-papers.js";
import { currentVisit } from "./reader/visit.js";

/** @import { NewPaper } from "./reader/new-papers.js" */

const PAPERS_AT_A_TIME = 500;

const onFailure = () => reportFailure(gettext("The new papers could not be loaded."));

/** @type {(paper: NewPaper) => Promise<HTMLElement>} */
async function rowOf({ slug, archivePage }) {
  const row = (await rowsOn(archivePage)).find((row) => one("[data-paper]", row).dataset.paper === slug);
  if (!row) throw new SiteChanged(archivePage);
  return row;
}

/** @type {(count: number, isFirstVisit: boolean) => string} */
function summary(count, isFirstVisit) {
  if (count)
    return ngettext("%(num)s new paper since your last visit.", "%(num)s new papers since your last visit.", count);
  if (isFirstVisit) return gettext("This is your first visit. Papers that are added from now on will be listed here.");
  return gettext("Nothing new since your last visit.");
}

async function show() {
  const papers = await newPapers();
  one("[data-status]").textContent = summary(papers.length, (await currentVisit()).isFirst);
  one("[data-new]").hidden = papers.length === 0;
  one("[data-empty]").hidden = papers.length > 0;
  await showInParts(papers, { atATime: PAPERS_AT_A_TIME, rowOf, onFailure });
}

show().catch(onFailure);
