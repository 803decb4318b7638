// Papers are ranked by likeness to those that a reader likes, from the files of site_builder/site/search/tastes.py.
// site_builder/analyse/similarity/recommend.py explains the method, and must give the same order.
import { crc32 } from "./crc32.js";

/** @import { Index, Paper } from "./index.js" */
/**
 * @typedef {object} Wishes All lists hold slugs.
 * @property {string[]} liked
 * @property {number} limit
 * @property {string[]} [likedTopics] Each counts as one paper, the average of its own.
 * @property {string[]} [disliked] The latest first.
 * @property {string[]} [leftOut]
 * @property {string[]} [mutedTopics]
 * @property {string[]} [first] These come before all others.
 */
/** @typedef {{paper?: string, topic?: string}} Reason The slug of what a paper is most like. */
/** @typedef {{taste: Taste, reason: Reason}} Like */
/** @typedef {{number: number, taste: Taste, penalty: number, isFirst: boolean}} Candidate */
/**
 * @typedef {object} Similar
 * @property {number} total How many papers were ranked.
 * @property {(Paper & {reason: Reason})[]} papers
 * @property {string[]} highlights
 * @property {string} version Of the index that answered.
 */

/** @typedef {Float64Array} Taste How a paper differs from the average one. */
/**
 * @typedef {object} TastesMeta
 * @property {string[]} vectors File names: the vectors of `size` papers each, a signed byte for each dimension.
 * @property {number} size
 * @property {string[]} slugs File names: the papers' numbers, by the checksum of a slug or else by the slug.
 * @property {number} ranked How many of the latest papers are ranked.
 */

// The first four are those of recommend.py, which says what they mean.
const SATIETY = 1;
const WHOLLY_SERVED_FROM = 0.1;
const PRECISION = 1e6;
const TAKING_TURNS = 200;
const MOST_DISLIKED = 100;
const DISLIKE_PENALTY = 100; // A copy of a disliked paper loses so much, about what a copy of a liked one scores.

/** @type {(index: Index, wishes: Wishes) => Promise<Similar>} */
export async function similar(index, wishes) {
  const recent = recentPapers(index);
  const [likes, recentTastes] = await Promise.all([likesOf(index, wishes), tastesOf(index, recent)]);
  const candidates = likes.length ? await candidatesAmong(index, recent, recentTastes, wishes) : [];
  const groups = [candidates.filter(({ isFirst }) => isFirst), candidates.filter(({ isFirst }) => !isFirst)];
  /** @type {Candidate[]} */
  let best = [];
  for (const group of groups) best = best.concat(inTurns(group, likes, wishes.limit - best.length));
  const papers = best.map(async ({ number, taste }) => {
    const nearest = highest(likes, (like) => cosine(like.taste, taste));
    return { ...(await index.paper(number)), reason: nearest.reason };
  });
  return { total: candidates.length, papers: await Promise.all(papers), highlights: [], version: index.meta.version };
}

/** @type {(index: Index, wishes: Wishes) => Promise<Like[]>} */
async function likesOf(index, { liked, likedTopics = [] }) {
  const numbers = await numbersOf(index, liked);
  const slugByNumber = new Map([...numbers].map(([slug, number]) => [number, slug]));
  const tastes = await tastesOf(index, [...slugByNumber.keys()]);
  /** @type {Like[]} */
  const likes = [...slugByNumber.values()].map((slug, at) => ({ taste: tastes[at], reason: { paper: slug } }));
  for (const slug of likedTopics) {
    const members = await tastesOf(index, await recentInTopics(index, [slug]));
    if (!members.length) continue;
    const weights = members.map(() => 1 / members.length);
    likes.push({ taste: weightedSum(members, weights), reason: { topic: slug } });
  }
  return likes.filter(({ taste }) => taste.some(Boolean));
}

/** @type {(index: Index, slugs: string[]) => Promise<number[]>} */
async function recentInTopics(index, slugs) {
  if (!slugs.length) return [];
  const { topics } = await index.facets();
  return recentPapers(index).filter((paper) => topics[paper].some((at) => slugs.includes(index.topics[at].slug)));
}

/** @type {(index: Index, numbers: number[], tastes: Taste[], wishes: Wishes) => Promise<Candidate[]>} */
async function candidatesAmong(
  index,
  numbers,
  tastes,
  { liked, disliked = [], leftOut = [], mutedTopics = [], first = [] },
) {
  const [known, muted, against, firstOnes] = await Promise.all([
    numbersOf(index, [...liked, ...disliked, ...leftOut]),
    recentInTopics(index, mutedTopics),
    numbersOf(index, disliked.slice(0, MOST_DISLIKED)).then((found) => tastesOf(index, [...found.values()])),
    numbersOf(index, first).then((found) => new Set(found.values())),
  ]);
  const unwanted = new Set([...known.values(), ...muted]);
  const dislikes = against.map(unit);
  return numbers.flatMap((number, at) => {
    if (unwanted.has(number)) return [];
    const taste = tastes[at];
    const likeness = Math.max(0, ...dislikes.map((dislike) => dot(dislike, taste))) / lengthOf(taste);
    // It is squared, so that it is the close neighbours of a disliked paper that sink, and not its whole field.
    return [{ number, taste, penalty: DISLIKE_PENALTY * likeness ** 2, isFirst: firstOnes.has(number) }];
  });
}

/**
 * Returns the best `count` candidates. After each choice, the likes that it resembles count for less.
 * @type {(candidates: Candidate[], likes: Like[], count: number) => Candidate[]}
 */
function inTurns(candidates, likes, count) {
  const likedTastes = likes.map(({ taste }) => taste);
  const served = likes.map(() => 0);
  function scorer() {
    const weights = served.map((times) => 1 / (1 + SATIETY * times));
    const direction = unit(weightedSum(likedTastes, weights));
    return (/** @type {Candidate} */ candidate) =>
      Math.round(PRECISION * (dot(direction, candidate.taste) - candidate.penalty));
  }
  const left = [...candidates];
  const chosen = [];
  while (left.length && chosen.length < Math.min(count, TAKING_TURNS)) {
    const best = highest(left, scorer());
    chosen.push(...left.splice(left.indexOf(best), 1));
    for (const [at, taste] of likedTastes.entries()) {
      served[at] += Math.min(1, Math.max(0, cosine(taste, best.taste) / WHOLLY_SERVED_FROM));
    }
  }
  if (!left.length || chosen.length >= count) return chosen;
  const score = scorer();
  const rest = left.map((candidate) => ({ candidate, score: score(candidate) })).sort((a, b) => b.score - a.score);
  return chosen.concat(rest.map(({ candidate }) => candidate)).slice(0, count);
}

/**
 * Returns the first item with the highest value.
 * @type {<T>(items: T[], value: (item: T) => number) => T}
 */
function highest(items, value) {
  let best = items[0];
  let most = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const own = value(item);
    if (own > most) [best, most] = [item, own];
  }
  return best;
}

/** @type {(a: Taste, b: Taste) => number} */
function dot(a, b) {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}

/**
 * The length is never zero, so that it can divide.
 * @type {(taste: Taste) => number}
 */
const lengthOf = (taste) => Math.sqrt(dot(taste, taste)) || 1;

/** @type {(a: Taste, b: Taste) => number} */
const cosine = (a, b) => dot(a, b) / (lengthOf(a) * lengthOf(b));

/** @type {(taste: Taste) => Taste} */
function unit(taste) {
  const length = lengthOf(taste);
  return taste.map((value) => value / length);
}

/** @type {(tastes: Taste[], weights: number[]) => Taste} */
function weightedSum(tastes, weights) {
  const total = new Float64Array(tastes[0].length);
  for (const [number, taste] of tastes.entries()) {
    for (let at = 0; at < total.length; at++) total[at] += weights[number] * taste[at];
  }
  return total;
}

/**
 * Returns the numbers of the papers that are ranked, the latest first.
 * @type {(index: Index) => number[]}
 */
function recentPapers({ meta }) {
  return Array.from({ length: Math.min(meta.papers, meta.tastes.ranked) }, (_, at) => meta.papers - 1 - at);
}

/** @type {(index: Index, papers: number[]) => Promise<Taste[]>} */
async function tastesOf(index, papers) {
  const { vectors, size } = index.meta.tastes;
  const needed = [...new Set(papers.map((paper) => Math.floor(paper / size)))];
  const loaded = await Promise.all(needed.map((number) => index.binary(vectors[number])));
  const files = new Map(needed.map((number, at) => [number, loaded[at]]));
  return papers.map((paper) => {
    const { header: dimensions, body } = files.get(Math.floor(paper / size)) ?? loaded[0];
    return new Float64Array(new Int8Array(body.buffer, body.byteOffset + (paper % size) * dimensions, dimensions));
  });
}

/**
 * Returns the number of each slug that the site has, or had for a paper that was merged into another.
 * @type {(index: Index, slugs: string[]) => Promise<Map<string, number>>}
 */
export async function numbersOf(index, slugs) {
  const files = index.meta.tastes.slugs;
  /** @type {(slug: string) => Promise<[string, number | undefined]>} */
  async function lookUp(slug) {
    const checksum = crc32(slug);
    const { header: numbers } = await index.binary(files[checksum % files.length]);
    return [slug, numbers[`=${slug}`] ?? numbers[checksum]];
  }
  const found = await Promise.all(slugs.map(lookUp));
  return new Map(found.flatMap(([slug, number]) => (number === undefined ? [] : [[slug, number]])));
}
