// The reading list: showing it, exporting it, and carrying it to another device.
import { loadPaper, paperUrl } from "../search/paper-page.js";
import { card } from "./card.js";
import { all, copyToClipboard, countOf, element, one } from "./dom.js";
import { showMarks } from "./marks.js";
import {
  currentState,
  fromJson,
  isSlug,
  moveMarks,
  setFields,
  update,
  VERSION,
  watch,
  withoutRepeats,
} from "./state.js";

/** @import { PaperPage } from "../search/paper-page.js" */
/** @import { Star, State } from "./state.js" */
/** @typedef {{slug: string, title: string, snippet: string, page: PaperPage | null}} StarredPaper */

const PAGES_AT_ONCE = 30;
const LARGEST_BACKUP_BYTES = 20_000_000;
const DOWNLOAD_KEPT_MS = 60_000;
const LINK_PARAMETER = "papers"; // As in `list/#papers=slug,slug`.
const MARKDOWN_SYMBOL = /[\\`*_[\]<>&~$]/g;

const list = one("[data-list]");
const status = one("[data-status]");
const undoButton = one("[data-undo]");
/** @type {HTMLInputElement} */
const fileInput = one("[data-import]");
/** @type {Map<string, HTMLElement>} */
const rowsBySlug = new Map();
/** Counts up, so that a drawing can tell that a later one has taken its place. */
let latestDrawing = 0;

/** @type {(star: Star) => Promise<StarredPaper>} */
async function loadStar({ slug, title }) {
  let page;
  try {
    page = await loadPaper(slug);
  } catch {
    return { slug, title, snippet: "Its page could not be loaded just now.", page: null };
  }
  if (!page) return { slug, title, snippet: "This paper is no longer in the digest.", page: null };
  if (page.slug !== slug) moveMarks([slug], page.slug);
  return { slug: page.slug, title: page.title || title, snippet: page.keySentence, page };
}

/** @type {() => Promise<StarredPaper[]>} */
async function starredPapers() {
  const { starred } = currentState();
  const papers = [];
  for (let start = 0; start < starred.length; start += PAGES_AT_ONCE) {
    const batch = starred.slice(start, start + PAGES_AT_ONCE);
    papers.push(...(await Promise.all(batch.map(loadStar))));
  }
  return papers;
}

/** Changes only the rows that differ, so that the others keep their focus and their opened abstracts. */
async function draw() {
  latestDrawing++;
  const thisDrawing = latestDrawing;
  const papers = await starredPapers();
  if (thisDrawing !== latestDrawing) return;
  removeRowsExcept(papers);
  placeRows(papers);
  showMarks();
  const isEmpty = papers.length === 0;
  one("[data-empty]").hidden = !isEmpty;
  for (const button of all('[data-share], [data-export]:not([data-export="backup"])')) {
    button.toggleAttribute("disabled", isEmpty);
  }
}

/** @type {(papers: StarredPaper[]) => void} */
function removeRowsExcept(papers) {
  for (const [slug, row] of rowsBySlug) {
    if (papers.some((paper) => paper.slug === slug)) continue;
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    if (row.contains(document.activeElement)) neighbour?.querySelector("a")?.focus();
    row.remove();
    rowsBySlug.delete(slug);
  }
}

/** @type {(papers: StarredPaper[]) => void} */
function placeRows(papers) {
  for (const [at, paper] of papers.entries()) {
    const row = rowsBySlug.get(paper.slug) ?? element("li", {}, card(paper));
    rowsBySlug.set(paper.slug, row);
    if (list.children[at] !== row) list.insertBefore(row, list.children[at] ?? null);
  }
}

/**
 * Says what has happened. Given the stars as they were before, it offers to undo it.
 * @type {(text: string, starredBefore?: Star[]) => void}
 */
function report(text, starredBefore) {
  status.textContent = text;
  undoButton.hidden = !starredBefore;
  undoButton.onclick = () => {
    setFields({ starred: starredBefore });
    report("Undone.");
  };
}

/**
 * Adds another list's marks and mutes to those here. `origin` says where it came from.
 * @type {(other: State, origin: string) => void}
 */
function addList(other, origin) {
  const before = currentState().starred;
  const added = other.starred.filter(({ slug }) => !before.some((star) => star.slug === slug));
  update((state) => {
    state.starred = withoutRepeats([...added, ...state.starred]);
    state.read = union(state.read, other.read);
    state.mutedWords = union(state.mutedWords, other.mutedWords);
    state.mutedTopics = union(state.mutedTopics, other.mutedTopics);
  });
  report(`Added ${countOf(added.length, "paper")} from ${origin}.`, added.length ? before : undefined);
}

/** @type {(first: string[], second: string[]) => string[]} */
const union = (first, second) => [...new Set([...first, ...second])];

function addFromLink() {
  const listed = new URLSearchParams(location.hash.slice(1)).get(LINK_PARAMETER);
  if (listed === null) return;
  const slugs = listed.split(",").filter(isSlug);
  addList(fromJson({ version: VERSION, starred: slugs.map((slug) => ({ slug })) }), "the link");
  history.replaceState(null, "", location.pathname);
}

/** @type {(file: File) => Promise<void>} */
async function addFromBackup(file) {
  try {
    if (file.size > LARGEST_BACKUP_BYTES) throw new TypeError("This file is too large.");
    addList(fromJson(JSON.parse(await file.text())), file.name);
  } catch (error) {
    const isNewerVersion = error instanceof RangeError;
    const reason = isNewerVersion ? error.message : "It is not a backup saved from this page.";
    report(`${file.name} was not imported. ${reason}`);
  }
}

async function shareLink() {
  const slugs = currentState().starred.map(({ slug }) => slug);
  /** @type {HTMLInputElement} */
  const field = one("[data-share-link]");
  field.value = new URL(`#${LINK_PARAMETER}=${slugs.join(",")}`, location.href).href;
  one(".share").hidden = false;
  field.select();
  const isCopied = await copyToClipboard(field.value);
  report(`${isCopied ? "Link copied." : "Copy this link."} Open it on your other device.`);
}

/** @type {(paper: StarredPaper) => string} */
function markdownLine({ slug, title }) {
  const escaped = title.replace(MARKDOWN_SYMBOL, (symbol) => `\\${symbol}`);
  return `- [${escaped}](${paperUrl(slug)})\n`;
}

/** @type {(format: string | undefined) => Promise<void>} */
async function exportList(format) {
  if (format === "backup") {
    download("reading-list.json", JSON.stringify(currentState(), null, 2));
    return;
  }
  const papers = await starredPapers();
  if (format === "markdown") {
    download("reading-list.md", papers.map(markdownLine).join(""));
    return;
  }
  const citations = papers.map(({ page }) => page?.bibtex).filter(Boolean);
  const missing = papers.length - citations.length;
  if (missing) report(`Left out ${countOf(missing, "paper")} whose page could not be loaded.`);
  download("reading-list.bib", citations.join("\n"));
}

/** @type {(fileName: string, text: string) => void} */
function download(fileName, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

for (const button of all("[data-export]")) button.addEventListener("click", () => exportList(button.dataset.export));
one("[data-share]").addEventListener("click", shareLink);
fileInput.addEventListener("change", async () => {
  const file = fileInput.files?.[0];
  if (file) await addFromBackup(file);
  fileInput.value = ""; // So that the same file can be chosen again.
});
list.addEventListener(
  "click",
  ({ target }) => {
    if (target instanceof Element && target.closest("[data-star]")) report("Removed a paper.", currentState().starred);
  },
  { capture: true }, // Before marks.js takes the star away.
);
addEventListener("hashchange", addFromLink);
addFromLink();
watch(draw);
