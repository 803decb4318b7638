"""A paper's reference: as a line of text, and as the `citation_*` tags from which Zotero saves it."""

import re
from collections.abc import Iterator, Sequence

from site_builder.model.fields import IDENTIFIERS, Facts
from site_builder.site.formulas.plain import readable
from site_builder.text import names, pages

_NAMES_CITED = 20
_VENUE_TAGS = {
    "article": "journal_title",
    "newspaper": "journal_title",
    "conference": "conference_title",
    "chapter": "inbook_title",
}
_CONFERENCE = re.compile(r"proceedings|conference|workshop|symposium|congress", re.IGNORECASE)
_TWO_INITIALS = re.compile(r"[A-Z]\.?[A-Z]")
_ACRONYM = re.compile(r"[A-Z]\w*[A-Z](?:[ '’-]?\d\d(?:\d\d)?)?")  # ICLR, NeurIPS 2023


def as_text(facts: Facts) -> str:
    """Authors (year). Title. Where it appeared. Its address."""
    year = f"({facts.year or 'no date'})"
    editors = facts.editors and f"{_listed(facts.editors)} ({'eds' if len(facts.editors) > 1 else 'ed'}.)"
    people, title = (
        _listed(facts.authors, facts.has_authors_beyond(len(facts.authors))) or editors,
        readable(facts.title),
    )
    parts = [f"{people} {year}", title] if people else [f"{title} {year}"]
    parts += _places(facts, (facts.authors and editors) or "")
    if facts.caveats:
        parts.append("; ".join(facts.caveats).capitalize())
    sentences = [part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part]
    identifiers = facts.identifiers()
    name = "doi" if facts.doi else next(iter(identifiers), "")
    return " ".join(
        [*sentences, IDENTIFIERS[name].url_start + identifiers[name]] if name else [*sentences, *facts.links[:1]]
    )


def _listed(people: Sequence[str], has_more: bool = False) -> str:
    if people and (has_more or len(people) > _NAMES_CITED):
        return f"{', '.join(people[:_NAMES_CITED])} et al."
    return " and ".join(filter(None, (", ".join(people[:-1]), *people[-1:])))


def _places(facts: Facts, editors: str) -> Iterator[str]:
    numbers = facts.volume + (f"({facts.issue})" if facts.issue else "")
    if facts.kind == "report":
        yield f"{facts.work_type or 'Report'} {facts.issue}".strip()
        numbers = facts.volume
    else:
        yield facts.work_type or ("Unpublished" if facts.kind == "unpublished" else "")
    if facts.kind in ("chapter", "conference", "book"):
        within = _joined(editors, facts.venue)
        yield _joined(
            f"In {within}" if facts.venue else within, facts.chapter and f"ch. {facts.chapter}", _pages(facts)
        )
        yield f"{facts.series} {numbers}".strip() if facts.series else numbers and f"Vol. {numbers}"
    else:
        yield _joined(f"{facts.venue} {numbers}".strip(), facts.pages)
        yield facts.series
    if facts.edition:
        yield facts.edition if "ed" in facts.edition.lower() else f"Edition: {facts.edition}"
    if facts.kind == "thesis":
        yield _joined(facts.degree or "Thesis", facts.school)
    yield _joined(facts.organization if facts.kind in ("report", "manual") else "", facts.publisher, facts.address)
    yield facts.isbn and f"ISBN {facts.isbn}"


def _pages(facts: Facts) -> str:
    """One number says how long a book is."""
    if "-" in facts.pages or not facts.pages:
        return facts.pages and f"pp. {facts.pages}"
    return f"{facts.pages} pp." if facts.kind == "book" and facts.pages.isdigit() else f"p. {facts.pages}"


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def citation_tags(facts: Facts, most_authors: int, pdf_url: str) -> list[tuple[str, str]]:
    """Each name, without `citation_`, with its content. Zotero tells the kind of work by which are there."""
    first_page, last_page = pages.first_and_last(facts.pages)
    is_report = facts.kind == "report"
    tags = [
        ("title", readable(facts.title)),
        *(("author", name) for name in _for_tags(facts.authors[:most_authors], facts)),
        *(("editor", name) for name in _for_tags(facts.editors[:most_authors], facts)),
        ("publication_date", "" if facts.date_inferred else facts.date.replace("-", "/")),
        (_venue_tag(facts), facts.venue),
        ("book_title", facts.title if facts.kind == "book" else ""),
        ("dissertation_institution", facts.school),
        ("dissertation_name", facts.degree),
        ("technical_report_institution", facts.organization if is_report else ""),
        ("volume", facts.volume),
        ("technical_report_number" if is_report else "issue", facts.issue),
        ("firstpage", first_page),
        ("lastpage", last_page),
        ("publisher", facts.publisher),
        ("isbn", facts.isbn),
        ("doi", facts.doi),
        ("pmid", facts.pmid),
        ("arxiv_id", facts.arxiv),
        ("pdf_url", pdf_url),
        ("abstract", readable(facts.abstract)),
    ]
    return [tag for tag in tags if tag[1]]


def _for_tags(spoken: Sequence[str], facts: Facts) -> Sequence[str]:
    """Zotero takes the last word for the family name, unless a comma tells it better."""
    if not facts.cited_as and not _TWO_INITIALS.search(" ".join(spoken)):
        return spoken
    people = ((name, names.with_initials_apart(name)) for name in names.with_parts(spoken, facts.cited_as))
    return [cited.family_first if name.family_first in facts.cited_as else cited.spoken for name, cited in people]


def _venue_tag(facts: Facts) -> str:
    if facts.kind:
        return _VENUE_TAGS.get(facts.kind, "series_title")
    is_conference = not facts.volume and (_CONFERENCE.search(facts.venue) or _ACRONYM.fullmatch(facts.venue))
    return _VENUE_TAGS["conference" if is_conference else "article"]
