// A list is shown in the order that its address asks for, as in `?sort=title`. site/paging.py works the orders out.
import { all, fetchFresh, one } from "../dom.js";
import { gettext } from "../language.js";
import { fillRow } from "./brief.js";
import { reportFailure, rowsOn, SiteChanged, showInParts } from "./other-pages.js";
import { awaitPlace, returnToPlace } from "./place.js";
import "./tools.js"; // What they hide must be hidden before the reader's place is sought.

/** @typedef {{pages: [path: string, length: number][], places: Record<string, number[]>, size: number}} Orders */

const WAIT_FOR_CARD_MS = 1500;

const list = one(".cards");
const orders = one("[data-orders]");
const links = all("a", orders).filter((link) => link instanceof HTMLAnchorElement);
const name = new URLSearchParams(location.search).get("sort") ?? "";
const chosen = links.find((link) => new URLSearchParams(link.search).get("sort") === name);

const onFailure = () => reportFailure(gettext("The list could not be sorted. Check your connection."));

/** @type {(places: string) => void} */
function sortOnePage(places) {
  const rows = all(":scope > li", list);
  awaitPlace(history.state);
  list.append(...places.split(" ").map((place) => rows[Number(place)]));
  returnToPlace();
  awaitPlace(null);
}

/** @type {(file: string) => Promise<void>} */
async function sortAllPages(file) {
  /** @type {Orders} */
  const { pages, places, size } = await (await fetchFresh(file)).json();
  const seats = pages.flatMap(([path, length]) => Array.from({ length }, (_, at) => ({ path, length, at })));
  /** @type {(place: number) => Promise<HTMLElement>} */
  async function rowOf(place) {
    const { path, length, at } = seats[place];
    const rows = await rowsOn(path);
    if (rows.length !== length) throw new SiteChanged(path);
    // One slow card must not hold up the others.
    await Promise.race([fillRow(rows[at]), new Promise((resolve) => setTimeout(resolve, WAIT_FOR_CARD_MS))]);
    return rows[at];
  }
  await showInParts(places[name], { atATime: size, rowOf, onFailure });
  one(".pager").remove();
}

/** @type {(chosen: HTMLElement) => Promise<void>} */
async function sort(chosen) {
  if (chosen.dataset.places) sortOnePage(chosen.dataset.places);
  else if (orders.dataset.orders) await sortAllPages(orders.dataset.orders);
  else return;
  for (const link of links) link.ariaCurrent = link === chosen ? "true" : null;
}

if (name && chosen) {
  list.ariaBusy = "true";
  await sort(chosen).catch(onFailure);
  list.ariaBusy = null;
}
