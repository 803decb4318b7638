// From a word as it was typed to terms of the index: spellings, endings, completions, compounds and typos.

/** @import { Index, Term } from "./index.js" */

const MOST_SHARDS = 3;
const MOST_COMPLETIONS = 30;
const ENDINGS = /(?:ations?|ings?|ions?|ers?|ity|ies|ied|ally|al|ly|ed|es|e|s|y)$/;

/** @type {(index: Index, word: string) => Promise<Term | undefined>} In either spelling, British or American. */
export async function known(index, word) {
  const american = index.spellings.reduce((text, { british, american }) => text.replace(british, american), word);
  return (await index.termOfWord(word)) ?? (american === word ? undefined : index.termOfWord(american));
}

/** The index maps each word that occurs to its stem. For a form that does not occur, this finds one that does.
 * @type {(index: Index, word: string) => Promise<Term | undefined>} */
export async function inAnyForm(index, word) {
  const found = await known(index, word);
  const bare = word.replace(/(?<=\w\w)[+#*]+$/, "");
  const root = bare.replace(/is(?=e|ing|ation)/, "iz").replace(ENDINGS, "");
  if (found || (root === word && bare === word) || root.length < 3) return found;
  for (const form of new Set([
    bare,
    bare.replace(/s$/, ""),
    root,
    `${root}e`,
    `${root}i`,
    root.replace(/(.)\1$/, "$1"),
  ])) {
    const term = await known(index, form);
    if (term) return term;
  }
}

/** @type {(index: Index, prefix: string) => Promise<Term[]>} The commonest terms of the words that start like this. */
export async function completions(index, prefix) {
  const [first, last] = [index.shardNumber(prefix), index.shardNumber(`${prefix}\uffff`)];
  const isLabel = prefix.includes(":");
  /** @type {string[]} */
  let found = [];
  if (last - first < MOST_SHARDS || isLabel) {
    const shards = await Promise.all(
      Array.from({ length: Math.min(last - first + 1, MOST_SHARDS) }, (_, at) => index.shard(first + at)),
    );
    found = shards.flatMap(({ header }) => [...header.terms, ...Object.keys(header.stems)]);
  } else if (prefix.length > 1) {
    const listed = (await index.lexicon(prefix, "first")).filter(([word]) => word.startsWith(prefix));
    found = listed
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_SHARDS + 1)
      .map(([word]) => word);
  }
  found = found.filter((word) => word.startsWith(prefix) && word.includes(":") === isLabel);
  const terms = new Set(await Promise.all(found.map((word) => index.termOfWord(word))));
  return [...terms]
    .filter((term) => term !== undefined)
    .filter((term) => !index.stopWords.has(term.text))
    .sort((a, b) => b.weights.length - a.weights.length)
    .slice(0, MOST_COMPLETIONS);
}

/** @type {(index: Index, terms: (Term | undefined)[]) => Promise<number[]>} The papers that have these terms in a row. */
export async function inARow(index, terms) {
  if (terms.includes(undefined)) return [];
  const row = /** @type {Term[]} */ (terms);
  const rarest = await index.places(row.reduce((a, b) => (b.weights.length < a.weights.length ? b : a)));
  const places = await Promise.all(row.map((term) => index.places(term, rarest)));
  return [...rarest.keys()].filter((paper) => {
    let reached = places[0].get(paper) ?? [];
    for (let at = 1; at < row.length; at++) {
      const before = new Set(reached);
      // The parts of `FlashAttention` share one place.
      reached = (places[at].get(paper) ?? []).filter(
        (place) => before.has(place - 1) || (before.has(place) && row[at] !== row[at - 1]),
      );
    }
    return reached.length > 0;
  });
}

/** @type {(index: Index, word: string) => Promise<{terms: Term[], papers: number[]} | undefined>} As two words in a row. */
export async function asTwoWords(index, word) {
  const heads = (await index.lexicon(word, "first"))
    .map(([head]) => head)
    .filter((head) => word.startsWith(head) && head !== word);
  for (const head of heads.sort((a, b) => b.length - a.length).slice(0, 4)) {
    const tail = word.slice(head.length);
    if (tail.length < 2 && !/\d/.test(tail)) continue;
    const terms = await Promise.all([known(index, head), known(index, tail)]);
    const papers = await inARow(index, terms);
    if (papers.length) return { terms: /** @type {Term[]} */ (terms), papers };
  }
}

/** Edits, with two swapped letters as one; more than `most` if there are more.
 * @type {(a: string, b: string, most: number) => number} */
function distance(a, b, most) {
  if (Math.abs(a.length - b.length) > most) return most + 1;
  let [older, old] = [[0], Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    if (Math.min(...row) > most) return most + 1;
    [older, old] = [old, row];
  }
  return old[b.length];
}

/** @type {(index: Index, word: string, open: boolean) => Promise<string | undefined>} The likeliest word meant. */
export async function correction(index, word, open) {
  if (word.length < 4 || !/^\p{L}+$/u.test(word)) return;
  const most = word.length < 8 ? 1 : 2;
  let best = { word: "", cost: most + 0.5 };
  /** @type {(listed: [string, number][], isStart?: boolean) => void} */
  const consider = (listed, isStart = false) => {
    for (const [other, commonness] of listed) {
      const cost = distance(word, isStart ? other.slice(0, word.length) : other, most) - commonness / 40;
      if (cost < best.cost) best = { word: other, cost };
    }
  };
  // A typo leaves the first two letters or the last two as they were, unless it swaps the middle ones of four.
  const sameStart = await index.lexicon(word, "first");
  consider(sameStart);
  if (best.cost > 0.98) consider(await index.lexicon(word, "last"));
  if (!best.word && word.length === 4) consider(await index.lexicon(word[0] + word[2], "first"));
  if (!best.word && open && word.length > 5) consider(sameStart, true);
  return best.word || undefined;
}
