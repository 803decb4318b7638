// The reading list can be taken elsewhere as a file or as a link.
import { paperUrl } from "../../search/paper-page.js";
import { copyToClipboard, element, one } from "../dom.js";
import { gettext, ngettext } from "../language.js";
import { currentState } from "../reader/state.js";
import { report } from "./message.js";
import { findingOf, forgetFailures, lookUp, mendList, starsToday } from "./papers.js";

/** @import { Star } from "../reader/state.js" */

const DOWNLOAD_KEPT_MS = 60_000;
const MARKDOWN_SYMBOL = /[\\`*_[\]<>&~$]/g;

/** @type {(star: Star) => boolean} */
const isGone = ({ slug }) => findingOf(slug).status === "gone";

/** @type {(count: number) => string} */
const leftOutAsGone = (count) =>
  count
    ? ngettext(
        "Left out %(num)s paper that the digest no longer has.",
        "Left out %(num)s papers that the digest no longer has.",
        count,
      )
    : "";

/** @type {(fileName: string, text: string) => void} */
function download(fileName, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

/** @type {() => Promise<Star[]>} */
async function checkedStars() {
  report([gettext("Loading the papers…")]);
  forgetFailures();
  await lookUp(currentState().starred.map(({ slug }) => slug));
  return starsToday();
}

export function saveBackup() {
  mendList();
  download("reading-list.json", JSON.stringify(currentState(), null, 2));
  report([
    ngettext(
      "Saved %(num)s paper, with your read marks and mutes.",
      "Saved %(num)s papers, with your read marks and mutes.",
      starsToday().length,
    ),
  ]);
}

/** @type {(star: Star) => string} */
function markdownLine(star) {
  const title = star.title.replace(/\s+/g, " ").replace(MARKDOWN_SYMBOL, (symbol) => `\\${symbol}`);
  const asGone = gettext("%(title)s (no longer in the digest)", { title });
  if (isGone(star)) return `- ${asGone}\n`;
  const standing = findingOf(star.slug).page?.standing;
  return `- [${title}](${paperUrl(star.slug)})${standing ? ` (${standing})` : ""}\n`;
}

export async function saveMarkdown() {
  const stars = await checkedStars();
  const gone = stars.filter(isGone).length;
  download("reading-list.md", stars.map(markdownLine).join(""));
  report([
    ngettext("Saved %(num)s paper.", "Saved %(num)s papers.", stars.length),
    gone
      ? ngettext(
          "There is no link for %(num)s paper that the digest no longer has.",
          "There is no link for %(num)s papers that the digest no longer has.",
          gone,
        )
      : "",
  ]);
}

export async function saveBibtex() {
  const stars = await checkedStars();
  const citations = stars.map(({ slug }) => findingOf(slug).page?.bibtex).filter(Boolean);
  const gone = stars.filter(isGone).length;
  const unreachable = stars.length - citations.length - gone;
  if (citations.length) download("reading-list.bib", citations.join("\n"));
  report([
    citations.length
      ? ngettext("Saved %(num)s paper.", "Saved %(num)s papers.", citations.length)
      : gettext("Nothing was saved."),
    leftOutAsGone(gone),
    unreachable
      ? ngettext(
          "Left out %(num)s paper whose page could not be loaded.",
          "Left out %(num)s papers whose page could not be loaded.",
          unreachable,
        )
      : "",
  ]);
}

/** It does not wait for pages, since a browser allows copying only just after a click. */
export async function shareLink() {
  mendList();
  const starred = starsToday();
  const slugs = starred.filter((star) => !isGone(star)).map(({ slug }) => slug);
  /** @type {HTMLInputElement} */
  const field = one("[data-share-link]");
  field.value = new URL(`?count=${slugs.length}#papers=${slugs.join(",")}`, location.href).href;
  one(".share").hidden = false;
  field.select();
  report([
    (await copyToClipboard(field.value)) ? gettext("Link copied.") : gettext("Copy this link."),
    ngettext(
      "Open it on your other device to add %(num)s paper.",
      "Open it on your other device to add %(num)s papers.",
      slugs.length,
    ),
    leftOutAsGone(starred.length - slugs.length),
  ]);
}
