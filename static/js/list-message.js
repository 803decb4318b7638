// The message at the foot of the reading list's window, with its Undo.
import { one } from "./dom.js";
import { gettext } from "./language.js";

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

one("[data-dismiss]", box).addEventListener("click", () => report([]));
