// The draft's boxes save themselves, after a pause in typing and when they are left.
import { all, arrowStep, element, isComposing, one } from "../js/dom.js";
import { gettext } from "../js/language.js";
import { arrange, fieldOf, hasUnsaved, isUnsaved, itemsIn, reset, save, showReason } from "./boxes.js";
import { act, allDone, showTrouble, view } from "./server.js";

const TYPING_PAUSE_MS = 800;
const INTRODUCTION = '[data-box="introduction"] textarea';

const section = one('[data-view="draft"]');
let name = "";
let typingPause = 0;
let isEntering = false;
let isUndoing = false;
let hasJustStarted = false;

/** Shows what an undo has done. To update the draft now would put a new step in the way of the next undo. */
function showDraft() {
  isUndoing = section.hidden === true;
  if (isUndoing) location.hash = `draft/${encodeURIComponent(name)}`;
}

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const around = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

export function enter() {
  isEntering = !isUndoing;
  isUndoing = false;
}

export async function show() {
  const reply = await view({ show: "Draft", name: decodeURIComponent(location.hash.split("/")[1] ?? "") });
  if (reply.isBehind) return reply;
  name = reply.name;
  arrange(section, itemsIn(reply.html));
  if (isEntering) {
    isEntering = false;
    // There may be new verdicts. A draft that the owner wrote from nothing takes those only when asked to.
    if (name && !reply.is_handwritten) refresh();
    // In a box, the `q` or `u` that follows a `d` would be typed into the edition.
    const first = hasJustStarted ? INTRODUCTION : ".draft-head";
    one(`${first}, [data-start] button`, section).focus();
    hasJustStarted = false;
  }
  return reply;
}

function refresh() {
  const step = { told: gettext("Updated the draft from the verdicts."), whenUndone: showDraft };
  act({ do: "Refresh", name }, step).catch(showTrouble);
}

/** @type {(box: HTMLElement | null) => void} */
function saveBox(box) {
  const item = /** @type {HTMLElement | null | undefined} */ (box?.closest("[data-key]:not([data-start])"));
  if (!box || !item || !isUnsaved(box) || box.dataset.sent === fieldOf(box).value) return;
  if (box.querySelector(".reason button")) return; // The editor has yet to choose between two texts.
  const request = {
    do: "Write",
    name: item.dataset.key?.split("/")[0],
    part: box.dataset.box,
    slug: item.dataset.slug,
  };
  const step = { told: gettext("Saved the draft."), of: box, whenUndone: showDraft };
  save(box, (text, was) => ({ ...request, text, was }), step);
}

function saveAll() {
  for (const box of all("[data-box]", section)) saveBox(box);
}

/** @type {(paper: HTMLElement, step: number) => void} */
function move(paper, step) {
  const told = gettext("Moved “%(title)s”.", { title: one("h3", paper).textContent ?? "" });
  saveAll();
  act({ do: "Move", name, slug: paper.dataset.slug, step }, { told, whenUndone: showDraft }).catch(showTrouble);
}

/** @type {(paper: HTMLElement) => void} */
function cut(paper) {
  const told = gettext("Cut “%(title)s”.", { title: one("h3", paper).textContent ?? "" });
  saveAll();
  const next = all("[data-cut], [data-publish]", section);
  next[next.indexOf(one("[data-cut]", paper)) + 1].focus();
  act({ do: "Cut", name, slug: paper.dataset.slug }, { told, whenUndone: showDraft }).catch(showTrouble);
}

async function publish() {
  saveAll();
  await allDone();
  if (hasUnsaved(section))
    return showTrouble(new Error(gettext("Some text is not saved, so the draft stays a draft.")));
  const told = gettext("Published %(name)s. Commit and push it, or run “papershelf send %(name)s”.", { name });
  const href = one("[data-page]", section).getAttribute("href") ?? "";
  const page = element("a", { href, target: "_blank" }, gettext("See it as a page"));
  act({ do: "Publish", name }, { told, whenUndone: showDraft })
    .then(() => one("[data-status]").append(" ", page))
    .catch(showTrouble);
}

section.addEventListener("input", (event) => {
  const box = around(event, "[data-box]");
  clearTimeout(typingPause);
  typingPause = setTimeout(() => saveBox(box), TYPING_PAUSE_MS);
});

for (const type of ["focusout", "desk:save"]) {
  section.addEventListener(type, (event) => saveBox(around(event, "[data-box]")));
}

section.addEventListener("keydown", (event) => {
  const [box, paper] = [around(event, "[data-box]"), around(event, "[data-slug]")];
  if (isComposing(event)) return;
  if (paper && event.altKey && arrowStep(event)) {
    event.preventDefault();
    move(paper, arrowStep(event));
  } else if (box && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const stops = all("[data-box] :is(input, textarea), [data-publish]", section);
    stops[stops.indexOf(fieldOf(box)) + 1]?.focus();
  } else if (event.key === "Enter" && event.target === section.querySelector(".draft-head")) {
    event.preventDefault();
    one(INTRODUCTION, section).focus();
  }
});

section.addEventListener("click", (event) => {
  const [pressed, paper] = [around(event, "button")?.dataset ?? {}, around(event, "[data-slug]")];
  if ("publish" in pressed && event.detail < 2) publish();
  if ("refresh" in pressed) refresh();
  if (paper && ("up" in pressed || "down" in pressed)) move(paper, "up" in pressed ? -1 : 1);
  if (paper && "cut" in pressed && event.detail < 2) cut(paper);
});

section.addEventListener("submit", (event) => {
  event.preventDefault();
  const box = one('[data-box="name"]', section);
  const typed = fieldOf(box).value;
  const request = {
    do: "StartDraft",
    name: typed.trim(),
    picks_only: event.submitter?.getAttribute("value") === "picks",
  };
  act(request, { told: gettext("Started the draft."), whenUndone: showDraft }, () => {
    reset(box, typed);
    hasJustStarted = true;
    enter();
  }).catch((error) => showReason(box, error));
});
