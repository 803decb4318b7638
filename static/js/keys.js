// Keyboard shortcuts, and the dialog that lists them.
import { all, element } from "./dom.js";
import { gettext } from "./language.js";
import { focusedPaper, keepInView, moveFocus, turnPage } from "./moving.js";
import { currentState, setFields } from "./state.js";

/** @type {{key: string, help: string, run: (event: KeyboardEvent) => void, repeats?: boolean}[]} */
const SHORTCUTS = [
  { key: "/", help: gettext("Search"), run: () => all('input[type="search"]')[0]?.focus() },
  { key: "j", help: gettext("Next paper"), run: (event) => move(1, event), repeats: true },
  { key: "k", help: gettext("Previous paper"), run: (event) => move(-1, event), repeats: true },
  { key: "o", help: gettext("Open the paper"), run: () => click("a", focusedPaper()) },
  { key: "e", help: gettext("Expand its abstract"), run: expand },
  { key: "s", help: gettext("Star it"), run: () => click("[data-star]", focusedPaper() ?? paperOfPage()) },
  { key: "m", help: gettext("Mark it as read"), run: () => click("[data-read]", focusedPaper() ?? paperOfPage()) },
  { key: "u", help: gettext("Undo, on your list"), run: () => click("[data-undo]:not([hidden])", document.body) },
  { key: "?", help: gettext("Show this list"), run: showHelp },
];
const TAKES_KEYS = 'input:not([type="checkbox"], [type="file"]), textarea, select, dialog, [contenteditable]';

const paperOfPage = () => document.querySelector("[data-slug]");

/** @type {(selector: string, within?: Element | null) => void} */
function click(selector, within) {
  if (within) all(selector, within)[0]?.click();
}

/** @type {(step: number, event: KeyboardEvent) => void} */
function move(step, event) {
  if (!moveFocus(step) && !event.repeat) turnPage(step);
}

function expand() {
  const paper = focusedPaper();
  click("summary", paper);
  if (paper) keepInView(paper);
}

function showHelp() {
  const rows = SHORTCUTS.flatMap(({ key, help }) => [
    element("dt", {}, element("kbd", {}, key)),
    element("dd", {}, help),
  ]);
  const checkbox = element("input", { type: "checkbox" });
  checkbox.checked = currentState().shortcuts;
  checkbox.addEventListener("change", () => setFields({ shortcuts: checkbox.checked }));
  const dialog = element(
    "dialog",
    { "aria-labelledby": "shortcuts" },
    element("h2", { id: "shortcuts" }, gettext("Keyboard shortcuts")),
    element("dl", { class: "facts" }, ...rows),
    element(
      "form",
      { method: "dialog" },
      element("label", {}, checkbox, " ", gettext("Use these shortcuts")),
      element("button", { class: "button", autofocus: "" }, gettext("Close")),
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest(TAKES_KEYS);
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !currentState().shortcuts) return;
  const shortcut = SHORTCUTS.find(({ key }) => key === event.key);
  if (!shortcut) return;
  if (shortcut.repeats || !event.repeat) shortcut.run(event);
  event.preventDefault();
});
document.querySelector("[data-shortcuts]")?.addEventListener("click", showHelp);
