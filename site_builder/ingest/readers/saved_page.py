"""Pages saved from a browser: Hugging Face's day and paper pages, and arXiv's list, search and abstract pages."""

import re
from typing import TYPE_CHECKING, Any

from site_builder.ingest.readers import json_records
from site_builder.ingest.readers.base import Reading, check_markup_size, not_a_dump, too_deep
from site_builder.model import limits

if TYPE_CHECKING:
    from bs4 import Tag

_NESTING_TAG = re.compile(r"<(/?)(?:div|span|section|table|ul|ol|dl|b|i|a|em|font|blockquote|article)[\s>]", re.I)
_META_FIELDS = {
    "title": "title",
    "abstract": "abstract",
    "publication_date": "date",
    "date": "date",
    "arxiv_id": "arxiv",
    "doi": "doi",
    "journal_title": "venue",
    "conference_title": "venue",
}


def recognises(text: str) -> bool:
    head = text[:3000].lstrip().lower()
    whole = re.search("<!doctype html|<html|<head|<body", head)
    return head.startswith("<") and bool(whole or re.search("data-props|arxiv-result|list-title", text))


def read(text: str, reading: Reading) -> None:
    from bs4 import BeautifulSoup

    check_markup_size(text, reading.name)
    _check_nesting(text, reading.name)
    page = BeautifulSoup(text, "html.parser")
    is_cut = "</html>" not in text[-2000:].lower()
    if islands := page.select('[data-target="DailyPapers"][data-props], [data-target="PaperContent"][data-props]'):
        _read_island(islands[0], reading)
    elif results := page.select("li.arxiv-result"):
        if is_cut and "</li>" not in text[text.rfind("arxiv-result") :]:
            reading.cut_off(results.pop().sourceline or 1)
        for result in results:
            reading.add(result.sourceline or 1, _search_result(result))
    elif page.select_one("dd .list-title"):
        terms = page.select("dt")
        if is_cut and "</dd>" not in text[text.rfind("<dt") :]:
            reading.cut_off(terms.pop().sourceline or 1)
        for term in terms:
            if details := term.find_next("dd"):
                reading.add(term.sourceline or 1, _listing(term, details))
    elif page.select_one('meta[name="citation_title"]'):
        reading.add(1, _citation_tags(page))
    elif not re.search("produced no results|No updates (?:today|for this)", text):
        remedy = "Save a Hugging Face papers page, or an arXiv list or search page, as “HTML only”."
        raise not_a_dump(reading.name, "This web page lists no papers that Papershelf can read", remedy)


def _check_nesting(text: str, name: str) -> None:
    depth = 0
    for tag in _NESTING_TAG.finditer(text):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > limits.HTML_NESTING:
            raise too_deep(name, text.count("\n", 0, tag.start()) + 1, limits.HTML_NESTING)


def _read_island(island: "Tag", reading: Reading) -> None:
    line = island.sourceline or 1
    try:
        props = json_records.decode(str(island["data-props"]), reading.name, line)
    except ValueError:
        reading.skip(line, "the page's data is not valid JSON")
    else:
        json_records.read_value(props, line, reading)


def _text(parent: "Tag", selector: str) -> str:
    """An element's words, without its label and its links to more or less."""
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


def _links(parent: "Tag", selector: str) -> list[str]:
    return [str(link["href"]) for link in parent.select(selector)]


def _listing(term: "Tag", details: "Tag") -> dict[str, Any]:
    return {
        "arxiv": next(iter(_links(term, 'a[href*="/abs/"]')), term.get_text()),
        "title": _text(details, ".list-title"),
        "authors": _texts(details, ".list-authors a"),
        "categories": re.findall(r"\(([\w.-]+)\)", _text(details, ".list-subjects")),
        "remarks": [_text(details, ".list-comments")],
        "venue": _text(details, ".list-journal-ref"),
        "abstract": _text(details, "p.mathjax"),
    }


def _search_result(result: "Tag") -> dict[str, Any]:
    small_print = " ".join(" ".join(_texts(result, "p.is-size-7")).split())
    submitted = re.findall(r"(?:Submitted|v1 submitted) (\d+ \w+, \d{4})", small_print) or [""]
    journal = re.search(r"Journal ref: (.*)", small_print)
    full = result.select_one(".abstract-full")
    return {
        "arxiv": next(iter(_links(result, ".list-title a[href]")), ""),
        "id": str(full.get("id", "")).partition("-abstract")[0] if full else "",
        "title": _text(result, "p.title"),
        "authors": _texts(result, "p.authors a"),
        "categories": _texts(result, ".tags .tag[data-tooltip]"),
        "doi": next(iter(_links(result, '.tags a[href*="doi.org"]')), ""),
        "remarks": [_text(result, "p.comments")],
        "venue": journal[1] if journal else "",
        "date": submitted[-1],
        "updated": submitted[0],
        "abstract": _text(result, ".abstract-full"),
    }


def _citation_tags(page: "Tag") -> dict[str, Any]:
    fields: dict[str, Any] = {"authors": []}
    for tag in page.select('meta[name^="citation_"][content]'):
        name = str(tag["name"]).removeprefix("citation_")
        if name == "author":
            fields["authors"].append(tag["content"])
        elif name in _META_FIELDS:
            fields.setdefault(_META_FIELDS[name], tag["content"])
    return fields
