// The page shows one of three views, keeps it up to date with the files, and gives each key to its button.
import { all, isComposing, one } from "../js/dom.js";
import { gettext, number } from "../js/language.js";
import { showShortcuts } from "../js/shortcuts.js";
import { whenSiteChanges } from "../changes.js";
import { arrange, hasUnsaved, isUnsaved, itemsIn, save } from "./boxes.js";
import { move, press } from "./cursor.js";
import * as draft from "./draft.js";
import * as queue from "./queue.js";
import { act, isActing, showTrouble, tell, undo, view } from "./server.js";

/** @type {Record<string, () => Promise<import("./server.js").Reply | undefined>>} */
const VIEWS = { queue: queue.show, draft: draft.show, pairs: showPairs };

/** @type {(selector: string) => () => void} */
const focusOn = (selector) => () => one(selector).focus();
/** @type {(name: string) => () => void} */
const opening = (name) => () => location.assign(`#${name}`);

/** @type {{key: string, help: string, run: () => void, only?: string, repeats?: boolean}[]} */
const KEYS = [
  { key: "p", help: gettext("Pick it"), run: () => press("pick"), only: "queue" },
  { key: "s", help: gettext("Skip"), run: () => press("skip"), only: "queue" },
  { key: "n", help: gettext("Write a note"), run: () => press("note"), only: "queue" },
  { key: "e", help: gettext("Edit the summary"), run: () => press("summary"), only: "queue" },
  { key: "f", help: gettext("Edit its fields"), run: () => press("fields"), only: "queue" },
  { key: "t", help: gettext("Change its topics"), run: () => press("topic"), only: "queue" },
  { key: "o", help: gettext("Open the paper"), run: () => press("open"), only: "queue" },
  { key: "j", help: gettext("Next paper"), run: () => move(1), only: "queue", repeats: true },
  { key: "k", help: gettext("Previous paper"), run: () => move(-1), only: "queue", repeats: true },
  { key: "u", help: gettext("Undo"), run: undo },
  { key: "/", help: gettext("Narrow the queue"), run: focusOn("[data-narrow] input"), only: "queue" },
  { key: "a", help: gettext("Add a paper"), run: focusOn("[data-add] input"), only: "queue" },
  { key: "x", help: gettext("Skip the rest, after Enter"), run: focusOn("[data-skip-rest]"), only: "queue" },
  { key: "q", help: gettext("Queue"), run: opening("queue") },
  { key: "d", help: gettext("Draft"), run: opening("draft") },
  { key: "?", help: gettext("Show this list"), run: showKeys },
];
const KEYS_OF_THE_DRAFT = [
  { key: "Ctrl+Enter", help: gettext("Next box of the draft") },
  { key: "Alt+↑ ↓", help: gettext("Move a paper in the draft") },
];

let current = "queue";
let isShowing = false;
let isOutdated = false;
let hasFailed = false;

function showKeys() {
  showShortcuts([...KEYS, ...KEYS_OF_THE_DRAFT]);
}

async function showPairs() {
  const reply = await view({ show: "Pairs" });
  if (!reply.isBehind) arrange(one('[data-view="pairs"]'), itemsIn(reply.html));
  return reply;
}

/** However many changes come while a view is on its way, it is asked for only once more. */
async function update() {
  isOutdated = true;
  if (isShowing) return;
  isShowing = true;
  while (isOutdated) {
    isOutdated = false;
    try {
      const reply = await VIEWS[current]();
      if (reply) one("[data-picks]").textContent = reply.picks ? number(reply.picks) : "";
      if (hasFailed) showTrouble();
      hasFailed = false;
    } catch (error) {
      hasFailed = true;
      showTrouble(error);
    }
  }
  isShowing = false;
  one("main").ariaBusy = "false";
}

function switchView() {
  const [name] = location.hash.slice(1).split("/");
  const before = current;
  current = Object.hasOwn(VIEWS, name) ? name : "queue";
  for (const section of all("[data-view]")) section.hidden = section.dataset.view !== current;
  for (const tab of all("[data-tab]")) tab.ariaCurrent = tab.dataset.tab === current ? "page" : null;
  one("[data-skip-rest]").hidden = current !== "queue";
  if (current === "draft") draft.enter();
  if (current !== before) scrollTo(0, 0);
  if (current !== before && current === "queue") move(0);
  one("main").ariaBusy = "true";
  update();
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape" && !isComposing(event) && target.matches("input, textarea")) target.blur();
  if (target.closest("input, textarea, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const found = KEYS.find(({ key, only = current }) => key === event.key.toLowerCase() && only === current);
  if (!found) return;
  event.preventDefault();
  if (found.repeats || !event.repeat) found.run();
});

one('[data-view="pairs"]').addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  const pair = button?.closest("article");
  if (!button || !pair || event.detail > 1) return;
  const { keep, apart, other } = button.dataset;
  const request = keep ? { do: "Merge", keep, other } : { do: "KeepApart", first: apart, second: other };
  const told = keep ? gettext("Merged the two papers.") : gettext("Kept the two papers apart.");
  pair.inert = true;
  act(request, { told, whenUndone: opening("pairs") }, () => pair.remove()).catch((error) => {
    pair.inert = false;
    showTrouble(error);
  });
});

for (const type of ["submit", "focusout"]) {
  one("[data-sign]").addEventListener(type, async (event) => {
    const told = gettext("Saved your name.");
    const box = one('[data-sign] [data-box="name"]');
    event.preventDefault();
    if (type === "submit") one("input", box).blur();
    else if (isUnsaved(box) && (await save(box, (text) => ({ do: "Sign", text }), { told }))) tell(told);
  });
}

one("[data-undo]").addEventListener("click", undo);
one("[data-help]").addEventListener("click", showKeys);
addEventListener("beforeunload", (event) => {
  if (isActing() || hasUnsaved(document)) event.preventDefault();
});
addEventListener("hashchange", switchView);
document.addEventListener("desk:changed", update);
whenSiteChanges(update);
switchView();
