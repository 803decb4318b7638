// The starred papers are looked up on the site, to mend their titles and the slugs of those that were merged.
import { forgetPages } from "../../search/paper-page.js";
import { batched, loadInTurn } from "../cards/paper-queue.js";
import { currentState, moveMarks, update } from "../reader/state.js";

/** @import { PaperPage } from "../../search/paper-page.js" */
/** @typedef {{status: "loading" | "found" | "gone" | "unreachable", page: PaperPage | null}} Finding */

/** @type {Finding} */
const LOADING = { status: "loading", page: null };

forgetPages(); // The browser's cache may still have the page of a paper that is gone.

/** Its event `found` says that `findingOf` has new answers. */
export const lookUps = new EventTarget();
/** @type {Map<string, Finding>} */
const findings = new Map();
/** @type {Map<string, Promise<void>>} */
const requests = new Map();

/** @type {(slug: string) => Finding} */
export const findingOf = (slug) => findings.get(slug) ?? LOADING;

/** @type {(slugs: string[], status: Finding["status"]) => string[]} */
export const thoseThatAre = (slugs, status) => slugs.filter((slug) => findingOf(slug).status === status);

/**
 * Returns the slug of the paper that this one was merged into, or else its own.
 * @type {(slug: string) => string}
 */
export const slugToday = (slug) => findingOf(slug).page?.slug ?? slug;

/** @type {(slug: string) => Promise<Finding>} */
async function find(slug) {
  try {
    const page = await loadInTurn(slug);
    return { status: page ? "found" : "gone", page };
  } catch {
    return { status: "unreachable", page: null };
  }
}

/** @type {(slug: string, finding: Finding) => void} */
function remember(slug, finding) {
  if (!findingOf(slug).page) findings.set(slug, finding);
  if (finding.page) {
    // Its marks may move before the page of a former slug has answered.
    for (const name of [finding.page.slug, ...finding.page.aliases.split(" ")]) findings.set(name, finding);
  }
  announceSoon();
}

/** @type {(slug: string) => Promise<void>} */
function request(slug) {
  const started = requests.get(slug) ?? find(slug).then((finding) => remember(slug, finding));
  requests.set(slug, started);
  return started;
}

/** Starts to load the pages of the starred papers, each once. */
export function lookUpStars() {
  for (const { slug } of currentState().starred) request(slug);
}

/**
 * Resolves when each of these papers has been found or given up, and the list is mended.
 * @type {(slugs: string[]) => Promise<void>}
 */
export async function lookUp(slugs) {
  await Promise.all(slugs.map(request));
  announce();
}

/** Lets the next look-up try again where a page could not be loaded. */
export function forgetFailures() {
  for (const [slug, { status }] of findings) {
    if (status !== "unreachable") continue;
    findings.delete(slug);
    requests.delete(slug);
  }
}

/** Saves what has been found so far, so that a paper keeps its title if it leaves the digest. */
export function mendList() {
  for (const { slug } of currentState().starred) {
    if (slugToday(slug) !== slug) moveMarks([slug], slugToday(slug));
  }
  /** @type {(star: {slug: string, title: string}) => string} */
  const titleToday = ({ slug, title }) => findingOf(slug).page?.title || title;
  if (currentState().starred.every((star) => star.title === titleToday(star))) return;
  update(
    (state) => {
      for (const star of state.starred) star.title = titleToday(star);
    },
    { quietly: true },
  );
}

function announce() {
  mendList();
  lookUps.dispatchEvent(new Event("found"));
}

const announceSoon = batched(announce);
