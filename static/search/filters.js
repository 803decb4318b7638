// The papers that a filter or an identifier asks for, as site_builder/analyse/query/filters.py selects them.
import { papersWithPhrase } from "./phrases.js";
import { dateTest } from "./spans.js";
import { venueLabels } from "./venues.js";
import { words } from "./words.js";

/** @import { Index } from "./index.js" */
/** @import { Part } from "./query.js" */
/** @import { Term } from "./shard.js" */

const UNSORTED = "unsorted";

/** @type {(terms: (Term | undefined)[]) => number[]} */
const papersOfAny = (terms) => terms.flatMap((term) => (term ? [...term.papers] : []));

/** @type {(index: Index, labels: string[]) => Promise<number[]>} */
const papersWithAny = async (index, labels) => papersOfAny(await Promise.all(labels.map((one) => index.term(one))));

/** @type {<T>(items: T[], test: (item: T) => boolean) => number[]} */
const numbersWhere = (items, test) => [...items.keys()].filter((number) => test(items[number]));

/**
 * What is wrong with the filter is added to `notices`.
 * @type {(index: Index, part: Part, notices: Set<string>) => Promise<number[]>}
 */
export async function papersWithFilter(index, part, notices) {
  const value = part.text.toLowerCase();
  switch (part.kind) {
    case "topic":
      return papersInTopic(index, part, notices);
    case "author":
      return papersByAuthor(index, part);
    case "venue":
      return papersWithAny(index, venueLabels(part.text));
    case "tag":
      return papersWithAny(index, [`:tag:${part.words.join(" ")}`]);
    case "category":
      return papersInCategories(index, value.split(","));
    case "has":
      if (!index.meta.has.includes(value)) notices.add(`“has:” takes ${index.meta.has.join(", ")}.`);
      return papersWithAny(index, [`:has:${value}`]);
    case "id":
      return papersWithIdentifier(index, part, notices);
    default: {
      const test = dateTest(value);
      if (test) return numbersWhere(await (part.kind === "year" ? index.dates() : index.daysAdded()), test);
      notices.add(`“${part.text}” is no date. Write it like 2025, 2023-2025, >=2024, 2025-07-18 or 7d.`);
      return [];
    }
  }
}

/**
 * A topic is asked for by its slug or its name, or else by a piece of either.
 * @type {(index: Index, part: Part, notices: Set<string>) => Promise<number[]>}
 */
async function papersInTopic(index, part, notices) {
  const asked = part.words.join("");
  const topics = [...index.topics, { slug: UNSORTED, name: "Unsorted" }];
  const names = topics.map(({ slug, name }) => [words(slug).join(""), words(name).join("")]);
  const closestFirst = [
    numbersWhere(topics, ({ slug }) => slug === part.text),
    numbersWhere(names, ([slug]) => slug === asked),
    numbersWhere(names, ([, name]) => name === asked),
  ];
  let found = closestFirst.find((numbers) => numbers.length);
  if (!found) {
    found = numbersWhere(names, (own) => own.some((name) => name.includes(asked)));
    const instead = found.map((number) => `“${topics[number].name}”`).join(" or ");
    notices.add(`There is no topic “${part.text}”${instead ? `, so it is read as ${instead}` : ""}.`);
  }
  const wanted = new Set(found);
  const facets = await index.facets();
  return numbersWhere(facets.topics, (own) => (own.length ? own : [topics.length - 1]).some((one) => wanted.has(one)));
}

/**
 * Each wanted word takes one word of the name, in any order. An initial will do, if a whole word agrees too.
 * @type {(wanted: string[], name: string[]) => boolean}
 */
function isName(wanted, name) {
  const left = [...name];
  /** @type {(fits: (own: string) => boolean) => boolean} */
  function take(fits) {
    const at = left.findIndex(fits);
    if (at >= 0) left.splice(at, 1);
    return at >= 0;
  }
  // "Yang Liu" may be "Y. Liu", but not "Yang L. Smith".
  const hasSurname = wanted.includes(name.findLast((word) => word.length > 1) ?? "");
  const rest = wanted.filter((word) => word.length === 1 || !take((own) => own === word));
  if (rest.length === wanted.length && !wanted.every((word) => name.includes(word))) return false;
  return rest.every((word) => take((own) => own[0] === word || (hasSurname && own === word[0])));
}

/**
 * A name is indexed under each of its words: `:author:ada:ada example`.
 * @type {(index: Index, part: Part) => Promise<number[]>}
 */
async function papersByAuthor(index, { words: wanted, isUnfinished }) {
  const whole = wanted.filter((word) => word.length > 1);
  const starts = (whole.length ? whole : wanted.slice(0, 1)).map((word) => `:author:${word}:`);
  const labels = (await Promise.all(starts.map((start) => index.termsStartingWith(start)))).flat();
  const found = labels.filter(({ text }) => isName(wanted, text.slice(text.lastIndexOf(":") + 1).split(" ")));
  const mayGoOn = !found.length && isUnfinished && wanted.length === 1 && whole.length === 1;
  return papersOfAny(mayGoOn ? await index.termsStartingWith(`:author:${wanted[0]}`) : found);
}

/**
 * Whether a text fits a pattern in which `*` is any text and `?` any character.
 * @type {(text: string, pattern: string) => boolean}
 */
function fitsPattern(text, pattern) {
  let ends = [0]; // Where in the text the pattern so far may end, in rising order.
  for (const sign of pattern) {
    if (!ends.length) return false;
    const [first] = ends;
    if (sign === "*") ends = Array.from({ length: text.length + 1 - first }, (_, at) => first + at);
    else ends = ends.filter((at) => at < text.length && (sign === "?" || sign === text[at])).map((at) => at + 1);
  }
  return ends.includes(text.length);
}

/**
 * `cs` is all of `cs.*`.
 * @type {(index: Index, patterns: string[]) => Promise<number[]>}
 */
async function papersInCategories(index, patterns) {
  const wanted = patterns.map((pattern) => `:category:${pattern}`);
  const labels = await index.termsStartingWith(":category:");
  return papersOfAny(
    labels.filter(({ text }) => wanted.some((one) => fitsPattern(text, one) || text.startsWith(`${one}.`))),
  );
}

/**
 * The paper with this identifier, or else those that mention it, or whose own starts with what is being typed.
 * @type {(index: Index, part: Part, notices: Set<string>) => Promise<number[]>}
 */
async function papersWithIdentifier(index, { identifiers, isUnfinished, isNegated }, notices) {
  const labels = identifiers.map((identifier) => `:id:${identifier}`);
  const own = await papersWithAny(index, labels);
  if (own.length || isNegated) return own;
  notices.add(`No paper here has the identifier ${identifiers[0]}.`);
  const longer = isUnfinished ? papersOfAny(await index.termsStartingWith(labels[0])) : [];
  return longer.length ? longer : papersWithPhrase(index, identifiers[0]);
}
