// Papers are ranked by likeness to those that a reader likes, from the files of site_builder/site/search/tastes.py.
// site_builder/analyse/similarity/recommend.py explains the method, and must give the same order.

/** @import { Index, Paper } from "./index.js" */
/**
 * @typedef {object} Wishes All lists hold slugs.
 * @property {string[]} liked
 * @property {number} limit
 * @property {string[]} [likedTopics] Each counts as one paper, the average of its own.
 * @property {string[]} [disliked] The latest first.
 * @property {string[]} [leftOut]
 * @property {string[]} [first] These come before all others.
 */
/** @typedef {{paper?: string, topic?: string}} Reason The slug of what a paper is most like. */
/** @typedef {{taste: Taste, reason: Reason}} Like */
/** @typedef {{number: number, taste: Taste}} Candidate */
/**
 * @typedef {object} Similar
 * @property {number} total How many papers were ranked.
 * @property {(Paper & {reason: Reason})[]} papers
 * @property {string[]} highlights
 * @property {string} version Of the index that answered.
 */

/**
 * @typedef {object} Taste A paper's subject and its words have length 1 each, or are empty.
 * @property {Float64Array} subject
 * @property {number[]} codes One for each word.
 * @property {number[]} weights One for each word.
 */
/** @typedef {{subject: Float64Array, words: Float64Array}} Sum Of some tastes. `words` has a place for every code. */
/**
 * @typedef {object} Lesson
 * @property {Taste[]} interests
 * @property {(served: number[]) => Sum} direction Where the best papers lie, once each interest was served so often.
 */
/**
 * @typedef {object} TastesMeta
 * @property {string[]} vectors File names: the tastes of `size` papers each.
 * @property {number} size
 * @property {string[]} slugs File names: the papers' numbers, by the checksum of a slug or else by the slug.
 * @property {number} ranked How many of the latest papers are ranked.
 */

// These are the numbers of recommend.py and tastes.py, which say what they mean.
const RIDGE = 3;
const WEIGHT_A_DIMENSION = 0.005;
const SKIPS_A_PICK = 20;
const TOLERANCE = 1e-8;
const MOST_STEPS = 100;
const PRECISION = 1e6;
const COMPARED_PICKS = 300;
const WHOLLY_SERVED_FROM = 0.1;
const SATIETY = 0.5;
const TAKING_TURNS = 50;
const WEIGHT_BITS = 2;
const CODES = 2 ** 14;

const MOST_DISLIKED = 500; // An older one may cost another file.

/** @type {(index: Index, wishes: Wishes) => Promise<Similar>} */
export async function similar(index, wishes) {
  const { liked, disliked = [], leftOut = [], first = [], limit } = wishes;
  const recent = recentPapers(index);
  const [likes, dislikes, tastes, known, firstOnes] = await Promise.all([
    likesOf(index, wishes),
    index.numbersOf(disliked.slice(0, MOST_DISLIKED)).then((found) => tastesOf(index, [...new Set(found.values())])),
    tastesOf(index, recent),
    index.numbersOf([...liked, ...disliked, ...leftOut]),
    index.numbersOf(first).then((found) => new Set(found.values())),
  ]);
  const answer = { highlights: [], version: index.meta.version };
  if (!likes.length) return { ...answer, total: 0, papers: [] };

  const likedTastes = likes.map(({ taste }) => taste);
  const lesson = learn(likedTastes, dislikes.filter(isUsable), averageOf(tastes));
  const unwanted = new Set(known.values());
  const candidates = recent
    .map((number, at) => ({ number, taste: tastes[at] }))
    .filter(({ number }) => !unwanted.has(number));
  /** @type {Candidate[]} */
  let best = [];
  for (const isFirst of [true, false]) {
    const group = candidates.filter(({ number }) => firstOnes.has(number) === isFirst);
    best = best.concat(inTurns(group, lesson, limit - best.length));
  }
  const papers = best.map(async ({ number, taste }) => {
    const own = sumOf([taste], [1]);
    const nearest = highest(likes, (like) => product(like.taste, own));
    return { ...(await index.paper(number)), reason: nearest.reason };
  });
  return { ...answer, total: candidates.length, papers: await Promise.all(papers) };
}

/** @type {(index: Index, wishes: Wishes) => Promise<Like[]>} */
async function likesOf(index, { liked, likedTopics = [] }) {
  const numbers = await index.numbersOf(liked);
  const slugByNumber = new Map([...numbers].map(([slug, number]) => [number, slug]));
  const tastes = await tastesOf(index, [...slugByNumber.keys()]);
  /** @type {Like[]} */
  const likes = [...slugByNumber.values()].map((slug, at) => ({ taste: tastes[at], reason: { paper: slug } }));
  for (const slug of likedTopics) {
    const members = await tastesOf(index, await recentInTopic(index, slug));
    if (members.length) likes.push({ taste: averageOf(members), reason: { topic: slug } });
  }
  return likes.filter(({ taste }) => isUsable(taste));
}

/** @type {(index: Index, slug: string) => Promise<number[]>} */
async function recentInTopic(index, slug) {
  const { topics } = await index.facets();
  return recentPapers(index).filter((paper) => topics[paper].some((at) => index.topics[at].slug === slug));
}

/**
 * The ridge regression is solved by conjugate gradients.
 * @type {(liked: Taste[], disliked: Taste[], average: Taste) => Lesson}
 */
function learn(liked, disliked, average) {
  const judged = [...liked, ...disliked];
  const ridgeOfDisliked = RIDGE * Math.max(1, disliked.length / (SKIPS_A_PICK * liked.length));
  const ridge = judged.map((_, at) => (at < liked.length ? RIDGE : ridgeOfDisliked));
  /** @type {(weights: number[]) => Sum} */
  const directionOf = (weights) => sumOf([...judged, average], [...weights, -total(weights)]);

  let weights = judged.map(() => 0);
  let missing = judged.map((_, at) => (at < liked.length ? 1 : -1 / (1 + disliked.length)));
  const goodEnough = TOLERANCE ** 2 * dot(missing, missing);
  let step = missing;
  for (let round = 0; round < MOST_STEPS && dot(missing, missing) > goodEnough; round++) {
    const direction = directionOf(step);
    const ofAverage = product(average, direction);
    const effect = judged.map((taste, at) => product(taste, direction) - ofAverage + ridge[at] * step[at]);
    const error = dot(missing, missing);
    const length = error / dot(step, effect);
    weights = plus(weights, length, step);
    missing = plus(missing, -length, effect);
    step = plus(missing, dot(missing, missing) / error, step);
  }

  const interests = liked.slice(0, COMPARED_PICKS);
  const interestOfJudged = judged.map(({ subject }) =>
    highest([...interests.keys()], (at) => rounded(dot(interests[at].subject, subject))),
  );
  return {
    interests,
    direction: (served) => directionOf(weights.map((own, at) => own / (1 + SATIETY * served[interestOfJudged[at]]))),
  };
}

/**
 * Returns the best `count` candidates. After each choice, the likes that it resembles count for less.
 * @type {(candidates: Candidate[], lesson: Lesson, count: number) => Candidate[]}
 */
function inTurns(candidates, { interests, direction }, count) {
  const served = interests.map(() => 0);
  function scorer() {
    const towards = direction(served);
    return (/** @type {Candidate} */ { taste }) => rounded(product(taste, towards));
  }
  const left = [...candidates];
  const chosen = [];
  while (left.length && chosen.length < Math.min(count, TAKING_TURNS)) {
    const best = highest(left, scorer());
    chosen.push(...left.splice(left.indexOf(best), 1));
    for (const [at, { subject }] of interests.entries()) {
      served[at] += Math.min(1, Math.max(0, dot(subject, best.taste.subject) / WHOLLY_SERVED_FROM));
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

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => number} */
function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** @type {(a: number[], times: number, b: number[]) => number[]} */
const plus = (a, times, b) => a.map((value, at) => value + times * b[at]);

/** @type {(values: number[]) => number} */
const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** @type {(value: number) => number} */
const rounded = (value) => Math.round(PRECISION * value) / PRECISION;

/** @type {(taste: Taste) => boolean} */
const isUsable = ({ subject, codes }) => codes.length > 0 || subject.some(Boolean);

/** @type {(taste: Taste, sum: Sum) => number} */
function product({ subject, codes, weights }, sum) {
  let byWords = 0;
  for (let at = 0; at < codes.length; at++) byWords += weights[at] * sum.words[codes[at]];
  return byWords + WEIGHT_A_DIMENSION * subject.length * dot(subject, sum.subject);
}

/** @type {(tastes: Taste[], factors: number[]) => Sum} */
function sumOf(tastes, factors) {
  const sum = { subject: new Float64Array(tastes[0].subject.length), words: new Float64Array(CODES) };
  for (const [number, { subject, codes, weights }] of tastes.entries()) {
    for (let at = 0; at < subject.length; at++) sum.subject[at] += factors[number] * subject[at];
    for (let at = 0; at < codes.length; at++) sum.words[codes[at]] += factors[number] * weights[at];
  }
  return sum;
}

/** @type {(tastes: Taste[]) => Taste} */
function averageOf(tastes) {
  const { subject, words } = sumOf(tastes, Array(tastes.length).fill(1 / tastes.length));
  const codes = [...words.keys()].filter((code) => words[code]);
  return { subject, codes, weights: codes.map((code) => words[code]) };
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
  return papers.map((paper) => tasteIn(files.get(Math.floor(paper / size)) ?? loaded[0], paper % size));
}

/**
 * Reads a row of the three tables that `_add_vectors` in tastes.py describes.
 * @type {(file: {header: number[], body: Uint8Array}, row: number) => Taste}
 */
function tasteIn({ header: [dimensions, places], body }, row) {
  const rows = body.length / (dimensions + 2 * places);
  const subject = new Float64Array(new Int8Array(body.buffer, body.byteOffset + row * dimensions, dimensions));
  const start = rows * dimensions + row * places;
  const codes = [];
  const weights = [];
  for (let at = start, code = 0; at < start + places; at++) {
    const high = body[at + rows * places];
    const weight = high % 2 ** WEIGHT_BITS;
    code += 256 * (high >> WEIGHT_BITS) + body[at];
    if (!weight) continue;
    codes.push(code);
    weights.push(weight);
  }
  const [subjectLength, wordsLength] = [subject, weights].map((values) => Math.sqrt(dot(values, values)) || 1);
  return {
    subject: subject.map((value) => value / subjectLength),
    codes,
    weights: weights.map((weight) => weight / wordsLength),
  };
}
