import { element } from "./dom.js";
import { gettext } from "./language.js";

/**
 * Lists a page's keys in a dialog, with any controls beside its closing button.
 * @type {(shortcuts: {key: string, help: string}[], ...controls: Node[]) => void}
 */
export function showShortcuts(shortcuts, ...controls) {
  const rows = shortcuts.flatMap(({ key, help }) => [
    element("dt", {}, element("kbd", {}, key)),
    element("dd", {}, help),
  ]);
  const close = element("button", { class: "button", autofocus: "" }, gettext("Close"));
  const dialog = element(
    "dialog",
    { "aria-labelledby": "shortcuts" },
    element("h2", { id: "shortcuts" }, gettext("Keyboard shortcuts")),
    element("dl", { class: "facts" }, ...rows),
    element("form", { method: "dialog" }, ...controls, close),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
