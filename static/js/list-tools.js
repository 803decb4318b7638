// Hiding what is read or muted, with a count of what is hidden.
import { words } from "../search/words.js";
import { all, countOf, element, one } from "./dom.js";
import { current, toggled, update, watch } from "./state.js";

const tools = one("[data-tools]");
const [panel, reveal, muteToggle] = ["#mute-panel", "[data-reveal]", "[data-mute-toggle]"].map((selector) =>
  one(selector, tools),
);
/** @type {HTMLInputElement} */
const hideRead = one("[data-hide-read]", tools);
/** @type {HTMLInputElement} */
const wordInput = one('[name="word"]', tools);
/** @type {HTMLSelectElement} */
const topicSelect = one("select", tools);
let isRevealed = false;

/** @type {(text: string) => string} Whole words, singular or plural. */
const comparable = (text) =>
  ` ${words(text)
    .map((word) => word.replace(/(?<=...)s$/, ""))
    .join(" ")} `;

/** @type {Map<string, string>} */
const topicNames = new Map();
const cards = all(".cards .card").map((card) => ({
  row: card.closest("li") ?? card,
  slug: card.dataset.paper ?? "",
  text: comparable(
    all("h3, summary", card)
      .map((part) => part.textContent)
      .join(" "),
  ),
  topics: all(".tag", card).map((tag) => {
    const slug = tag.getAttribute("href")?.split("/").at(-2) ?? "";
    topicNames.set(slug, tag.textContent ?? slug);
    return slug;
  }),
}));

/** @type {(key: "mutedWords" | "mutedTopics", value: string) => void} */
function toggleMuted(key, value) {
  update((state) => {
    state[key] = toggled(state[key], value);
  });
}

/** @type {(key: "mutedWords" | "mutedTopics", value: string, label: string) => HTMLElement} */
function chip(key, value, label) {
  const button = element("button", { type: "button", "aria-label": `Unmute ${label}` }, `${label} ×`);
  button.addEventListener("click", () => {
    toggleMuted(key, value);
    wordInput.focus();
  });
  return element("li", {}, button);
}

function show() {
  const { mutedWords, mutedTopics, read, hideRead: hidesRead } = current();
  const [phrases, isRead] = [mutedWords.map(comparable), new Set(hidesRead ? read : [])];
  // Who opens a muted topic's own page wants to see it.
  const topics = mutedTopics.filter((slug) => slug !== tools.dataset.tools);
  const focused = cards.findIndex(({ row }) => row.contains(document.activeElement));
  let hidden = 0;
  for (const card of cards) {
    const hides =
      isRead.has(card.slug) ||
      phrases.some((phrase) => card.text.includes(phrase)) ||
      topics.some((slug) => card.topics.includes(slug));
    card.row.hidden = hides && !isRevealed;
    hidden += Number(hides);
  }
  if (cards[focused]?.row.hidden)
    (
      cards
        .slice(focused)
        .find(({ row }) => !row.hidden)
        ?.row.querySelector("a") ?? hideRead
    ).focus();
  for (const group of all(".group")) group.hidden = !group.querySelector(".cards > li:not([hidden]), .more");
  hideRead.checked = hidesRead;
  one("[data-hidden-count]", tools).textContent = hidden
    ? `${countOf(hidden, "paper")} ${isRevealed ? "read or muted" : "hidden"}`
    : "";
  Object.assign(reveal, { hidden: !hidden, textContent: isRevealed ? "Hide" : "Show" });
  const muted = mutedWords.length + mutedTopics.length;
  muteToggle.textContent = muted ? `Muted (${muted})…` : "Mute…";
  one("[data-muted]", tools).replaceChildren(
    ...mutedWords.map((word) => chip("mutedWords", word, `“${word}”`)),
    ...mutedTopics.map((slug) => chip("mutedTopics", slug, topicNames.get(slug) ?? slug)),
  );
  const offered = [...topicNames]
    .filter(([slug]) => !mutedTopics.includes(slug))
    .sort((a, b) => a[1].localeCompare(b[1]));
  topicSelect.replaceChildren(new Option("Or a topic…", ""), ...offered.map(([slug, name]) => new Option(name, slug)));
}

hideRead.addEventListener("change", () => update((state) => Object.assign(state, { hideRead: hideRead.checked })));
muteToggle.addEventListener("click", () => {
  panel.hidden = !panel.hidden;
  muteToggle.setAttribute("aria-expanded", String(!panel.hidden));
  wordInput.focus();
});
reveal.addEventListener("click", () => {
  isRevealed = !isRevealed;
  show();
});
one("[data-mute-form]", tools).addEventListener("submit", (event) => {
  event.preventDefault();
  const [word, topic] = [wordInput.value.trim(), topicSelect.value];
  if (words(word).length && !current().mutedWords.includes(word)) toggleMuted("mutedWords", word);
  if (topic) toggleMuted("mutedTopics", topic);
  wordInput.value = "";
});
watch(show);
