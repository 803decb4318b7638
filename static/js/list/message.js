// The reading list says what has happened at the foot of the window, where it also offers Undo.
import { one } from "../dom.js";
import { gettext, ngettext } from "../language.js";
import { thoseThatAre } from "./papers.js";

const box = one("[data-message]");
const status = one("[data-status]", box);
const undoButton = one("[data-undo]", box);
let messagesShown = 0;

/**
 * Says what has happened, until the next message.
 * @param {string[]} sentences Empty ones are left out.
 * @param {() => void} [undo] Reverses that, and nothing else.
 * @returns {(sentences: string[], undo?: () => void) => void} Corrects this message, if it is still the one shown.
 */
export function report(sentences, undo) {
  messagesShown++;
  const thisMessage = messagesShown;
  show(sentences, undo);
  return (corrected, correctedUndo) => {
    if (thisMessage === messagesShown) show(corrected, correctedUndo);
  };
}

/** @type {(sentences: string[], undo?: () => void) => void} */
function show(sentences, undo) {
  status.textContent = sentences.filter(Boolean).join(" ");
  box.classList.toggle("is-shown", sentences.length > 0);
  one("[data-dismiss]", box).hidden = sentences.length === 0;
  undoButton.hidden = !undo;
  undoButton.onclick = () => {
    report([gettext("Undone.")]);
    undo?.();
  };
}

/** @type {(slugs: string[]) => string} */
export function aboutGone(slugs) {
  const count = thoseThatAre(slugs, "gone").length;
  if (!count) return "";
  return ngettext(
    "The digest no longer has %(num)s paper of these.",
    "The digest no longer has %(num)s papers of these.",
    count,
  );
}

/** @type {(slugs: string[]) => string} */
export function aboutUnreachable(slugs) {
  const count = thoseThatAre(slugs, "unreachable").length;
  if (!count) return "";
  return ngettext("%(num)s paper could not be loaded just now.", "%(num)s papers could not be loaded just now.", count);
}

one("[data-dismiss]", box).addEventListener("click", () => report([]));
