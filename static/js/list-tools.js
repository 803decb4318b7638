// Hiding what is read or muted, with a count of what is hidden.
import { words } from "../search/words.js";
import { all, countOf, element, one } from "./dom.js";
import { currentState, setFields, toggled, update, watch } from "./state.js";

/** @typedef {"mutedWords" | "mutedTopics"} MuteList */
/** @typedef {{row: HTMLElement, slug: string, text: string, topics: {slug: string, name: string}[]}} Card */

const PLURAL_S = /(?<=...)s$/; // As in `agents`, but not in `gas`.
const LAST_FOLDER = /(?<slug>[^/]*)\/[^/]*$/; // The slug in `../topics/kv-cache/`.

const tools = one("[data-tools]");
const mutePanel = one("#mute-panel", tools);
const muteButton = one("[data-mute-toggle]", tools);
const revealButton = one("[data-reveal]", tools);
/** @type {HTMLInputElement} */
const hideReadCheckbox = one("[data-hide-read]", tools);
/** @type {HTMLInputElement} */
const wordInput = one('[name="word"]', tools);
/** @type {HTMLSelectElement} */
const topicSelect = one("select", tools);

const topicOfPage = tools.dataset.tools;
const cards = all(".cards .card").map(readCard);
const topicNames = new Map(cards.flatMap((card) => card.topics).map(({ slug, name }) => [slug, name]));
let isRevealed = false;

/**
 * A text's words in the singular, with a space on each side, so that `includes` finds only whole words.
 * @type {(text: string) => string}
 */
function comparable(text) {
  const singulars = words(text).map((word) => word.replace(PLURAL_S, ""));
  return ` ${singulars.join(" ")} `;
}

/** @type {(card: HTMLElement) => Card} */
function readCard(card) {
  const titleAndKeySentence = all("h3, summary", card).map((part) => part.textContent);
  return {
    row: card.closest("li") ?? card,
    slug: card.dataset.paper ?? "",
    text: comparable(titleAndKeySentence.join(" ")),
    topics: all(".tag", card).map((tag) => ({
      slug: tag.getAttribute("href")?.match(LAST_FOLDER)?.groups?.slug ?? "",
      name: tag.textContent ?? "",
    })),
  };
}

/**
 * The cards that the reader has muted, or has read and wants hidden.
 * @type {() => Set<Card>}
 */
function unwantedCards() {
  const state = currentState();
  const read = new Set(state.hideRead ? state.read : []);
  const phrases = state.mutedWords.map(comparable);
  // A reader who opens a muted topic's own page wants to see it.
  const topics = state.mutedTopics.filter((slug) => slug !== topicOfPage);
  const unwanted = cards.filter(
    (card) =>
      read.has(card.slug) ||
      phrases.some((phrase) => card.text.includes(phrase)) ||
      card.topics.some(({ slug }) => topics.includes(slug)),
  );
  return new Set(unwanted);
}

/**
 * Hides these cards and shows the others. If the focus was on one of them, it moves to the next that is shown.
 * @type {(hidden: Set<Card>) => void}
 */
function hideOnly(hidden) {
  const focused = cards.find(({ row }) => row.contains(document.activeElement));
  for (const card of cards) card.row.hidden = hidden.has(card);
  if (focused?.row.hidden) {
    const next = cards.slice(cards.indexOf(focused)).find(({ row }) => !row.hidden);
    const target = next?.row.querySelector("a") ?? hideReadCheckbox;
    target.focus();
  }
  for (const group of all(".group")) group.hidden = !group.querySelector(".cards > li:not([hidden]), .more");
}

/** @type {(count: number) => void} */
function showUnwantedCount(count) {
  const text = `${countOf(count, "paper")} ${isRevealed ? "read or muted" : "hidden"}`;
  one("[data-hidden-count]", tools).textContent = count ? text : "";
  revealButton.hidden = count === 0;
  revealButton.textContent = isRevealed ? "Hide" : "Show";
}

/** @type {(list: MuteList, value: string) => void} */
function toggleMuted(list, value) {
  update((state) => {
    state[list] = toggled(state[list], value);
  });
}

/** @type {(list: MuteList, value: string, label: string) => HTMLElement} */
function unmuteChip(list, value, label) {
  const button = element("button", { type: "button", "aria-label": `Unmute ${label}` }, `${label} ×`);
  button.addEventListener("click", () => {
    toggleMuted(list, value);
    wordInput.focus();
  });
  return element("li", {}, button);
}

function showMutes() {
  const { mutedWords, mutedTopics } = currentState();
  const count = mutedWords.length + mutedTopics.length;
  muteButton.textContent = count ? `Muted (${count})…` : "Mute…";
  one("[data-muted]", tools).replaceChildren(
    ...mutedWords.map((word) => unmuteChip("mutedWords", word, `“${word}”`)),
    ...mutedTopics.map((slug) => unmuteChip("mutedTopics", slug, topicNames.get(slug) ?? slug)),
  );
  const options = [...topicNames]
    .map(([slug, name]) => ({ slug, name }))
    .filter(({ slug }) => !mutedTopics.includes(slug))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ slug, name }) => new Option(name, slug));
  topicSelect.replaceChildren(new Option("Or a topic…", ""), ...options);
}

function show() {
  const unwanted = unwantedCards();
  hideOnly(isRevealed ? new Set() : unwanted);
  hideReadCheckbox.checked = currentState().hideRead;
  showUnwantedCount(unwanted.size);
  showMutes();
}

hideReadCheckbox.addEventListener("change", () => setFields({ hideRead: hideReadCheckbox.checked }));
muteButton.addEventListener("click", () => {
  mutePanel.hidden = !mutePanel.hidden;
  muteButton.setAttribute("aria-expanded", String(!mutePanel.hidden));
  wordInput.focus();
});
revealButton.addEventListener("click", () => {
  isRevealed = !isRevealed;
  show();
});
one("[data-mute-form]", tools).addEventListener("submit", (event) => {
  event.preventDefault();
  const word = wordInput.value.trim();
  const topic = topicSelect.value; // Read first: muting the word refills the menu.
  if (words(word).length && !currentState().mutedWords.includes(word)) toggleMuted("mutedWords", word);
  if (topic) toggleMuted("mutedTopics", topic);
  wordInput.value = "";
});
watch(show);
