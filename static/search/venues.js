// The labels that `venue:` asks for, as site_builder/analyse/labels.py and text/venues.py make them.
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
const END_OF_YEAR = /(?<!\d)(?:19|20)(\d\d)(?!\d)|['’](\d\d)\b/;

/** @type {(venue: string) => string} */
function venueKey(venue) {
  const series = words(venue.replace(CHANGING, ""));
  const found = (series.length ? series : words(venue)).filter((word) => word !== "and");
  return (found.length > 1 && found[0] === "the" ? found.slice(1) : found).join(" ");
}

/**
 * A paper needs one of them: the name as it is written, or else its series, or one meeting of that.
 * @type {(venue: string) => string[]}
 */
export function venueLabels(venue) {
  const year = END_OF_YEAR.exec(venue);
  const meeting = year ? (year[1] ?? year[2]) : venue.match(ORDINAL)?.[0];
  const series = `:venue:${venueKey(venue)}`;
  return [`:venue:${words(venue).join(" ")}`, meeting ? `${series}:${meeting}` : series];
}
