// A card has a form for each of its note, summary, fields and topics, which opens with a key or a button.
import { all, isComposing, one } from "../js/dom.js";
import { gettext } from "../js/language.js";
import { fieldOf, hasUnsaved, isUnsaved, reset, save, showReason } from "./boxes.js";
import { list, showAgain, slugOf, titleOf } from "./cursor.js";
import { act, showTrouble, tell } from "./server.js";

/** @type {(form: HTMLElement) => void} */
function open(form) {
  form.hidden = false;
  const field = fieldOf(form);
  field.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
  field.setSelectionRange(field.value.length, field.value.length);
}

/** @type {(form: HTMLElement, card: HTMLElement) => void} */
function close(form, card) {
  form.hidden = !hasUnsaved(form);
  card.focus({ preventScroll: true });
}

/** @type {(form: HTMLElement) => Promise<void>} */
export async function submit(form) {
  const card = /** @type {HTMLElement} */ (form.closest("article"));
  const box = one(".box", form);
  const field = fieldOf(box);
  const [slug, typed, values] = [slugOf(card), field.value, { title: titleOf(card) }];
  if (form.dataset.form === "topic") return typed.trim() ? addTopic(form, card) : close(form, card);
  if (form.dataset.form === "fields") return saveFields(form, card);
  if (!isUnsaved(box) || "sent" in box.dataset) return close(form, card);
  // The next key is already for the card, although the text stays in view until it is saved.
  card.focus({ preventScroll: true });
  if (form.dataset.form === "summary") {
    const step = { told: gettext("Saved the summary of “%(title)s”.", values), whenUndone: () => showAgain(card) };
    await save(box, (text, was) => ({ do: "Summary", slug, text, was }), step);
  } else {
    const whenUndone = () => {
      showAgain(card);
      field.value = `${typed}\n${field.value}`.trim();
      form.hidden = false;
    };
    const step = { told: gettext("Added a note to “%(title)s”.", values), whenUndone };
    if (await save(box, (text) => ({ do: "Note", slug, text }), step)) {
      const typedSince = field.value.replace(typed, "");
      reset(box);
      field.value = typedSince;
    }
  }
  form.hidden = !isUnsaved(box) && document.activeElement !== field;
}

/**
 * Each changed field is saved by itself, so a wrong one holds no other back. One "Undo" takes them all back.
 * @type {(form: HTMLElement, card: HTMLElement) => Promise<void>}
 */
async function saveFields(form, card) {
  const boxes = all("[data-box]", form).filter((box) => isUnsaved(box) && !("sent" in box.dataset));
  const told = gettext("Saved the fields of “%(title)s”.", { title: titleOf(card) });
  const step = { told, of: boxes, whenUndone: () => showAgain(card) };
  card.focus({ preventScroll: true });
  const saved = await Promise.all(
    boxes.map((box) => {
      const field = box.dataset.box?.replace("field:", "");
      return save(box, (text, was) => ({ do: "Field", slug: slugOf(card), field, text, was }), step);
    }),
  );
  const wrong = boxes[saved.indexOf(false)];
  if (wrong) tell("");
  if (wrong && document.activeElement === card) fieldOf(wrong).focus();
  form.hidden = !hasUnsaved(form) && !form.contains(document.activeElement);
}

/** @type {(form: HTMLElement, card: HTMLElement) => void} */
function addTopic(form, card) {
  const typed = fieldOf(form).value.trim().toLowerCase();
  const options = all("#topics option");
  const names = options.map((option) => option.getAttribute("value")?.toLowerCase() ?? "");
  const tries = [names.indexOf(typed), names.findIndex((name) => name.startsWith(typed))];
  const at = tries.find((found) => found >= 0) ?? names.findIndex((name) => name.includes(typed));
  if (at < 0) {
    showReason(form, new Error(gettext("No topic has this name. Topics are defined in content/topics.yml.")));
    return;
  }
  reset(form);
  close(form, card);
  setTopic(card, options[at].dataset.topic ?? "", true);
}

/** @type {(card: HTMLElement, topic: string, belongs: boolean) => void} */
function setTopic(card, topic, belongs) {
  const told = gettext("Changed the topics of “%(title)s”.", { title: titleOf(card) });
  act({ do: "Topic", slug: slugOf(card), topic, belongs }, { told, whenUndone: () => showAgain(card) }).catch(
    showTrouble,
  );
}

list.addEventListener("click", (event) => {
  const button = /** @type {HTMLElement} */ (event.target).closest("button");
  const card = button?.closest("article");
  if (!button || !card) return;
  const { notTopic } = button.dataset;
  const form = notTopic ? "topic" : ["note", "summary", "fields", "topic"].find((name) => name in button.dataset);
  if (form) open(one(`[data-form="${form}"]`, card));
  if (notTopic) setTopic(card, notTopic, false);
});

list.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const [form, card] = [target.closest("form"), target.closest("article")];
  if (!form || !card || isComposing(event)) return;
  if (event.key === "Escape") close(form, card);
  if (event.key === "Enter" && !event.shiftKey && target.matches("textarea")) {
    event.preventDefault();
    submit(form);
  }
});

for (const name of ["submit", "desk:save"]) {
  list.addEventListener(name, (event) => {
    event.preventDefault();
    submit(/** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest("form")));
  });
}
