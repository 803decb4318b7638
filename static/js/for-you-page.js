// `for-you/`: unread papers, ranked by the reader's stars.
import { hitsOf } from "../search/hits.js";
import { words } from "../search/words.js";
import { all, one } from "./dom.js";
import { rowOf } from "./for-you-row.js";
import { gettext, ngettext } from "./language.js";
import { applyListTools } from "./list-tools.js";
import { showMarks } from "./marks.js";
import { mutedBy } from "./mutes.js";
import { latestPapers, newPapers } from "./new-papers.js";
import { awaitPlace, returnToPlace } from "./search-place.js";
import { currentState, setFields, toggled, update, watch } from "./state.js";

/** @import { Hit } from "../search/hits.js" */

const PAPERS_AT_A_TIME = 20;
const MOST_ROUNDS = 10; // Of asking for more, where muted words rule out what came.

const list = one("[data-results]");
const status = one("[data-status]");
const moreButton = one("[data-more]");
const retryButton = one("[data-retry]");
const forgetButton = one("[data-forget]");
const topicButtons = all("[data-topic]");
/** @type {HTMLInputElement} */
const newFirstCheckbox = one("[data-new-first]");
let latestRequest = 0;

function hasLikes() {
  const { starred, likedTopics } = currentState();
  return starred.length > 0 || likedTopics.length > 0;
}

/** @type {(hit: Hit) => boolean} */
function hasMutedWord({ title, page }) {
  const isMuted = mutedBy({ mutedWords: currentState().mutedWords, mutedTopics: [] });
  return isMuted({ topics: [], texts: [words(title), words(page?.abstract ?? "")] });
}

async function slugsOfNewPapers() {
  const sinceLastVisit = await newPapers();
  return (sinceLastVisit.length ? sinceLastVisit : await latestPapers()).map(({ slug }) => slug);
}

/**
 * The rows that come after these papers, and whether there are still more.
 * @type {(shown: string[]) => Promise<{rows: HTMLElement[], hasMore: boolean}>}
 */
async function nextRows(shown) {
  const { similar } = await import("../search/client.js");
  const { starred, likedTopics, notForMe, read, mutedTopics, newFirst } = currentState();
  const first = newFirst ? await slugsOfNewPapers() : [];
  const liked = starred.map(({ slug }) => slug);
  const disliked = notForMe.filter((slug) => !liked.includes(slug));
  const wishes = { liked, likedTopics, disliked, mutedTopics, first };
  const leftOut = [...read, ...shown];
  const rows = [];
  let hasMore = true;
  for (let round = 0; round < MOST_ROUNDS && hasMore && rows.length < PAPERS_AT_A_TIME; round++) {
    const answer = await similar({ ...wishes, leftOut, limit: PAPERS_AT_A_TIME });
    for (const [at, hit] of (await hitsOf(answer)).entries()) {
      leftOut.push(hit.slug);
      if (!hasMutedWord(hit)) rows.push(rowOf(hit, answer.papers[at].reason, rankAgainBelow));
    }
    hasMore = answer.total > answer.papers.length;
  }
  return { rows, hasMore };
}

/**
 * Keeps these rows, and ranks what follows them. Resolves to the first new row.
 * @type {(kept: HTMLElement[]) => Promise<HTMLElement | undefined>}
 */
async function showAfter(kept) {
  const request = ++latestRequest;
  retryButton.hidden = moreButton.hidden = true;
  one("[data-empty]").hidden = hasLikes();
  one("[data-ranked]").hidden = !hasLikes();
  status.textContent = hasLikes() ? gettext("Ranking the papers…") : "";
  if (!hasLikes()) {
    list.replaceChildren();
    return;
  }
  const next = await nextRows(kept.map((row) => row.dataset.for ?? "")).catch(console.warn);
  if (request !== latestRequest) return;
  if (!next) {
    status.textContent = gettext("The papers could not be ranked. Check your connection.");
    retryButton.hidden = false;
    retryButton.onclick = () => showAfter(kept);
    return;
  }
  for (const row of all(":scope > li", list)) if (!kept.includes(row)) row.remove();
  list.append(...next.rows);
  moreButton.hidden = !next.hasMore;
  status.textContent =
    list.children.length || next.hasMore ? "" : gettext("No unread paper is like those that you chose.");
  showMarks();
  applyListTools();
  return next.rows[0];
}

/**
 * What the reader has passed stays where it is.
 * @type {(row: HTMLElement) => void}
 */
function rankAgainBelow(row) {
  const rows = all(":scope > li", list);
  showAfter(rows.slice(0, rows.indexOf(row) + 1));
}

/** After Back or a reload, with as many rows as there were. */
async function showAsItWasLeft() {
  const place = history.state;
  awaitPlace(place);
  let hasGrown = await showAfter([]);
  while (hasGrown && list.children.length < (place?.shown ?? 0)) hasGrown = await showAfter(all(":scope > li", list));
  returnToPlace();
  awaitPlace(null);
}

function showChoices() {
  const { likedTopics, newFirst, notForMe } = currentState();
  for (const button of topicButtons) button.ariaPressed = String(likedTopics.includes(button.dataset.topic ?? ""));
  newFirstCheckbox.checked = newFirst;
  forgetButton.hidden = notForMe.length === 0;
  forgetButton.textContent = ngettext(
    "Forget “Not for me” of %(num)s paper",
    "Forget “Not for me” of %(num)s papers",
    notForMe.length,
  );
}

for (const button of topicButtons) {
  button.addEventListener("click", () => {
    update((state) => {
      state.likedTopics = toggled(state.likedTopics, button.dataset.topic ?? "");
    });
    showAfter([]);
  });
}
newFirstCheckbox.addEventListener("change", () => {
  setFields({ newFirst: newFirstCheckbox.checked });
  showAfter([]);
});
forgetButton.addEventListener("click", () => {
  setFields({ notForMe: [] });
  newFirstCheckbox.focus();
  showAfter([]);
});
moreButton.addEventListener("click", async () =>
  (await showAfter(all(":scope > li", list)))?.querySelector("a")?.focus(),
);
const goesByTopics = currentState().starred.length === 0 || currentState().likedTopics.length > 0;
document.querySelector("[data-quick-start]")?.toggleAttribute("open", goesByTopics);
watch(showChoices);
showAsItWasLeft();
