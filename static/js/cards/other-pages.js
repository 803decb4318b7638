// A list that the browser puts together takes its cards from the site's pages, some at a time.
import { all, element, fetchFresh, one, ROOT } from "../dom.js";
import { awaitPlace, reloadAtPlace, returnToPlace } from "./place.js";

/** A deployment has moved a card from the page on which it was expected. */
export class SiteChanged extends Error {}

/** @type {Map<string, Promise<HTMLElement[]>>} */
const rowsByPath = new Map();

/** @type {(path: string) => Promise<HTMLElement[]>} */
async function fetchRows(path) {
  const page = element("template");
  page.innerHTML = await (await fetchFresh(path)).text();
  for (const name of ["href", "src"]) {
    for (const node of page.content.querySelectorAll(`.cards [${name}^="."]`)) {
      node.setAttribute(name, new URL(node.getAttribute(name) ?? "", ROOT + path).href);
    }
  }
  return all(".cards > li", page.content);
}

/**
 * Returns the rows of the list on one of the site's pages, fit to be placed on this one.
 * @type {(path: string) => Promise<HTMLElement[]>}
 */
export function rowsOn(path) {
  const rows = rowsByPath.get(path) ?? fetchRows(path);
  rowsByPath.set(path, rows);
  return rows;
}

/**
 * Says that the list could not be loaded. The site may have changed meanwhile, so trying again reloads the page.
 * @type {(message: string) => void}
 */
export function reportFailure(message) {
  const retryButton = one("[data-retry]");
  one("[data-status]").textContent = message;
  retryButton.hidden = false;
  retryButton.addEventListener("click", () => location.reload());
  retryButton.focus();
}

/**
 * Fills the page's list with the first items, or after Back or a reload with as many as there were.
 * The button below it adds more.
 * @template Item
 * @param {Item[]} items
 * @param {{atATime: number, rowOf: (item: Item) => Promise<HTMLElement>, onFailure: () => void}} how
 */
export async function showInParts(items, { atATime, rowOf, onFailure }) {
  const list = one(".cards");
  const moreButton = one("[data-more]");
  let shown = 0;

  /** @type {(count: number) => Promise<HTMLElement[]>} */
  async function show(count) {
    moreButton.hidden = true; // A double tap then adds them once.
    const rows = await Promise.all(items.slice(shown, shown + count).map(rowOf));
    if (!shown) list.replaceChildren();
    list.append(...rows);
    shown += rows.length;
    moreButton.hidden = shown === items.length;
    return rows;
  }

  moreButton.addEventListener("click", async () => {
    // Only a click may reload, or a host that serves parts of two deployments would make the page reload forever.
    const rows = await show(atATime).catch((error) =>
      error instanceof SiteChanged ? reloadAtPlace(shown + atATime) : onFailure(),
    );
    const next = rows?.find((row) => !row.hidden)?.querySelector("a") ?? moreButton;
    next.focus();
  });
  awaitPlace(history.state);
  await show(Math.max(atATime, history.state?.shown ?? 0));
  returnToPlace();
  awaitPlace(null);
}
