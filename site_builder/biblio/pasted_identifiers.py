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
