// The identifiers in whatever was pasted, as site_builder/biblio/pasted_identifiers.py finds them.

const YYMM = String.raw`\d\d(?:0[1-9]|1[0-2])`;
const NEW_ARXIV = new RegExp(String.raw`(?<!\d)(?<!\d\.)${YYMM}\.\d{4,5}(?!\d)`); // 2501.10000
const BEFORE_OLD_ARXIV = String.raw`(?:^|[(\[<\x60*_（]|arxiv[:.]|(?:abs|pdf|html)/)`;
const OLD_ARXIV = new RegExp(String.raw`${BEFORE_OLD_ARXIV}([a-z-]+)(?:\.[a-z-]+)?/(${YYMM}\d{3})(?!\d)`);
const BEFORE_PMIDS = String.raw`\bpmid[:=-]?|(?:pubmed[.-]ncbi[^/]*/|/pubmed/?)(?:\?term=)?|europepmc\.org/\w+/med/|^(?=\d{7,8},\d{7})`;
const PMIDS = new RegExp(String.raw`(?:${BEFORE_PMIDS})([1-9]\d{0,8}(?:,\d{5,9})*)(?!\d)`);
const BETWEEN_TWO = /[,;，、；](?=arxiv:|doi:|pmid:|https?:|10\.\d{4,9}\/|\d{4}\.\d{4}|[a-z-]+\/\d{7})/i;
const NATURE = "nature.com/articles/"; // Its addresses leave out the first half of the DOI.
const DOI = /(?<!\d)10\.\d{4,9}\/.+/;
const ARXIV_DOI_START = "10.48550/arxiv.";
const AFTER_A_DOI = /[?#&`。，、；）」】]|\]\(/;
const VIEW = /(?:v\d+)?(?:\.(?:full|abstract|short|long|pdf|epub|html|xml|supplementary)[a-z+-]*)*$/;
const CLOSING = ".,;:!)]}>'’/*_";
// Without a scheme or "www.", only a path tells a link from a word such as "node.js".
const HOST = String.raw`(?:[a-z\d-]+\.)+[a-z]{2,}|\d{1,3}(?:\.\d{1,3}){3}|localhost`;
const LINK = new RegExp(String.raw`https?://\S+|(?<![^([<\x60*_])(?:www\.\S+|(?:${HOST})(?::\d+)?/\S*)`, "i");
const LINK_PARTS = /^(?:https?:\/\/)*(?:www\.)?([^?#]*)(?:\?([^#]*))?(#[!/].+)?/; // `#/…` is a page of its own.
const SAME_PAGE = /(?:\/index\.html?|\.git)$/;
const TRACKING = /^(?:utm_\w+|\w*clid|mc_[ce]id|_ga|igshid|si|spm|ref|referrer|source|via|usp|af|rss)(?:=|$)/;
const PAGE_OF_A_PAPER = /\/papers\/([^/?#]+?)(?:\/index\.html)?[/.,;:!)\]>]*(?:[?#]|$)/;
const ESCAPES = /(?:%[\da-f]{2})+/gi;

/** @type {(text: string) => string} */
function unescaped(text) {
  return text.replace(ESCAPES, (run) => {
    const bytes = run.split("%").slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (hex) => Number.parseInt(hex, 16)));
  });
}

/**
 * All that a text may name, since a publisher's address does not show where its DOI ends. A link comes last.
 * @type {(pasted: string) => string[]}
 */
export const identifiersIn = (pasted) => [...pasted.split(BETWEEN_TWO).flatMap(readingsOfOne), ...linksIn(pasted)];

/**
 * Returns a link without scheme, "www.", last slash, anchor or tracking parameter, and then without any parameter.
 * @type {(pasted: string) => string[]}
 */
export function linksIn(pasted) {
  const url = withoutClosing(unescaped(LINK.exec(pasted)?.[0] ?? "").toLowerCase());
  const [, path = "", query = "", route = ""] = LINK_PARTS.exec(url) ?? [];
  const kept = query.split("&").filter((one) => one && !TRACKING.test(one));
  const key =
    withoutClosing(path).replace(SAME_PAGE, "") +
    (kept.length ? `?${kept.map(withoutClosing).sort().join("&")}` : "") +
    route;
  return [...new Set([key, key.split("?")[0]])].filter(Boolean);
}

/**
 * Returns the slug in the address of a paper's page, on any host.
 * @type {(pasted: string) => string}
 */
export const slugIn = (pasted) => unescaped(PAGE_OF_A_PAPER.exec(LINK.exec(pasted)?.[0] ?? "")?.[1] ?? "");

/** @type {(text: string) => string} */
const withoutClosing = (text) => shortenings(text).at(-1) ?? "";

/** @type {(pasted: string) => string[]} */
function readingsOfOne(pasted) {
  if (!/\d/.test(pasted)) return [];
  const text = unescaped(unescaped(pasted)).toLowerCase().replaceAll("\\", "").replace(NATURE, "/10.1038/");
  const doi = DOI.exec(text);
  if (doi && !doi[0].startsWith(ARXIV_DOI_START)) {
    const before = text.slice(0, doi.index);
    return dois(doi[0], before.includes("/") && !before.endsWith("doi.org/"));
  }
  const arxiv = NEW_ARXIV.exec(text)?.[0];
  if (arxiv) return [arxiv, `${arxiv}0`]; // A spreadsheet drops a last zero.
  const old = OLD_ARXIV.exec(text);
  if (old) return [`${old[1]}/${old[2]}`];
  return PMIDS.exec(text)?.[1].split(",") ?? [];
}

/**
 * The text, and what is left of it as each closing sign goes: any of them may be the DOI's own.
 * @type {(text: string) => string[]}
 */
function shortenings(text) {
  const found = [text];
  for (let end = text.length - 1; CLOSING.includes(text[end]); end--) found.push(text.slice(0, end));
  return found;
}

/** @type {(text: string, isPublishers: boolean) => string[]} */
function dois(text, isPublishers) {
  const cut = shortenings(text.split(AFTER_A_DOI)[0]);
  const bare = cut[cut.length - 1];
  const found = [bare, text, withoutClosing(text), ...cut];
  const steps = isPublishers ? bare.split("/") : []; // …/10.1101/123456v2.full, …/10.1002/abc/pdf
  for (let count = 2; count <= steps.length; count++) {
    const path = steps.slice(0, count).join("/");
    found.push(path, path.replace(VIEW, ""));
  }
  return [...new Set(found)];
}
