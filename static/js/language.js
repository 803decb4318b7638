// A build writes the translations of the scripts' messages, and the site's locale, into the published files.
// So a message must stand in the call itself, in double quotes.

/** @typedef {Record<string, string>} Forms By plural category, such as "few". */

const LOCALE = "en";
const PLACEHOLDER = /%\((\w+)\)s|%%/; // Splitting by it puts each name, or undefined for %%, at an odd place.

/** @type {(value: number) => string} */
export const number = (value) => value.toLocaleString(LOCALE, { numberingSystem: "latn" });

/**
 * Returns the message in pieces, with its placeholders filled. A value may be an element.
 * @type {<T>(message: string, values: Record<string, T>) => (T | string)[]}
 */
export const inPieces = (message, values) =>
  message.split(PLACEHOLDER).map((piece, at) => (at % 2 ? (values[piece] ?? "%") : piece));

/**
 * Without values, it leaves the placeholders for `inPieces`.
 * @type {(message: string, values?: Record<string, string>) => string}
 */
export const gettext = (message, values) =>
  values || !message.includes("%(") ? inPieces(message, values ?? {}).join("") : message;

/** @type {(singular: string, plural: string | Forms, count: number, values?: Record<string, string>) => string} */
export function ngettext(singular, plural, count, values) {
  const all = { ...values, num: number(count) };
  if (typeof plural === "string") return gettext(count === 1 ? singular : plural, all);
  return gettext(plural[new Intl.PluralRules(LOCALE).select(count)] ?? plural.other, all);
}
