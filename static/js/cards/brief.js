// On a large site, the cards of a list's further pages have only titles. Each is filled here from its paper's page.
import { all, element, one } from "../dom.js";
import { gettext } from "../language.js";
import { keepingFocusInView } from "../reader/keys.js";
import { fillCard } from "./card.js";
import { loadInTurn } from "./paper-queue.js";
import { awaitPlace, returnToPlace } from "./place.js";

/** @type {(row: HTMLElement) => Promise<void>} */
export async function fillRow(row) {
  const [card] = all(".brief", row);
  if (!card) return;
  const slug = card.dataset.paper ?? "";
  one("h3", card).after(element("div", { class: "marks" }));
  const page = await loadInTurn(slug).catch(() => null);
  if (!page) {
    one(".meta", card).before(element("p", { class: "snippet" }, gettext("The paper could not be loaded.")));
    return;
  }
  keepingFocusInView(() => {
    one(".meta", card).remove();
    card.classList.remove("brief");
    fillCard(card, { slug, title: page.title, snippet: page.keySentence, page }, {});
  });
}

/** The cards grow as they are filled, so after Back or a reload the reader's place is sought again and again. */
export async function fillPage() {
  awaitPlace(history.state);
  returnToPlace();
  await Promise.all(all(".cards > li").map((row) => fillRow(row).then(returnToPlace)));
  awaitPlace(null);
}
