// Keyboard shortcuts, and the dialog that lists them.
import { all, element } from "./dom.js";
import { current, update } from "./state.js";

const HELP = [
  ["/", "Search"],
  ["j", "Next paper"],
  ["k", "Previous paper"],
  ["o", "Open the paper"],
  ["e", "Expand its abstract"],
  ["s", "Star it"],
  ["m", "Mark it as read"],
  ["?", "Show this list"],
];
/** @type {Map<string, string>} What a key presses on the paper in focus. */
const PRESSES = new Map([
  ["o", "h3 a"],
  ["e", "summary"],
  ["s", "[data-star]"],
  ["m", "[data-read]"],
]);

/** @type {(step: number) => boolean} Moves the focus along the cards; false if there is none in that direction. */
export function moveFocus(step) {
  const cards = all(".cards .card").filter((card) => card.offsetParent);
  const at = cards.findIndex((card) => card.contains(document.activeElement));
  const next = at < 0 ? cards.find((card) => card.getBoundingClientRect().top >= 0) : cards[at + step];
  next?.querySelector("a")?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  return Boolean(next);
}

function showHelp() {
  const enabled = element("input", { type: "checkbox" });
  enabled.checked = current().shortcuts;
  enabled.addEventListener("change", () => update((state) => Object.assign(state, { shortcuts: enabled.checked })));
  const dialog = element(
    "dialog",
    { "aria-labelledby": "shortcuts" },
    element("h2", { id: "shortcuts" }, "Keyboard shortcuts"),
    element(
      "dl",
      { class: "facts" },
      ...HELP.flatMap(([key, action]) => [element("dt", {}, element("kbd", {}, key)), element("dd", {}, action)]),
    ),
    element(
      "form",
      { method: "dialog" },
      element("label", {}, enabled, " Use these shortcuts"),
      element("button", { class: "button", autofocus: "" }, "Close"),
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** @type {(selector: string) => void} */
function press(selector) {
  const holder =
    document.activeElement?.closest(".card") ??
    (selector.startsWith("[") ? document.querySelector("[data-slug]") : null);
  if (holder) all(selector, holder)[0]?.click();
}

document.addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element &&
    event.target.closest('input:not([type="checkbox"]), textarea, select, dialog, [contenteditable]');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !current().shortcuts) return;
  const selector = PRESSES.get(event.key);
  if (selector) press(selector);
  else if (event.key === "j" || event.key === "k") moveFocus(event.key === "j" ? 1 : -1);
  else if (event.key === "/") all('input[type="search"]')[0]?.focus();
  else if (event.key === "?") showHelp();
  else return;
  event.preventDefault();
});
document.querySelector("[data-shortcuts]")?.addEventListener("click", showHelp);
