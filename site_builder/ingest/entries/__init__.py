"""From a record as its dump spelt it to an entry with clean facts. Every format passes through here."""

import re
from collections.abc import Callable
from typing import Any

from site_builder.ingest.entries.authors import people_of
from site_builder.ingest.entries.dating import date_of, date_or_nothing, date_text, yearless_day
from site_builder.ingest.entries.identifiers import identifiers_of, isbn_in
from site_builder.ingest.entries.values import (
    UnreadableError,
    labels_of,
    number_in,
    text_of,
    texts_of,
    unique,
    urls_of,
    without_point_zero,
)
from site_builder.model import limits
from site_builder.model.dump import Entry
from site_builder.model.errors import excerpt
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.text import ids, links, names
from site_builder.text.clean import clean
from site_builder.text.placeholders import without_placeholder
from site_builder.text.repair import repair, repair_marked_up

__all__ = ["UnreadableError", "clean_record"]

_KINDS = {
    "preprint": "preprint unpb",
    "conference": "conference inproceedings conf cpaper conferencepaper paperconference",
    "article": "article jour ejour inpr mgzn journalarticle articlejournal",
    "chapter": "chapter incollection inbook inreference chap echap booksection bookchapter",
    "book": "book proceedings collection mvbook mvcollection edbook ebook editedbook",
    "thesis": "thesis phdthesis mastersthesis mathesis thes",
    "report": "report techreport rprt",
}
_KIND_OF = {name: kind for kind, spellings in _KINDS.items() for name in spellings.split()}
_DEGREES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis", "mathesis": "Master's thesis"}
_CATEGORY = re.compile(
    r"""[a-z]{2,8} (?:-[a-z]{2,3})? \. [A-Za-z-]{2,12}  # cs.LG, cond-mat.soft
      | [a-z]{2,5} - [a-z]{2,3}                         # hep-th""",
    re.VERBOSE,
)
_LONGEST_CATEGORY = 60
_LONGEST_SLUG = 200
_SPECIAL_FIELDS = (
    "title former_titles authors editors cited_as date arxiv doi pages categories source_notes abstract"
).split()
_PLAIN_FIELDS = FIELDS.keys() - _SPECIAL_FIELDS
_ABSTRACT_LABEL = re.compile(r"^(?:Abstract|ABSTRACT) ?[:.—–] ?(?=\w)")
_NEEDED_FULL_STOP = re.compile(r"(?:\.\.|\b(?:\w|etc|al|Inc|vs)\.)$")  # "So...", "the U.S.", "et al."
_ONLY_A_LINK = re.compile(r"(?:(?:Code|Project)[\w :]{0,30})?https?://\S+", re.I)  # Any other note is private.
_RETRACTED_TITLES = ("RETRACTED: ", "RETRACTED ARTICLE: ", "[Retracted] ")
_PREPRINT_VENUE = re.compile(r"(?:arxiv|corr\b)", re.I)


def clean_record(fields: dict[str, Any], date_order: str) -> tuple[Entry, list[str]]:
    """The entry, and complaints about what it had to leave out. Raises UnreadableError or dates.AmbiguousDateError."""

    def text(key: str, limit: int = limits.FIELD_CHARS) -> str:
        return text_of(fields[key], key, limit) if key in fields else ""

    mend = repair if "backup" in fields else repair_marked_up  # In a backup, a tag is one that the owner typed.
    plain = {name: _plain_value(name, value, mend) for name, value in fields.items() if name in _PLAIN_FIELDS}
    if plain.get("cite_key") == text("slug"):  # Our own export of a paper that has none.
        del plain["cite_key"]
    plain = _identifiers_in_links(plain.get("links", ())) | plain
    notes = labels_of(fields.get("source_notes"), "source_notes", separators="", mend=mend)
    own_remarks = [repair(remark) for remark in texts_of(fields.get("remarks", ()), "remarks")]
    remarks = "\n".join((*own_remarks, *notes))
    authors, editors = people_of(fields.get("authors")), people_of(fields.get("editors"))
    title = _title(text("title", limits.TITLE_CHARS), text("subtitle", limits.TITLE_CHARS), mend)
    arxiv, version, doi = identifiers_of(fields, plain.get("links", ()), remarks)
    plain["pmid"] = plain.get("pmid") or next((ids.pmid_in(remark) for remark in own_remarks if "PMID" in remark), "")
    if not (title or arxiv or doi or plain["pmid"]):
        raise UnreadableError("it has no title")
    complaints: list[str] = []
    if text("doi") and not ids.doi_in(clean(text("doi"))) and not (doi or arxiv):
        complaints.append(f"{excerpt(text('doi'))} is not a DOI like 10.1234/example, so the paper has none")
    if not arxiv and re.match(r"[\d.,]{4}", text("arxiv")):
        complaints.append(f"{excerpt(text('arxiv'))} is not an arXiv identifier like 2501.10000, so the paper has none")
    facts = Facts(
        **plain,
        title=title,
        arxiv=arxiv,
        doi=doi,
        former_titles=labels_of(fields.get("former_titles"), "former_titles", separators="\n"),
        authors=tuple(name.spoken for name in authors),
        editors=tuple(name.spoken for name in editors),
        cited_as=labels_of(fields.get("cited_as"), "cited_as", ";") or names.unusual([*authors, *editors]),
        source_notes=notes,
        date=date_of(fields, date_order, complaints),
        pages=_pages(text("pages"), text("first_page"), text("last_page")),
        categories=_categories(fields.get("categories")),
        abstract=without_placeholder(_ABSTRACT_LABEL.sub("", mend(text("abstract")))),
    )
    public_remarks = " ".join((*own_remarks, *(note for note in notes if _ONLY_A_LINK.fullmatch(note))))
    entry = Entry(
        _consistent(facts, mentioned=[] if "backup" in fields else _mentioned_urls(facts.abstract, public_remarks)),
        version=version,
        as_of=date_or_nothing(text("updated"), date_order),
        yearless_day=yearless_day(text("yearless")),
        key=clean(text("key") or text("cite_key") or text("slug") or ("" if arxiv else text("id")))[:_LONGEST_SLUG],
        is_replacement=fields.get("is_replacement", False),
        backup=fields.get("backup"),
        wanted_slug=text("slug")[:_LONGEST_SLUG],
    )
    return entry, complaints


def _plain_value(name: str, value: Any, mend: Callable[[str], str]) -> Any:
    """The value of a field that needs no more than the cleaning of its type."""
    match FIELDS[name].holds:
        case Holds.TEXT:
            return mend(text_of(value, name))
        case Holds.MARK:
            return without_point_zero(clean(text_of(value, name)))
        case Holds.NUMBER:
            return number_in(text_of(value, name))
        case Holds.FLAG:
            return text_of(value, name).lower() in ("true", "yes", "1")
        case Holds.DATE:
            return date_or_nothing(date_text(value))
        case Holds.IDENTIFIER:
            return IDENTIFIERS[name].find(clean(text_of(value, name)))
        case Holds.LIST:
            return labels_of(value, name, mend=mend) if value else ()
        case Holds.URLS:
            return urls_of(value)


def _identifiers_in_links(urls: tuple[str, ...]) -> dict[str, Any]:
    return {
        name: identifier.find(url)
        for url in reversed(urls)
        for name, identifier in IDENTIFIERS.items()
        if name in _PLAIN_FIELDS and url.startswith(identifier.url_start)
    }


def _title(title: str, subtitle: str, mend: Callable[[str], str]) -> str:
    title = mend(f"{title}: {subtitle}" if title and subtitle else title)
    if title.endswith(".") and not _NEEDED_FULL_STOP.search(title[-5:]):
        title = title.removesuffix(".").rstrip()
    return title if any(map(str.isalnum, title)) else ""


def _pages(pages: str, first: str, last: str) -> str:
    if not pages:
        ends = (without_point_zero(first.strip()), without_point_zero(last.strip()))
        pages = ends[0] if "-" in ends[0].strip("-") and ends[0].endswith(ends[1]) else "-".join(filter(None, ends))
    return re.sub(r" ?[-–—]+ ?", "-", clean(pages)) if pages else ""


def _categories(value: object) -> tuple[str, ...]:
    if not value:
        return ()
    found = []
    for label in labels_of(value, "categories"):
        words = label.split()
        if all(map(_CATEGORY.fullmatch, words)):  # arXiv parts its categories with spaces.
            found += words
        elif len(label) <= _LONGEST_CATEGORY:
            found.append(label)
    return unique(found)


def _mentioned_urls(abstract: str, remarks: str) -> list[str]:
    return links.find_urls(abstract) + [url for url in links.find_urls(remarks) if _is_project(url)]


def _consistent(facts: Facts, mentioned: list[str]) -> Facts:
    """The rules that span fields."""
    urls = [url for url in (*facts.links, *mentioned) if not links.repeats_identifier(url)]
    code = links.distinct([*facts.code, *filter(links.is_code, urls)])
    if _PREPRINT_VENUE.match(facts.venue):
        facts = facts._replace(venue="", volume="")
    names_fall_short = (facts.author_count or 0) > len(facts.authors)
    facts = _with_its_issuer(facts._replace(kind=_kind(facts.kind, facts.venue)), facts.kind)
    return facts._replace(
        isbn=isbn_in(facts.isbn),
        retracted=facts.retracted or facts.title.startswith(_RETRACTED_TITLES),
        author_count=facts.author_count if names_fall_short else None,
        date_inferred=facts.date_inferred and bool(facts.date),
        code=code,
        links=links.distinct(url for url in urls if not links.is_code(url) and url not in code),
    )


def _with_its_issuer(facts: Facts, kind_as_written: str) -> Facts:
    """RIS and CSL have one field for a book's publisher, a thesis's school and a report's institution."""
    if facts.kind == "report" and facts.organization in ("", facts.publisher):
        return facts._replace(organization=facts.publisher, publisher="")
    if facts.kind != "thesis":
        return facts._replace(degree="")
    degree = _DEGREES.get(facts.degree.lower(), facts.degree) or _DEGREES.get(kind_as_written.lower(), "")
    if facts.publisher and facts.school in ("", facts.publisher):
        facts = facts._replace(school=facts.publisher, publisher="")
    if not facts.school:  # biblatex calls it the institution.
        facts = facts._replace(school=facts.organization, organization="")
    return facts._replace(degree=degree)


def _is_project(url: str) -> bool:
    return links.is_code(url) or ".github.io" in url


def _kind(text: str, venue: str) -> str:
    if not text:
        return ""
    kind = _KIND_OF.get(re.sub("[^a-z]", "", text.lower()), "")
    if kind in ("article", "preprint") and not venue:  # Many tools call anything an article.
        return ""
    return kind
