// The reading list shows each paper at once by its stored title, and fills it in when its page has come.
import { card } from "./cards/card.js";
import { leaveGap } from "./cards/gap.js";
import { all, element, one } from "./dom.js";
import { gettext, ngettext } from "./language.js";
import { saveBackup, saveBibtex, saveMarkdown, shareLink } from "./list/export.js";
import { addFromBackup, addFromLink } from "./list/import.js";
import { aboutGone, aboutUnreachable, report } from "./list/message.js";
import { findingOf, forgetFailures, lookUps, lookUpStars, slugToday, starsToday } from "./list/papers.js";
import { showMarks } from "./reader/marks.js";
import { currentState, update, watch } from "./reader/state.js";

/** @import { Finding } from "./list/papers.js" */
/** @import { Star } from "./reader/state.js" */

const SNIPPETS = {
  loading: "",
  found: "",
  gone: gettext("This paper is no longer in the digest."),
  unreachable: gettext("Its page could not be loaded just now."),
};

const list = one("[data-list]");
const retryButton = one("[data-retry]");
/** @type {HTMLInputElement} */
const fileInput = one("[data-import]");
/** @type {Map<string, {row: HTMLElement, shows: Finding["status"] | null}>} */
const rowsBySlug = new Map();

/** Changes only the rows that differ, so that the others keep their focus and their opened abstracts. */
function draw() {
  const starred = starsToday();
  lookUpStars();
  removeRowsExcept(new Set(starred.map(({ slug }) => slug)));
  let next = list.firstElementChild;
  for (const row of starred.map(rowOf)) {
    while (next?.matches(".gap")) next = next.nextElementSibling;
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
  }
  showCounts(starred);
}

/** @type {(slugs: Set<string>) => void} */
function removeRowsExcept(slugs) {
  for (const [slug, { row }] of rowsBySlug) {
    if (slugs.has(slug)) continue;
    if (row.contains(document.activeElement)) {
      const rows = all("li:has(> .card)", list);
      const neighbour = rows[rows.indexOf(row) + 1] ?? rows[rows.indexOf(row) - 1];
      neighbour?.querySelector("a")?.focus({ preventScroll: true });
    }
    row.remove();
    rowsBySlug.delete(slug);
  }
}

/** @type {(star: Star) => HTMLElement} */
function rowOf(star) {
  const { status, page } = findingOf(star.slug);
  const { row, shows } = rowsBySlug.get(star.slug) ?? { row: element("li"), shows: null };
  if (shows === status) return row;
  const fresh = card({
    slug: star.slug,
    title: page?.title || star.title,
    snippet: page?.keySentence ?? SNIPPETS[status],
    page,
  });
  if (status === "gone") fresh.querySelector("a")?.removeAttribute("href");
  const focused = all("a, button", row).findIndex((control) => control.matches(":focus"));
  row.replaceChildren(fresh);
  if (focused >= 0) showMarks(); // The focus may have been on one of the buttons that this adds.
  all("a, button", row)[focused]?.focus({ preventScroll: true });
  rowsBySlug.set(star.slug, { row, shows: status });
  return row;
}

/** @type {(stars: Star[]) => void} */
function showCounts(stars) {
  const slugs = stars.map(({ slug }) => slug);
  const total = stars.length ? ngettext("%(num)s paper.", "%(num)s papers.", stars.length) : "";
  const unreachable = aboutUnreachable(slugs);
  const sentences = [total, aboutGone(slugs), unreachable];
  one("[data-count]").textContent = sentences.filter(Boolean).join(" ");
  retryButton.hidden = !unreachable;
  one("[data-empty]").hidden = stars.length > 0;
  for (const button of all('[data-share], [data-export]:not([data-export="backup"])')) {
    button.toggleAttribute("disabled", stars.length === 0);
  }
}

/**
 * Puts a paper's stars back above those that were below it. A merged paper may have several.
 * @type {(stars: Star[], below: Star[]) => void}
 */
function putBack(stars, below) {
  const slug = slugToday(stars[0].slug);
  const slugsBelow = new Set(below.map((other) => slugToday(other.slug)));
  for (const gap of all(".gap", list)) gap.remove();
  update(({ starred }) => {
    if (starred.some((other) => slugToday(other.slug) === slug)) return;
    const at = starred.findIndex((other) => slugsBelow.has(slugToday(other.slug)));
    starred.splice(at < 0 ? starred.length : at, 0, ...stars);
  });
  rowsBySlug.get(slug)?.row.querySelector("a")?.focus();
}

/** @type {(event: MouseEvent) => void} */
function beforeUnstarring({ target }) {
  const paper = target instanceof Element && target.closest("[data-star]")?.closest("[data-paper]");
  if (!paper) return;
  const { starred } = currentState();
  const stars = starred.filter(({ slug }) => slugToday(slug) === paper.getAttribute("data-paper"));
  const below = starred.slice(starred.indexOf(stars[0]) + 1);
  leaveGap(paper.closest("li") ?? paper);
  report([gettext("Removed “%(title)s”.", { title: stars[0].title })], () => putBack(stars, below));
}

one('[data-export="bibtex"]').addEventListener("click", saveBibtex);
one('[data-export="markdown"]').addEventListener("click", saveMarkdown);
one('[data-export="backup"]').addEventListener("click", saveBackup);
one("[data-share]").addEventListener("click", shareLink);
fileInput.addEventListener("change", () => {
  const file = fileInput.files?.[0];
  if (file) addFromBackup(file);
  fileInput.value = ""; // The same file can then be chosen again.
});
retryButton.addEventListener("click", () => {
  forgetFailures();
  draw();
});
list.addEventListener("click", beforeUnstarring); // The click reaches marks.js later, at the document.
lookUps.addEventListener("found", draw);
addEventListener("hashchange", addFromLink);
addFromLink();
watch(draw);
