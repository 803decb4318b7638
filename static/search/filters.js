// The papers that a filter or an identifier asks for, as site_builder/analyse/query/filters.py selects them.
import { papersByAuthor, papersFromVenue, papersWithTag } from "./names.js";
import { papersWithPhrase } from "./phrases.js";
import { dateTest } from "./spans.js";
import { words } from "./words.js";

/** @import { Index } from "./index.js" */
/** @import { Notice, Part } from "./query.js" */
/** @import { Term } from "./shard.js" */

const UNSORTED = "unsorted";

/** @type {(terms: Term[]) => number[]} */
const papersOfAny = (terms) => terms.flatMap((term) => [...term.papers]);

/** @type {<T>(items: T[], test: (item: T) => boolean) => number[]} */
const numbersWhere = (items, test) => [...items.keys()].filter((number) => test(items[number]));

/**
 * What is wrong with the filter is added to `notices`.
 * @type {(index: Index, part: Part, notices: Notice[]) => Promise<number[]>}
 */
export async function papersWithFilter(index, part, notices) {
  const value = part.text.toLowerCase();
  switch (part.kind) {
    case "topic":
      return papersInTopic(index, part, notices);
    case "author":
      return noticingNone(await papersByAuthor(index, part, notices), part, notices);
    case "venue":
      return noticingNone(await papersFromVenue(index, part), part, notices);
    case "tag":
      return noticingNone(await papersWithTag(index, part), part, notices);
    case "category":
      return papersInCategories(index, value.split(","));
    case "has":
      if (!index.meta.has.includes(value)) notices.push({ kind: "unknownHas", text: value, choices: index.meta.has });
      return index.papersWithAny([`:has:${value}`]);
    case "id":
      return papersWithIdentifier(index, part, notices);
    default: {
      const test = dateTest(value, { ofYears: part.kind === "year" });
      if (test) return numbersWhere(await (part.kind === "year" ? index.dates() : index.daysAdded()), test);
      notices.push({ kind: "noDate", text: part.text });
      return [];
    }
  }
}

/**
 * Says how a name was read if no paper has it, since it may have taken too many words or too few.
 * @type {(papers: number[], part: Part, notices: Notice[]) => number[]}
 */
function noticingNone(papers, { kind, text }, notices) {
  if (!papers.length) notices.push({ kind: "unknownName", text: `${kind}:"${text}"` });
  return papers;
}

/**
 * A topic is asked for by its slug or its name, or else by a piece of either.
 * @type {(index: Index, part: Part, notices: Notice[]) => Promise<number[]>}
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
    const choices = found.map((number) => topics[number].name);
    notices.push({ kind: choices.length ? "similarTopics" : "unknownTopic", text: part.text, choices });
  }
  const wanted = new Set(found);
  const facets = await index.facets();
  return numbersWhere(facets.topics, (own) => (own.length ? own : [topics.length - 1]).some((one) => wanted.has(one)));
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
 * @type {(index: Index, part: Part, notices: Notice[]) => Promise<number[]>}
 */
async function papersWithIdentifier(index, { identifiers, isUnfinished, isNegated }, notices) {
  const labels = identifiers.map((identifier) => `:id:${identifier}`);
  const own = await index.papersWithAny(labels);
  if (own.length || isNegated) return own;
  notices.push({ kind: "unknownIdentifier", text: identifiers[0] });
  const longer = isUnfinished ? papersOfAny(await index.termsStartingWith(labels[0])) : [];
  return longer.length ? longer : papersWithPhrase(index, identifiers[0]);
}
