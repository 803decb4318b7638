// A list that fits on one page is sorted in the browser. The order is in the address, as `?sort=title`.
import { all, one } from "../dom.js";

const list = one(".cards");
const asPublished = [...list.children];
const links = all("[data-orders] a").filter((link) => link instanceof HTMLAnchorElement);
const alphabet = new Intl.Collator(document.documentElement.lang, { ignorePunctuation: true });

/** @type {(item: Element) => string} */
const titleOf = (item) => item.querySelector("h3")?.textContent ?? "";
/** @type {(item: Element) => string} */
const addedOf = (item) => item.querySelector("[data-added]")?.getAttribute("data-added") ?? "";

/** @type {Map<string, (a: Element, b: Element) => number>} */
const ORDERS = new Map([
  ["added", (a, b) => addedOf(b).localeCompare(addedOf(a))],
  ["title", (a, b) => alphabet.compare(titleOf(a), titleOf(b))],
]);

function sort() {
  const order = new URLSearchParams(location.search).get("sort") ?? "";
  const chosen = links.find((link) => new URLSearchParams(link.search).get("sort") === order) ?? links[0];
  const compare = ORDERS.get(order);
  // The link of one of the owner's fields has the cards' places in that order.
  const byField = chosen.dataset.places?.split(" ").flatMap((place) => asPublished[Number(place)] ?? []);
  list.append(...(byField ?? (compare ? [...asPublished].sort(compare) : asPublished)));
  for (const link of links) link.ariaCurrent = link === chosen ? "true" : null;
}

for (const link of links) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.replaceState(history.state, "", link.href);
    sort();
  });
}
if (location.search) sort();
