// Each filter of a query is one row of FILTERS here, and one in site_builder/analyse/query/filters.py.
import { papersByAuthor, papersFromVenue, papersWithTag } from "./names.js";
import { dateTest, numberTest } from "./spans.js";
import { words } from "./words.js";

/** @import { Index } from "./index.js" */
/** @import { Notice, Part } from "./query.js" */
/**
 * @typedef {(index: Index, part: Part, notices: Notice[]) => Promise<number[]>} Select
 * It gives the papers that a filter asks for, and adds to `notices` what is wrong with the value.
 */
/**
 * @typedef {object} Filter
 * @property {Select} select
 * @property {"word" | "name" | "name and year" | "span"} takes It decides how far a value without quotes reaches.
 * @property {boolean} [isEitherIfRepeated] Two of it then mean either value, and not both.
 */

/** @type {Record<string, Filter>} */
export const FILTERS = {
  topic: { select: papersInTopic, takes: "word", isEitherIfRepeated: true },
  author: { select: noticingNone(papersByAuthor), takes: "name" },
  venue: { select: noticingNone(papersFromVenue), takes: "name and year" },
  tag: { select: noticingNone(papersWithTag), takes: "name" },
  year: { select: byDate((index) => index.dates(), { ofYears: true }), takes: "span", isEitherIfRepeated: true },
  added: { select: byDate((index) => index.daysAdded(), { ofYears: false }), takes: "span" },
  category: { select: papersInCategories, takes: "word" },
  has: { select: papersThatHave, takes: "word" },
};

const UNSORTED = "unsorted";
const DATE_DIGITS = "YYYYMMDD".length;
const ANSWERS = new Map(Object.entries({ yes: true, true: true, no: false, false: false }));
/** @type {Record<string, Filter["takes"]>} */
const TAKES = { number: "span", date: "span", flag: "word", link: "word" };

/**
 * Each field of the owner's own adds a row.
 * @type {(index: Index) => Record<string, Filter>}
 */
export function filtersOf(index) {
  const own = index.meta.fields.map(([name, type]) => [
    name,
    { select: type === "flag" ? papersByFlag : byValues(type), takes: TAKES[type] ?? "name" },
  ]);
  return { ...FILTERS, ...Object.fromEntries(own) };
}

/** @type {<T>(items: T[], test: (item: T) => boolean) => number[]} */
const numbersWhere = (items, test) => [...items.keys()].filter((number) => test(items[number]));

/**
 * If no paper has a name, the reader is told how it was read, since it may have taken too many words or too few.
 * @type {(select: Select) => Select}
 */
function noticingNone(select) {
  return async (index, part, notices) => {
    const papers = await select(index, part, notices);
    if (!papers.length) notices.push({ kind: "unknownName", text: `${part.filter}:"${part.text}"` });
    return papers;
  };
}

/** @type {(datesOf: (index: Index) => Promise<number[]>, options: {ofYears: boolean}) => Select} */
function byDate(datesOf, options) {
  return async (index, { text }, notices) => {
    const test = dateTest(text, options);
    if (test) return numbersWhere(await datesOf(index), test);
    notices.push({ kind: "noDate", text });
    return [];
  };
}

/** @type {Select} */
function papersThatHave(index, { text }, notices) {
  const value = text.toLowerCase();
  const [, type] = index.meta.fields.find(([name]) => name === value) ?? [];
  if (type) return papersWithValue(index, value, (own) => type !== "flag" || own === "true");
  const choices = [...index.meta.has, ...index.meta.fields.map(([name]) => name)];
  if (!choices.includes(value)) notices.push({ kind: "unknownHas", text: value, choices });
  return index.papersWithAny([`:has:${value}`]);
}

/** @type {(index: Index, field: string, fits: (value: string) => boolean) => Promise<number[]>} */
async function papersWithValue(index, field, fits) {
  return (await index.column(field)).filter(([, values]) => values.some(fits)).map(([paper]) => paper);
}

/**
 * A paper without the flag does not have it set, so `no` finds it too.
 * @type {Select}
 */
async function papersByFlag(index, { filter, text }, notices) {
  const answer = ANSWERS.get(text.toLowerCase());
  if (answer === undefined) notices.push({ kind: "noFlag", text: filter });
  const flagged = new Set(await papersWithValue(index, filter, (value) => value === "true"));
  return [...Array(index.meta.papers).keys()].filter((paper) => flagged.has(paper) === answer);
}

/** @type {(type: string) => Select} */
function byValues(type) {
  return async (index, { filter, text }, notices) => {
    const fits = testOfValues(type, text);
    if (!fits) notices.push({ kind: type === "date" ? "noDate" : "noNumber", text });
    return fits ? papersWithValue(index, filter, fits) : [];
  };
}

/**
 * A text must have the words side by side, and after `=` no others.
 * @type {(type: string, typed: string) => ((value: string) => boolean) | undefined}
 */
function testOfValues(type, typed) {
  if (type === "number") {
    const holds = numberTest(typed);
    return holds && ((value) => holds(Number(value)));
  }
  if (type === "date") {
    const holds = dateTest(typed, { ofYears: false });
    return holds && ((value) => holds(Number(value.split(" ")[0].replaceAll("-", "").padEnd(DATE_DIGITS, "0"))));
  }
  const wanted = words(typed).join(" ");
  if (typed.startsWith("=")) return (value) => words(value).join(" ") === wanted;
  return (value) => ` ${words(value).join(" ")} `.includes(` ${wanted} `);
}

/**
 * A topic is asked for by its slug or its name, or else by a piece of either.
 * @type {Select}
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
 * Returns whether a text fits a pattern in which `*` is any text and `?` any character.
 * @type {(text: string, pattern: string) => boolean}
 */
function fitsPattern(text, pattern) {
  let ends = [0]; // The pattern so far may end at these places in the text, in rising order.
  for (const sign of pattern) {
    if (!ends.length) return false;
    const [first] = ends;
    if (sign === "*") ends = Array.from({ length: text.length + 1 - first }, (_, at) => first + at);
    else ends = ends.filter((at) => at < text.length && (sign === "?" || sign === text[at])).map((at) => at + 1);
  }
  return ends.includes(text.length);
}

/**
 * A pattern may have `*` and `?`, and `cs` stands for all of `cs.*`.
 * @type {Select}
 */
async function papersInCategories(index, part) {
  const patterns = part.text.toLowerCase().split(",");
  const wanted = patterns.map((pattern) => `:category:${pattern}`);
  const labels = await index.termsStartingWith(":category:");
  return labels
    .filter(({ text }) => wanted.some((one) => fitsPattern(text, one) || text.startsWith(`${one}.`)))
    .flatMap((term) => [...term.papers]);
}
