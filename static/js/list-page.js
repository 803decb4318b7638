// The reading list: showing it, exporting it, and carrying it to another device.
import { loadPaper, paperUrl } from "../search/paper-page.js";
import { card } from "./card.js";
import { all, copy, countOf, element, one } from "./dom.js";
import { showMarks } from "./marks.js";
import { current, follow, fromJson, isSlug, update, watch } from "./state.js";

/** @import { PaperPage } from "../search/paper-page.js" */
/** @import { State } from "./state.js" */

const AT_ONCE = 30;
const LARGEST_BACKUP = 20_000_000;
const [list, status, undo] = ["list", "status", "undo"].map((name) => one(`[data-${name}]`));
/** @type {Map<string, HTMLElement>} */
const rows = new Map();
let drawing = 0;

/** @type {() => Promise<{slug: string, title: string, page: PaperPage | null | undefined}[]>} `page` is undefined if it could not be fetched. */
async function starredPapers() {
  const { starred } = current();
  const papers = [];
  for (let start = 0; start < starred.length; start += AT_ONCE) {
    const some = starred.slice(start, start + AT_ONCE).map(async ({ slug, title }) => {
      const page = await loadPaper(slug).catch(() => undefined);
      if (page && page.slug !== slug) follow([slug], page.slug);
      return { slug: page?.slug ?? slug, title: page?.title || title, page };
    });
    papers.push(...(await Promise.all(some)));
  }
  return papers;
}

async function draw() {
  const mine = ++drawing;
  const papers = await starredPapers();
  if (mine !== drawing) return;
  for (const [slug, row] of rows) {
    if (papers.some((paper) => paper.slug === slug)) continue;
    if (row.contains(document.activeElement))
      (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("a")?.focus();
    row.remove();
    rows.delete(slug);
  }
  for (const [at, { slug, title, page }] of papers.entries()) {
    const snippet = page
      ? page.lead
      : page === null
        ? "This paper is no longer in the digest."
        : "Its page could not be loaded just now.";
    const row = rows.get(slug) ?? element("li", {}, card({ slug, title, snippet, page: page ?? null }));
    rows.set(slug, row);
    if (list.children[at] !== row) list.insertBefore(row, list.children[at] ?? null);
  }
  showMarks();
  one("[data-empty]").hidden = papers.length > 0;
  for (const button of all('[data-share], [data-export]:not([data-export="backup"])'))
    button.toggleAttribute("disabled", !papers.length);
}

/** @type {(text: string, before: State["starred"] | null) => void} With `before`, the change can be undone. */
function report(text, before) {
  status.textContent = text;
  undo.hidden = !before;
  undo.onclick = () => {
    update((state) => Object.assign(state, { starred: before }));
    report("Undone.", null);
  };
}

/** @type {(other: State, origin: string) => void} Adds to what is here, and never replaces it. */
function add(other, origin) {
  const before = current().starred;
  const added = other.starred.filter(({ slug }) => !before.some((item) => item.slug === slug));
  update((state) => {
    state.starred = [...new Map([...added, ...state.starred].map((item) => [item.slug, item])).values()];
    for (const key of /** @type {const} */ (["read", "mutedWords", "mutedTopics"]))
      state[key] = [...new Set([...state[key], ...other[key]])];
  });
  report(`Added ${countOf(added.length, "paper")} from ${origin}.`, added.length ? before : null);
}

function addFromLink() {
  const slugs = new URLSearchParams(location.hash.slice(1)).get("papers")?.split(",").filter(isSlug);
  if (!slugs) return;
  add(fromJson({ version: 1, starred: slugs.map((slug) => ({ slug })) }), "the link");
  history.replaceState(null, "", location.pathname);
}

/** @type {(format: string) => Promise<[string, string]>} A file's extension and text. */
async function exported(format) {
  if (format === "backup") return ["json", JSON.stringify(current(), null, 2)];
  const papers = await starredPapers();
  if (format === "markdown")
    return [
      "md",
      papers.map(({ slug, title }) => `- [${title.replace(/[\\`*_[\]<>&~$]/g, "\\$&")}](${paperUrl(slug)})\n`).join(""),
    ];
  const missing = papers.filter(({ page }) => !page?.bibtex).length;
  if (missing) report(`Left out ${countOf(missing, "paper")} whose page could not be loaded.`, null);
  return ["bib", papers.flatMap(({ page }) => page?.bibtex || []).join("\n")];
}

for (const button of all("[data-export]")) {
  button.addEventListener("click", async () => {
    const [extension, text] = await exported(button.dataset.export ?? "");
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    element("a", { href, download: `reading-list.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

one("[data-share]").addEventListener("click", async () => {
  /** @type {HTMLInputElement} */
  const field = one("[data-share-link]");
  field.value = new URL(`#papers=${current().starred.map(({ slug }) => slug)}`, location.href).href;
  one(".share").hidden = false;
  field.select();
  report(`${(await copy(field.value)) ? "Link copied." : "Copy this link."} Open it on your other device.`, null);
});

/** @type {HTMLInputElement} */
const importer = one("[data-import]");
importer.addEventListener("change", async () => {
  const file = importer.files?.[0];
  try {
    if (file) add(fromJson(file.size > LARGEST_BACKUP ? null : JSON.parse(await file.text())), file.name);
  } catch (error) {
    report(
      `${file?.name} was not imported. ${error instanceof RangeError ? error.message : "It is not a backup saved from this page."}`,
      null,
    );
  }
  importer.value = "";
});

// In the capture phase, so that the list is still as it was before the star is taken away.
list.addEventListener(
  "click",
  ({ target }) =>
    target instanceof Element && target.closest("[data-star]") && report("Removed a paper.", current().starred),
  true,
);
addEventListener("hashchange", addFromLink);
addFromLink();
watch(draw);
