// The search page loads this script by itself too. So if another fails, the form still holds the reader's search.
import { one } from "./dom.js";

const TICKED = /^(?:1|true|yes|on)$/i;

/** @type {HTMLFormElement} */
export const form = one("[data-search]");
/** @type {HTMLInputElement} */
export const input = one('[name="q"]', form);
/** @type {HTMLInputElement} */
export const codeCheckbox = one('[name="code"]', form);
/** @type {HTMLSelectElement} */
export const topicSelect = one('[name="topic"]', form);
/** @type {HTMLSelectElement} */
export const yearSelect = one('[name="year"]', form);
/** @type {HTMLSelectElement} */
export const sortSelect = one('[name="sort"]', form);

/**
 * Lists the choices that have papers, after the first option ("Any…"). The chosen one is always listed.
 * @type {(select: HTMLSelectElement, choices: import("../search/engine.js").Choice[], chosen?: string) => void}
 */
export function fillSelect(select, choices, chosen = select.value) {
  const options = choices
    .filter(({ value, papers }) => papers > 0 || value === chosen)
    .map(({ value, name, papers }) => new Option(`${name} (${papers})`, value));
  if (chosen && !options.some((option) => option.value === chosen)) options.push(new Option(chosen, chosen));
  select.replaceChildren(select.options[0], ...options);
  select.value = chosen;
}

export function fillFormFromUrl() {
  const parameters = new URLSearchParams(location.search);
  input.value = parameters.get("q") ?? "";
  fillSelect(topicSelect, [], parameters.get("topic") ?? "");
  fillSelect(yearSelect, [], parameters.get("year") ?? "");
  codeCheckbox.checked = TICKED.test(parameters.get("code") ?? "");
  sortSelect.value = parameters.get("sort") ?? "";
  if (sortSelect.selectedIndex < 0) sortSelect.value = "";
}

if (!input.value) fillFormFromUrl(); // The reader may have begun to type.
