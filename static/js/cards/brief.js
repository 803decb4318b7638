// On a large site, a list's further pages have only titles. Each becomes a card here, filled from the paper's page.
import { all, element, one } from "../dom.js";
import { fillCard } from "./card.js";
import { loadInTurn } from "./paper-queue.js";
import { awaitPlace, returnToPlace } from "./place.js";

/**
 * Gives a row its card, unless it has one. If the paper's page does not come, the card has what the row had.
 * @type {(row: HTMLElement) => Promise<HTMLElement>}
 */
export async function withCard(row) {
  const brief = row.querySelector(":scope > p[data-paper]");
  if (!brief) return row;
  const slug = brief.getAttribute("data-paper") ?? "";
  const page = await loadInTurn(slug).catch(() => null);
  const link = one("a", brief);
  const hadFocus = link === document.activeElement;
  const article = element("article", { class: "card", "data-paper": slug });
  article.append(element("h3", {}, link), element("div", { class: "marks" }));
  if (page) fillCard(article, { slug, title: page.title, snippet: page.keySentence, page }, {});
  else article.append(element("p", { class: "meta" }, ...brief.childNodes));
  brief.replaceWith(article);
  if (hadFocus) link.focus({ preventScroll: true });
  return row;
}

/** The rows grow as they are filled, so after Back or a reload the reader's place is found again. */
export async function fillPage() {
  const rows = all(".cards > li");
  awaitPlace(history.state);
  await Promise.all(rows.map((row) => withCard(row).then(returnToPlace)));
  awaitPlace(null);
}
