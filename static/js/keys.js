// Keyboard shortcuts, and the dialog that lists them.
import { all, element } from "./dom.js";
import { currentState, setFields } from "./state.js";

const SHORTCUTS = [
  { key: "/", help: "Search", run: () => all('input[type="search"]')[0]?.focus() },
  { key: "j", help: "Next paper", run: () => moveFocus(1) },
  { key: "k", help: "Previous paper", run: () => moveFocus(-1) },
  { key: "o", help: "Open the paper", run: () => click("h3 a", focusedCard()) },
  { key: "e", help: "Expand its abstract", run: () => click("summary", focusedCard()) },
  { key: "s", help: "Star it", run: () => click("[data-star]", focusedCard() ?? paperOfPage()) },
  { key: "m", help: "Mark it as read", run: () => click("[data-read]", focusedCard() ?? paperOfPage()) },
  { key: "?", help: "Show this list", run: showHelp },
];
const TAKES_KEYS = 'input:not([type="checkbox"]), textarea, select, dialog, [contenteditable]';

const focusedCard = () => document.activeElement?.closest(".card");
const paperOfPage = () => document.querySelector("[data-slug]");

/** @type {(selector: string, within?: Element | null) => void} */
function click(selector, within) {
  if (within) all(selector, within)[0]?.click();
}

/**
 * Focuses the next card (1) or the previous (-1); from outside the cards, the first in view. False if there is none.
 * @type {(step: number) => boolean}
 */
export function moveFocus(step) {
  const shown = all(".cards .card").filter((card) => card.offsetParent !== null);
  const at = shown.findIndex((card) => card.contains(document.activeElement));
  const next = at < 0 ? shown.find((card) => card.getBoundingClientRect().top >= 0) : shown[at + step];
  if (!next) return false;
  next.querySelector("a")?.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  return true;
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
    element("h2", { id: "shortcuts" }, "Keyboard shortcuts"),
    element("dl", { class: "facts" }, ...rows),
    element(
      "form",
      { method: "dialog" },
      element("label", {}, checkbox, " Use these shortcuts"),
      element("button", { class: "button", autofocus: "" }, "Close"),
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
  shortcut.run();
  event.preventDefault();
});
document.querySelector("[data-shortcuts]")?.addEventListener("click", showHelp);
