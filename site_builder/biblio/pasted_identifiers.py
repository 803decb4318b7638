"""Find the identifiers in whatever was pasted into a query.

A wrong guess finds nothing, so this guesses more than a reader.

static/search/identifiers.js does the same, and one table tests both.
"""

import re
from urllib.parse import unquote

from site_builder.biblio import identifiers
from site_builder.biblio.identifiers import DOI_START, YYMM

_LONGEST_PASTE = 2000
_NEW_ARXIV = re.compile(rf"(?<!\d)(?<!\d\.){YYMM}\.\d{{4,5}}(?!\d)")  # 2501.10000
_OLD_ARXIV = re.compile(rf"(?:^|[(\[<`*_（]|arxiv[:.]|(?:abs|pdf|html)/)([a-z-]+)(?:\.[a-z-]+)?/({YYMM}\d{{3}})(?!\d)")
_BEFORE_PMIDS = (
    r"\bpmid[:=-]?|(?:pubmed[.-]ncbi[^/]*/|/pubmed/?)(?:\?term=)?|europepmc\.org/\w+/med/|^(?=\d{7,8},\d{7})"
)
_PMIDS = re.compile(rf"(?:{_BEFORE_PMIDS})([1-9]\d{{0,8}}(?:,\d{{5,9}})*)(?!\d)")
_BETWEEN_TWO = re.compile(
    rf"[,;，、；](?=arxiv:|doi:|pmid:|https?:|{DOI_START}|\d{{4}}\.\d{{4}}|[a-z-]+/\d{{7}})", re.IGNORECASE
)
_NATURE = re.compile(r"nature\.com/articles/")  # Its addresses leave out the first half of the DOI.
_DOI = re.compile(rf"(?<!\d){DOI_START}.+")
_AFTER_A_DOI = re.compile(r"[?#&`。，、；）」】]|\]\(")
_VIEW = re.compile(r"(?:v\d+)?(?:\.(?:full|abstract|short|long|pdf|epub|html|xml|supplementary)[a-z+-]*)*$")
_CLOSING = ".,;:!)]}>'’/*_"
# Without a scheme or "www.", only a path tells a link from a word such as "node.js".
_HOST = r"(?:[a-z\d-]+\.)+[a-z]{2,}|\d{1,3}(?:\.\d{1,3}){3}|localhost"
_LINK = re.compile(rf"https?://\S+|(?<![^(\[<`*_])(?:www\.\S+|(?:{_HOST})(?::\d+)?/\S*)", re.IGNORECASE)
_LINK_PARTS = re.compile(r"(?:https?://)*(?:www\.)?([^?#]*)(?:\?([^#]*))?(#[!/].+)?")  # `#/…` is a page of its own.
_SAME_PAGE = re.compile(r"(?:/index\.html?|\.git)$")
_TRACKING = re.compile(r"(?:utm_\w+|\w*clid|mc_[ce]id|_ga|igshid|si|spm|ref|referrer|source|via|usp|af|rss)(?:=|$)")
_PAGE_OF_A_PAPER = re.compile(r"/papers/([^/?#]+?)(?:/index\.html)?[/.,;:!)\]>]*(?:[?#]|$)")


def pieces_of(pasted: str) -> list[str]:
    """Split the text so that each piece names one paper."""
    return _BETWEEN_TWO.split(pasted[:_LONGEST_PASTE])


def readings_of(pasted: str) -> list[str]:
    """Return each identifier that a piece may mean, since a publisher's address does not show where its DOI ends."""
    text = _NATURE.sub("/10.1038/", unquote(unquote(pasted)).lower().replace("\\", ""))
    doi = _DOI.search(text)
    if doi and not identifiers.is_arxiv_doi(doi[0]):
        is_publishers = "/" in text[: doi.start()] and not text[: doi.start()].endswith("doi.org/")
        return _dois(doi[0], is_publishers)
    if found := _NEW_ARXIV.search(text):
        return [found[0], f"{found[0]}0"]  # A spreadsheet drops a last zero.
    if found := _OLD_ARXIV.search(text):
        return [f"{found[1]}/{found[2]}"]
    if found := _PMIDS.search(text):
        return found[1].split(",")
    return []


def link_key(url: str) -> str:
    """Return what the spellings of one link share: no scheme, "www.", last slash, anchor or tracking parameter."""
    parts = _LINK_PARTS.match(unquote(url).lower().rstrip(_CLOSING))
    assert parts  # Each part may be missing.
    path, query, route = parts.groups("")
    kept = "&".join(sorted(one.rstrip(_CLOSING) for one in query.split("&") if one and not _TRACKING.match(one)))
    return _SAME_PAGE.sub("", path.rstrip(_CLOSING)) + (f"?{kept}" if kept else "") + route


def links_in(pasted: str) -> list[str]:
    """Return a link's key. Any parameter may be one of tracking, so the key without them follows."""
    found = _LINK.search(pasted)
    key = link_key(found[0]) if found else ""
    return list(filter(None, dict.fromkeys([key, key.partition("?")[0]])))


def slug_in(pasted: str) -> str:
    """Return the slug in the address of a paper's page. Any host will do, since a site may be shown on several."""
    link = _LINK.search(pasted)
    found = _PAGE_OF_A_PAPER.search(link[0]) if link else None
    return unquote(found[1]) if found else ""


def _dois(text: str, is_publishers: bool) -> list[str]:
    bare = _AFTER_A_DOI.split(text)[0]
    found = [text, text.rstrip(_CLOSING), bare]
    while bare and bare[-1] in _CLOSING:  # Any of these may be the DOI's own.
        bare = bare[:-1]
        found.append(bare)
    if is_publishers:  # …/10.1101/123456v2.full, …/10.1002/abc/pdf
        steps = bare.split("/")
        paths = ["/".join(steps[:count]) for count in range(2, len(steps) + 1)]
        found += [*paths, *(_VIEW.sub("", path, count=1) for path in paths)]
    return list(dict.fromkeys(found))
