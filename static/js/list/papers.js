// The starred papers are looked up on the site, to mend their titles and to find those that were merged or renamed.
import { forgetPages } from "../../search/paper-page.js";
import { batched, loadInTurn } from "../cards/paper-queue.js";
import { currentState, update, withoutRepeats } from "../reader/state.js";

/** @import { PaperPage } from "../../search/paper-page.js" */
/** @import { Star } from "../reader/state.js" */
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

/**
 * Returns the starred papers under their slugs of today, so two that were merged are one.
 * @type {() => Star[]}
 */
export const starsToday = () =>
  withoutRepeats(currentState().starred.map((star) => ({ ...star, slug: slugToday(star.slug) })));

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
    // The page of a former slug may not have answered yet.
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

/**
 * Marks follow a renamed paper, whose cards do not know its former slug. They do know those of merged papers.
 * @type {(slug: string) => string}
 */
const slugToStore = (slug) => (findingOf(slug).page?.aliases.split(" ").includes(slug) ? slug : slugToday(slug));

/** @type {(star: Star) => Star} */
const mended = (star) => ({
  ...star,
  slug: slugToStore(star.slug),
  title: findingOf(star.slug).page?.title || star.title,
});

/** Saves what has been found so far, so that a paper keeps its title if it leaves the digest. */
export function mendList() {
  const { starred } = currentState();
  if (JSON.stringify(starred.map(mended)) === JSON.stringify(starred)) return;
  update(
    (state) => {
      state.starred = withoutRepeats(state.starred.map(mended));
      state.read = [...new Set(state.read.map(slugToStore))];
      state.notForMe = [...new Set(state.notForMe.map(slugToStore))];
    },
    { quietly: true },
  );
}

function announce() {
  mendList();
  lookUps.dispatchEvent(new Event("found"));
}

const announceSoon = batched(announce);
