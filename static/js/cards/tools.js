// The tools above a list hide what is read or muted, and count what is hidden.
import { words } from "../../search/words.js";
import { all, element, fetchFresh, one } from "../dom.js";
import { gettext, ngettext, number } from "../language.js";
import { slugsOf, watchCards } from "../reader/marks.js";
import { mutedBy } from "../reader/mutes.js";
import { currentState, setFields, toggled, update, watch } from "../reader/state.js";
import { leaveGap } from "./gap.js";
import { batched, loadInTurn } from "./paper-queue.js";

/** @typedef {"mutedWords" | "mutedTopics"} MuteList */
/**
 * @typedef {object} Card
 * @property {HTMLElement} row
 * @property {string[]} slugs Its own comes first.
 * @property {string[]} topics Slugs.
 * @property {string[][]} texts The words of its title, its key sentence and, once it has come, its abstract.
 * @property {"none" | "not asked for" | "loading" | "loaded" | "failed"} abstract
 */

const LAST_FOLDER = /(?<slug>[^/]*)\/[^/]*$/; // It finds the slug in `../topics/kv-cache/`.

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
/** @type {WeakMap<HTMLElement, Card>} */
const cardsRead = new WeakMap();
/** @type {Map<string, string>} */
let topicNames = new Map();
let isRevealed = false;

/** @type {(card: HTMLElement) => Card} */
function readCard(card) {
  return {
    row: card.closest("li, .entry") ?? card,
    slugs: slugsOf(card),
    topics: all(".tag", card).map((tag) => tag.getAttribute("href")?.match(LAST_FOLDER)?.groups?.slug ?? ""),
    texts: all("h3, summary, .snippet", card).map((part) => words(part.textContent ?? "")),
    abstract: card.querySelector("summary") ? "not asked for" : "none",
  };
}

/** Returns the cards in the order in which they stand now. */
function cardsOnPage() {
  return all(".card[data-paper]").map((node) => {
    const card = cardsRead.get(node) ?? readCard(node);
    if (!node.matches(".brief")) cardsRead.set(node, card); // A brief one has yet to get its topics.
    return card;
  });
}

/**
 * Only a paper's own page has its abstract.
 * @type {(card: Card) => Promise<void>}
 */
async function addAbstract(card) {
  card.abstract = "loading";
  try {
    const page = await loadInTurn(card.slugs[0]);
    card.texts.push(words(page?.abstract ?? ""));
    card.abstract = "loaded";
  } catch {
    card.abstract = "failed";
  }
  hideSoon();
}

/** A reader who opens a muted topic's own page wants to see it. */
const topicsMutedHere = () => currentState().mutedTopics.filter((slug) => slug !== topicOfPage);

/**
 * Returns whether a row would be hidden as muted, if it were added to the list.
 * @type {(row: HTMLElement, abstract: string) => boolean}
 */
export function isMuted(row, abstract) {
  const { topics, texts } = readCard(one(".card", row));
  return mutedBy(currentState())({ topics, texts: [...texts, words(abstract)] });
}

/**
 * Returns the cards that the reader has muted, or has read and wants hidden.
 * @type {(cards: Card[]) => Set<Card>}
 */
function unwantedAmong(cards) {
  const state = currentState();
  const read = new Set(state.hideRead ? state.read : []);
  const isMutedHere = mutedBy({ mutedWords: state.mutedWords, mutedTopics: topicsMutedHere() });
  return new Set(cards.filter((card) => card.slugs.some((slug) => read.has(slug)) || isMutedHere(card)));
}

/**
 * Hides these cards and shows the others. If the focus was on one of them, it moves to the nearest that is shown.
 * @type {(hidden: Set<Card>, cards: Card[]) => void}
 */
function hideOnly(hidden, cards) {
  const focused = cards.find(({ row }) => row.contains(document.activeElement));
  const underPointer = [...hidden].find(({ row }) => !row.hidden && row.matches(":hover"));
  if (underPointer) leaveGap(underPointer.row).then(hideHeadings);
  for (const card of cards) card.row.hidden = hidden.has(card);
  if (focused?.row.hidden) {
    const next = cards.slice(cards.indexOf(focused)).find(({ row }) => !row.hidden);
    const nearest = next ?? cards.findLast(({ row }) => !row.hidden);
    (nearest?.row.querySelector("a") ?? hideReadCheckbox).focus({ preventScroll: Boolean(underPointer) });
  }
}

/** Hides the headings with nothing left under them, and the links to those and to muted topics' headings. */
function hideHeadings() {
  const anchors = new Set(isRevealed ? [] : topicsMutedHere().map((slug) => `#new-${slug}`));
  for (const section of all(".group, .arrival")) {
    const isEmptied = section.querySelector(".cards > li") && !section.querySelector(".cards > li:not([hidden])");
    section.hidden = Boolean(isEmptied) && !section.querySelector(".more, [data-tools]");
    if (section.hidden) anchors.add(`#${section.querySelector("h2")?.id}`);
  }
  for (const item of all(".contents li, .counts li")) item.hidden = anchors.has(item.querySelector("a")?.hash ?? "");
}

function hideUnwanted() {
  const cards = cardsOnPage();
  const unwanted = unwantedAmong(cards);
  const undecided = currentState().mutedWords.length ? cards.filter((card) => !unwanted.has(card)) : [];
  for (const card of undecided) if (card.abstract === "not asked for") addAbstract(card);
  hideOnly(isRevealed ? new Set() : unwanted, cards);
  hideHeadings();
  showUnwantedCount(unwanted.size);
  const unchecked = undecided.filter((card) => card.abstract === "failed").length;
  one("[data-unchecked]", tools).textContent = unchecked
    ? ngettext(
        "%(num)s abstract could not be checked for muted words.",
        "%(num)s abstracts could not be checked for muted words.",
        unchecked,
      )
    : "";
  // A screen reader then announces only the final count.
  tools.ariaBusy = String(undecided.some((card) => card.abstract === "loading"));
}

const hideSoon = batched(hideUnwanted);

/** @type {(count: number) => void} */
function showUnwantedCount(count) {
  const text = isRevealed
    ? ngettext("%(num)s paper read or muted", "%(num)s papers read or muted", count)
    : ngettext("%(num)s paper hidden", "%(num)s papers hidden", count);
  one("[data-hidden-count]", tools).textContent = count ? text : "";
  revealButton.hidden = count === 0;
  revealButton.textContent = isRevealed ? gettext("Hide") : gettext("Show");
}

/** @type {(list: MuteList, value: string) => void} */
function toggleMuted(list, value) {
  update((state) => {
    state[list] = toggled(state[list], value);
  });
}

/** @type {(list: MuteList, value: string, label: string) => HTMLElement} */
function unmuteChip(list, value, label) {
  const action = gettext("Unmute %(name)s", { name: label });
  const button = element("button", { type: "button", "aria-label": action }, `${label} ×`);
  button.addEventListener("click", () => {
    toggleMuted(list, value);
    wordInput.focus();
  });
  return element("li", {}, button);
}

function showMutes() {
  const { mutedWords, mutedTopics } = currentState();
  const count = mutedWords.length + mutedTopics.length;
  muteButton.textContent = count ? gettext("Muted (%(count)s)…", { count: number(count) }) : gettext("Mute…");
  one("[data-muted]", tools).replaceChildren(
    ...mutedWords.map((word) => unmuteChip("mutedWords", word, gettext("“%(words)s”", { words: word }))),
    ...mutedTopics.map((slug) => unmuteChip("mutedTopics", slug, topicNames.get(slug) ?? slug)),
  );
  const options = [...topicNames]
    .map(([slug, name]) => ({ slug, name }))
    .filter(({ slug }) => !mutedTopics.includes(slug))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ slug, name }) => new Option(name, slug));
  topicSelect.replaceChildren(new Option(gettext("Or a topic…"), ""), ...options);
}

async function loadTopicNames() {
  topicNames = new Map(await (await fetchFresh("topics/names.json")).json());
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
  hideUnwanted();
});
one("[data-mute-form]", tools).addEventListener("submit", (event) => {
  event.preventDefault();
  const word = wordInput.value.trim();
  const topic = topicSelect.value; // Read first: muting the word refills the menu.
  if (words(word).length && !currentState().mutedWords.includes(word)) toggleMuted("mutedWords", word);
  if (topic) toggleMuted("mutedTopics", topic);
  wordInput.value = "";
});
watchCards(hideUnwanted);
watch(() => {
  hideReadCheckbox.checked = currentState().hideRead;
  showMutes();
});
loadTopicNames().catch(console.warn); // Words can be muted without them.
