// `for-you/` ranks the unread papers by the reader's stars.
import { paperUrl } from "../search/paper-page.js";
import { hitsOf } from "../search/results.js";
import { card } from "./cards/card.js";
import { holdStill } from "./cards/gap.js";
import { awaitPlace, returnToPlace } from "./cards/place.js";
import { isMuted } from "./cards/tools.js";
import { all, element, one } from "./dom.js";
import { gettext, inPieces, ngettext } from "./language.js";
import { latestPapers, newPapers } from "./reader/new-papers.js";
import { currentState, setFields, toggled, update, watch } from "./reader/state.js";

/** @import { Hit } from "../search/results.js" */
/** @import { Reason } from "../search/similar.js" */

const PAPERS_AT_A_TIME = 20;
const MOST_ROUNDS = 10; // Where mutes hide what came, the page asks again so often.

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

/** @type {(reason: Reason) => (Node | string)[]} */
function reasonInWords({ paper, topic }) {
  if (paper) {
    const title = currentState().starred.find(({ slug }) => slug === paper)?.title ?? paper;
    return inPieces(gettext("Like %(title)s"), { title: element("a", { href: paperUrl(paper) }, title) });
  }
  const name = all("[data-topic]").find((button) => button.dataset.topic === topic)?.textContent ?? topic;
  return [gettext("Like the papers on %(topic)s", { topic: name ?? "" })];
}

/** @type {(slug: string, isUnwanted: boolean) => void} */
function markAsNotForMe(slug, isUnwanted) {
  update((state) => {
    const others = state.notForMe.filter((other) => other !== slug);
    state.notForMe = isUnwanted ? [slug, ...others] : others;
  });
}

/**
 * `onVerdict` is called when the reader turns the paper down, or takes that back.
 * @type {(hit: Hit, reason: Reason, onVerdict: (row: HTMLElement) => void) => HTMLElement}
 */
function rowOf(hit, reason, onVerdict) {
  const paper = card({ ...hit, snippet: hit.page?.keySentence || hit.snippet });
  const notForMe = element("button", { type: "button", class: "link", "data-not-for-me": "" }, gettext("Not for me"));
  const undo = element("button", { type: "button", class: "link" }, gettext("Undo"));
  const offered = [paper, element("p", { class: "why" }, element("span", {}, ...reasonInWords(reason)), notForMe)];
  const fewer = gettext("Fewer papers like “%(title)s”.", { title: hit.title });
  const declined = element("p", { class: "why" }, element("span", {}, fewer), undo);
  const row = element("li", { class: "recommended", "data-for": hit.slug }, ...offered);

  /** @type {(isUnwanted: boolean) => void} */
  function decide(isUnwanted) {
    holdStill(row);
    row.replaceChildren(...(isUnwanted ? [declined] : offered));
    (isUnwanted ? undo : notForMe).focus();
    markAsNotForMe(hit.slug, isUnwanted);
    onVerdict(row);
  }
  notForMe.addEventListener("click", () => decide(true));
  undo.addEventListener("click", () => decide(false));
  return row;
}

async function slugsOfNewPapers() {
  const sinceLastVisit = await newPapers();
  return (sinceLastVisit.length ? sinceLastVisit : await latestPapers()).map(({ slug }) => slug);
}

/**
 * Returns the rows that come after these papers, and whether there are still more.
 * Muted ones are among them, for the list's tools to hide and count.
 * @type {(shown: string[]) => Promise<{rows: HTMLElement[], hasMore: boolean}>}
 */
async function nextRows(shown) {
  const { similar } = await import("../search/client.js");
  const { starred, likedTopics, notForMe, read, newFirst } = currentState();
  const first = newFirst ? await slugsOfNewPapers() : [];
  const liked = starred.map(({ slug }) => slug);
  const disliked = notForMe.filter((slug) => !liked.includes(slug));
  const wishes = { liked, likedTopics, disliked, first };
  const leftOut = [...read, ...shown];
  const rows = [];
  let hasMore = true;
  let unmuted = 0;
  for (let round = 0; round < MOST_ROUNDS && hasMore && unmuted < PAPERS_AT_A_TIME; round++) {
    const answer = await similar({ ...wishes, leftOut, limit: PAPERS_AT_A_TIME });
    for (const [at, hit] of (await hitsOf(answer)).entries()) {
      leftOut.push(hit.slug);
      const row = rowOf(hit, answer.papers[at].reason, rankAgainBelow);
      if (!isMuted(row, hit.page?.abstract ?? "")) unmuted++;
      rows.push(row);
    }
    hasMore = answer.total > answer.papers.length;
  }
  return { rows, hasMore };
}

/**
 * Keeps these rows, and ranks what follows them. Resolves to the new rows.
 * @type {(kept: HTMLElement[]) => Promise<HTMLElement[] | undefined>}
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
  return next.rows;
}

/**
 * What the reader has passed stays where it is.
 * @type {(row: HTMLElement) => void}
 */
function rankAgainBelow(row) {
  const rows = all(":scope > li", list);
  showAfter(rows.slice(0, rows.indexOf(row) + 1));
}

/** After Back or a reload, the page shows as many rows as there were. */
async function showAsItWasLeft() {
  const place = history.state;
  awaitPlace(place);
  let added = await showAfter([]);
  while (added?.length && list.children.length < (place?.shown ?? 0)) added = await showAfter(all(":scope > li", list));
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
moreButton.addEventListener("click", async () => {
  const added = await showAfter(all(":scope > li", list));
  added
    ?.find((row) => !row.hidden)
    ?.querySelector("a")
    ?.focus();
});
const goesByTopics = currentState().starred.length === 0 || currentState().likedTopics.length > 0;
document.querySelector("[data-quick-start]")?.toggleAttribute("open", goesByTopics);
watch(showChoices);
showAsItWasLeft();
