// New papers are marked on any list, and the home page says how many there are.
import { all, element, ROOT } from "../dom.js";
import { gettext, ngettext } from "../language.js";
import { watchCards } from "./marks.js";
import { newPapers } from "./new-papers.js";
import { currentVisit, resumeVisit } from "./visit.js";

const { isFirst } = await currentVisit();
const slugs = new Set((await newPapers()).map(({ slug }) => slug));

function markPapers() {
  for (const paper of all("[data-paper]")) paper.classList.toggle("is-new", slugs.has(paper.dataset.paper ?? ""));
}

if (slugs.size) watchCards(markPapers);
for (const line of all("[data-additions]")) {
  const link = element(
    "a",
    { href: `${ROOT}new/` },
    ngettext("%(num)s new paper since your last visit.", "%(num)s new papers since your last visit.", slugs.size),
  );
  line.replaceChildren(slugs.size ? link : gettext("Nothing new since your last visit."));
  line.hidden = isFirst && !slugs.size;
}
// A reader who turns to the new papers finds them, however long the page has been open.
for (const part of all("[data-additions], [data-new]")) {
  for (const name of ["pointerdown", "keydown", "click"]) part.addEventListener(name, resumeVisit);
}
