// New papers are marked on any list, and the home page says how many there are.
import { all, element, ROOT } from "../dom.js";
import { gettext, ngettext } from "../language.js";
import { newPapers } from "./new-papers.js";
import { currentVisit } from "./visit.js";

const { isFirst } = await currentVisit();
const slugs = new Set((await newPapers()).map(({ slug }) => slug));

function markPapers() {
  for (const paper of all("[data-paper]")) paper.classList.toggle("is-new", slugs.has(paper.dataset.paper ?? ""));
}

if (slugs.size) {
  markPapers();
  // Search results and others are added by scripts.
  new MutationObserver(markPapers).observe(document.body, { childList: true, subtree: true });
}
for (const line of all("[data-additions]")) {
  const link = element(
    "a",
    { href: `${ROOT}new/` },
    ngettext("%(num)s new paper since your last visit.", "%(num)s new papers since your last visit.", slugs.size),
  );
  line.replaceChildren(slugs.size ? link : gettext("Nothing new since your last visit."));
  line.hidden = isFirst && !slugs.size;
}
