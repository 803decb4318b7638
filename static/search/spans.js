// Spans are read as in site_builder/analyse/query/spans.py. A day is the number YYYYMMDD.

/** @typedef {{first: number, last: number}} Span */

const DATE = String.raw`(?:\d{4}(?:-\d\d(?!\d)){0,2}|today|yesterday)`;
const FROM_TO = new RegExp(String.raw`^(${DATE})?(?:\.\.+|[-–—/+:]|to)(${DATE})?$`);
const COMPARISON = new RegExp(`^([<>]=?|=?)(${DATE})$`);
const NUMBER = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)`;
const NUMBER_COMPARISON = new RegExp(`^([<>]=?|=?)(${NUMBER})$`);
const NUMBERS_FROM_TO = new RegExp(String.raw`^(${NUMBER})?(?:\.\.+|[-–—]|to)(${NUMBER})?$`);
const LAST_DAYS = /^([1-9]\d{0,3})([dw])$/;
const DECADE = /^(\d{3})0s$/;
const SHORT_SPAN = /^(\d\d)(\d\d)[-–—](\d\d)$/; // 2023-25
const IDLE_SIGNS = /[[\]* ]|(?<!\.)\.$/g; // `[2020 TO *]`, and the end of a sentence
const LAST_MONTH = "12";
const ALWAYS = { first: 1, last: 99991231 };
const DAY_MS = 86_400_000;

/** @type {(days: number) => string} */
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString().split("T")[0];

/**
 * Returns a year, a month or a day, if it exists.
 * @type {(typed: string) => Span | undefined}
 */
function whole(typed) {
  const date = { today: daysAgo(0), yesterday: daysAgo(1) }[typed] ?? typed;
  if (!new Date(date).toJSON()?.startsWith(date)) return undefined;
  const [year, month, day] = date.split("-");
  return {
    first: Number(year + (month ?? "01") + (day ?? "01")),
    last: Number(year + (month ?? "12") + (day ?? "31")),
  };
}

/** @type {(typed: string, ofYears?: boolean) => Span | undefined} */
function spanOf(typed, ofYears) {
  const text = typed
    .replace(DECADE, (_, decade) => `${decade}0..${decade}9`)
    .replace(SHORT_SPAN, (all, century, from, to) =>
      from < to && (ofYears || to > LAST_MONTH) ? `${century}${from}..${century}${to}` : all,
    );
  const [, count, unit] = LAST_DAYS.exec(text) ?? [];
  if (count) return spanOf(`>=${daysAgo(Number(count) * (unit === "w" ? 7 : 1) - 1)}`);
  const [, sign, date] = COMPARISON.exec(text) ?? [];
  if (date) {
    const span = whole(date);
    if (!span) return undefined;
    if (sign[0] === "<") return { ...ALWAYS, last: sign === "<" ? span.first - 1 : span.last };
    if (sign[0] === ">") return { ...ALWAYS, first: sign === ">" ? span.last + 1 : span.first };
    return span;
  }
  const [, from, to] = FROM_TO.exec(text) ?? [];
  if (!from && !to) return undefined;
  if (!from || !to) return spanOf(from ? `>=${from}` : `<=${to}`);
  const [start, end] = [whole(from), whole(to)];
  return start && end && { first: Math.min(start.first, end.first), last: Math.max(start.last, end.last) };
}

/** @type {(text: string) => string[]} */
function alternatives(text) {
  const plain = text.toLowerCase().replace(IDLE_SIGNS, "").replace(/≥|=>/g, ">=").replace(/≤|=</g, "<=");
  return plain.replace(/[,;|]+$/, "").split(/[,;|]/);
}

/** @type {(text: string) => ((value: number) => boolean) | undefined} */
function rangeOf(text) {
  const [, sign, number] = NUMBER_COMPARISON.exec(text) ?? [];
  if (number) {
    const bound = Number(number);
    return (value) => (value === bound ? !["<", ">"].includes(sign) : sign[0] === (value < bound ? "<" : ">"));
  }
  const [, from, to] = NUMBERS_FROM_TO.exec(text) ?? [];
  if (!from && !to) return undefined;
  const ends = [Number(from ?? -Infinity), Number(to ?? Infinity)];
  return (value) => Math.min(...ends) <= value && value <= Math.max(...ends);
}

/**
 * Returns a test of numbers. None if the text cannot be read.
 * @type {(text: string) => ((value: number) => boolean) | undefined}
 */
export function numberTest(text) {
  const ranges = alternatives(text).map(rangeOf);
  return ranges.every((range) => range !== undefined) ? (value) => ranges.some((holds) => holds(value)) : undefined;
}

/**
 * Returns a test of dates, in which zeros stand for what is not known. None if the text cannot be read.
 * Among years, `2008-10` is three of them. Otherwise it is a month.
 * @type {(text: string, options: {ofYears: boolean}) => ((date: number) => boolean) | undefined}
 */
export function dateTest(text, { ofYears }) {
  const spans = alternatives(text).map((one) => spanOf(one, ofYears));
  if (!spans.every((span) => span !== undefined)) return undefined;
  return (date) => {
    const firstDay = date + (date % 10_000 ? 0 : 100) + (date % 100 ? 0 : 1);
    return date > 0 && spans.some(({ first, last }) => first <= firstDay && firstDay <= last);
  };
}
