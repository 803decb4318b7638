"""Read pages saved from a browser: Hugging Face's and arXiv's by their known form, and any other by its shape."""

import re
from typing import TYPE_CHECKING, Any

from site_builder import limits
from site_builder.ingest.formats._shared import json_papers, meta_tags
from site_builder.ingest.formats.base import RawDump, Reader, check_markup_size, line_at, not_a_dump, too_deep
from site_builder.text.patterns import any_of

if TYPE_CHECKING:
    from bs4 import Tag

_NESTING_TAG_NAME = any_of(*"div span section table ul ol dl b i a em font blockquote article".split())
_NESTING_TAG = re.compile(rf"<(?P<closes>/?){_NESTING_TAG_NAME}[\s>]", re.I)
_HUGGING_FACE_DATA = '[data-target="DailyPapers"][data-props], [data-target="PaperContent"][data-props]'
_KNOWN_PAGE = re.compile("data-props|arxiv-result|list-title|citation_title")
_NO_RESULTS = re.compile("produced no results|No updates (?:today|for this)")


def recognises(text: str) -> bool:
    head = text[:3000].lstrip().lower()
    if not head.startswith("<"):
        return False
    return bool(
        re.search(r"<!doctype html|<(?:html|head|body)[\s>]", head)
        or re.search("data-props|arxiv-result|list-title", text)
    )


def read(text: str, raw: RawDump) -> None:
    from site_builder.ingest.shapes.documents import read_html

    check_markup_size(text, raw.name)
    _check_nesting(text, raw.name)
    if _KNOWN_PAGE.search(text) and _read_known_page(text, raw):
        return
    if not _NO_RESULTS.search(text):
        read_html(text, raw)
        if not raw.entries:
            remedy = "Save a page that lists papers with their authors or links, once it shows them."
            raise not_a_dump(raw.name, "This web page lists no papers that Papershelf can read", remedy)


def _read_known_page(text: str, raw: RawDump) -> bool:
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    try:
        page = BeautifulSoup(text, "html.parser")
    except ParserRejectedMarkup:
        raise not_a_dump(raw.name, "This HTML is damaged beyond reading", "Save the page again.") from None
    if element := page.select_one(_HUGGING_FACE_DATA):
        _read_hugging_face(element, raw)
    elif results := page.select("li.arxiv-result"):
        _read_arxiv_search(results, text, raw)
    elif page.select_one("dd .list-title") and (terms := page.select("dt")):
        _read_arxiv_list(terms, text, raw)
    elif page.select_one('meta[name="citation_title"]'):
        remarks = [_text(page, "#abs .error"), _text(page, "td.comments")]  # arXiv tells of a withdrawal here.
        raw.add(1, meta_tags.paper_on(text) | {"remarks": remarks})
    else:
        return False
    return True


def _check_nesting(text: str, name: str) -> None:
    depth = 0
    for tag in _NESTING_TAG.finditer(text):
        depth = max(0, depth - 1) if tag["closes"] else depth + 1
        if depth > limits.HTML_NESTING:
            raise too_deep(name, line_at(text, tag.start()), limits.HTML_NESTING)


def _read_hugging_face(element: "Tag", raw: RawDump) -> None:
    """The page carries its papers as JSON, in an attribute."""
    try:
        data = json_papers.decode(str(element["data-props"]), raw.name, _line(element))
    except ValueError:
        raw.skip(_line(element), "the page's data is not valid JSON")
    else:
        json_papers.add_papers([(_line(element), data)], raw)


def _read_arxiv_search(results: list["Tag"], text: str, raw: RawDump) -> None:
    if _is_cut_in_last(text, "arxiv-result", "</li>"):
        raw.cut_off(_line(results.pop()))
    for result in results:
        raw.add(_line(result), _search_result(result))


def _read_arxiv_list(terms: list["Tag"], text: str, raw: RawDump) -> None:
    if _is_cut_in_last(text, "<dt", "</dd>"):
        raw.cut_off(_line(terms.pop()))
    for term in terms:
        if details := term.find_next("dd"):
            raw.add(_line(term), _listing(term, details))


def _is_cut_in_last(text: str, entry_start: str, entry_end: str) -> bool:
    """Whether the page breaks off within its last entry."""
    return "</html>" not in text[-2000:].lower() and entry_end not in text[text.rfind(entry_start) :]


def _line(element: "Tag") -> int:
    return element.sourceline or 1


def _text(parent: "Tag", selector: str) -> str:
    """Return an element's words, without its label and its links to more or less."""
    element = parent.select_one(selector)
    if element is None:
        return ""
    for extra in element.select(".descriptor, a[onclick], .MathJax, .MathJax_Preview"):
        extra.decompose()
    for formula in element.select('script[type^="math/tex"]'):  # As a browser saves what MathJax has typeset.
        formula.replace_with(f"${formula.string}$")
    for link in element.select("a[href]"):
        if re.fullmatch(r"this \w+ URL", link.get_text().strip()):
            link.replace_with(str(link["href"]))
    return " ".join(element.get_text().split())


def _texts(parent: "Tag", selector: str) -> list[str]:
    return [element.get_text() for element in parent.select(selector)]


def _link(parent: "Tag", selector: str) -> str:
    link = parent.select_one(selector)
    return str(link["href"]) if link else ""


def _listing(term: "Tag", details: "Tag") -> dict[str, Any]:
    return {
        "arxiv": _link(term, 'a[href*="/abs/"]') or term.get_text(),
        "title": _text(details, ".list-title"),
        "authors": _texts(details, ".list-authors a"),
        "categories": re.findall(r"\(([\w.-]+)\)", _text(details, ".list-subjects")),
        "remarks": [_text(details, ".list-comments")],
        "venue": _text(details, ".list-journal-ref"),
        "abstract": _text(details, "p.mathjax"),
        "is_replacement": "(replaced)" in term.get_text(),
    }


def _search_result(result: "Tag") -> dict[str, Any]:
    small_print = " ".join(" ".join(_texts(result, "p.is-size-7")).split())
    # The latest version comes first: "Submitted 3 July, 2025; v1 submitted 1 May, 2025".
    submitted = re.findall(r"(?:Submitted|v1 submitted) (\d+ \w+, \d{4})", small_print) or [""]
    journal = re.search(r"Journal ref: (.*)", small_print)
    abstract = result.select_one(".abstract-full")  # Its id has the version: "2501.10000v2-abstract-full".
    return {
        "arxiv": _link(result, ".list-title a[href]"),
        "id": str(abstract.get("id", "")).partition("-abstract")[0] if abstract else "",
        "title": _text(result, "p.title"),
        "authors": _texts(result, "p.authors a"),
        "categories": _texts(result, ".tags .tag[data-tooltip]"),
        "doi": _link(result, '.tags a[href*="doi.org"]'),
        "remarks": [_text(result, "p.comments")],
        "venue": journal[1] if journal else "",
        "date": submitted[-1],
        "updated": submitted[0],
        "abstract": _text(result, ".abstract-full"),
    }


READER = Reader("html", recognises, read, order=30, other_names=("hf-html", "arxiv-list-html"), may_be_empty=True)
