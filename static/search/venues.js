// A venue's series and its meeting, as site_builder/biblio/venues.py finds them.
import { words } from "./words.js";

const YEAR = String.raw`(?:19|20)\d\d`;
const ORDINAL = String.raw`\b\d{1,3}(?:st|nd|rd|th)\b`;
const CHANGING_PARTS = [
  String.raw`^Proc(?:eedings|\.) of (?:the )?(?=.*(?:Conference|Workshop|Symposium|Meeting|Congress|\b${YEAR}))`,
  String.raw`(?<![\d/-])${YEAR}(?![\d/-]|\w)`, // ICLR 2023, ICLR2023
  `${ORDINAL}(?![ -]Centur)`,
  String.raw`(?:(?<=[A-Za-z])|(?<=[A-Z] ))['’]\d\d\b`, // SOSP'23
  String.raw`(?<=[\d ])\(?\b(?:[Oo]ral|[Ss]potlight|[Pp]oster)\)?$`,
];
const CHANGING = new RegExp(CHANGING_PARTS.join("|"), "g");
const DAYS = /\b(?:January|February|March|April|May|June|July|August|September|October|November|December)\b/;
const ACRONYM_AND_YEAR = new RegExp(String.raw`[A-Z]\S* ?(?:${YEAR}|['’]\d\d)$`);
const END_OF_YEAR = /(?<!\d)(?:19|20)(\d\d)(?!\d)|['’](\d\d)\b/;

/**
 * DBLP writes "Shore Workshop, SHORE 2023, Kiel, Germany, June 5-7, 2023".
 * @type {(venue: string) => string}
 */
function withoutPlaceAndDays(venue) {
  const parts = venue.split(", ");
  const daysAt = parts.findIndex((part, at) => at > 0 && DAYS.test(part));
  if (daysAt < 0) return venue;
  const acronymAt = parts.slice(0, daysAt).findIndex((part) => ACRONYM_AND_YEAR.test(part));
  return parts.slice(0, acronymAt < 0 ? daysAt : acronymAt + 1).join(", ");
}

/** @type {(venue: string) => string} */
export function venueKey(venue) {
  const series = words(withoutPlaceAndDays(venue).replace(CHANGING, ""));
  const found = (series.length ? series : words(venue)).filter((word) => word !== "and");
  return (found.length > 1 && found[0] === "the" ? found.slice(1) : found).join(" ");
}

/**
 * The last two digits of its year, or else its ordinal.
 * @type {(venue: string) => string | undefined}
 */
export function meetingAskedBy(venue) {
  const year = END_OF_YEAR.exec(venue);
  return year ? (year[1] ?? year[2]) : venue.match(ORDINAL)?.[0];
}
