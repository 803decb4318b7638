"""Write a paper's reference as a line of text, and as the `citation_*` tags from which Zotero saves it."""

import re
from collections.abc import Iterator, Sequence

from site_builder.biblio import names, pages, venues
from site_builder.biblio.name_matching import as_spoken
from site_builder.biblio.tex.plain import readable
from site_builder.model.fields import IDENTIFIERS, Facts
from site_builder.store.settings.language import Language

_NAMES_CITED = 20
_VENUE_TAGS = {
    "article": "journal_title",
    "newspaper": "journal_title",
    "conference": "conference_title",
    "chapter": "inbook_title",
}
_TWO_INITIALS = re.compile(r"[A-Z]\.?[A-Z]")
_ACRONYM = re.compile(r"[A-Z]\w*[A-Z](?:[ '’-]?\d\d(?:\d\d)?)?")  # ICLR, NeurIPS 2023


def as_text(facts: Facts, language: Language) -> str:
    """Write the reference: authors, year, title, where it appeared, and its address."""
    year = facts.year or language.gettext("no date")
    editors, title = _editors(facts.editors, language), readable(facts.title)
    people = _listed(facts.authors, language, facts.has_authors_beyond(len(facts.authors))) or editors
    parts = [f"{people} ({year})", title] if people else [f"{title} ({year})"]
    parts += _places(facts, editors if facts.authors else "", language)
    if caveats := facts.caveats:
        parts.append(_caveats(caveats, language))
    sentences = [part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part]
    identifiers = facts.identifiers()
    name = "doi" if facts.doi else next(iter(identifiers), "")
    return " ".join(
        [*sentences, IDENTIFIERS[name].url_start + identifiers[name]] if name else [*sentences, *facts.links[:1]]
    )


def _listed(people: Sequence[str], language: Language, has_more: bool = False) -> str:
    people = list(map(as_spoken, people))
    if people and (has_more or len(people) > _NAMES_CITED):
        return language.gettext("%(names)s et al.", names=", ".join(people[:_NAMES_CITED]))
    if len(people) > 1:
        return language.gettext("%(names)s and %(last)s", names=", ".join(people[:-1]), last=people[-1])
    return "".join(people)


def _editors(people: Sequence[str], language: Language) -> str:
    if not people:
        return ""
    return language.ngettext("%(names)s (ed.)", "%(names)s (eds.)", len(people), names=_listed(people, language))


def _caveats(caveats: Sequence[str], language: Language) -> str:
    words = {
        "retracted": language.gettext("retracted"),
        "withdrawn": language.gettext("withdrawn"),
        "year guessed": language.gettext("year guessed"),
        "authors not known": language.gettext("authors not known"),
    }
    text = "; ".join(words[caveat] for caveat in caveats)
    return text[0].upper() + text[1:]


def _places(facts: Facts, editors: str, language: Language) -> Iterator[str]:
    gettext = language.gettext
    numbers = facts.volume + (f"({facts.issue})" if facts.issue else "")
    if facts.kind == "report":
        work_type = facts.work_type or gettext("Report")
        yield f"{work_type} {facts.issue}".strip()
        numbers = facts.volume
    else:
        yield facts.work_type or (gettext("Unpublished") if facts.kind == "unpublished" else "")
    if facts.kind in ("chapter", "conference", "book"):
        within = _joined(editors, facts.venue)
        yield _joined(
            gettext("In %(book)s", book=within) if facts.venue else within,
            facts.chapter and gettext("ch. %(chapter)s", chapter=facts.chapter),
            _pages(facts, language),
        )
        if facts.series:
            yield f"{facts.series} {numbers}".strip()
        elif numbers:
            yield gettext("Vol. %(volume)s", volume=numbers)
    else:
        yield _joined(f"{facts.venue} {numbers}".strip(), facts.pages)
        yield facts.series
    if edition := facts.edition:
        yield edition if "ed" in edition.lower() else gettext("Edition: %(edition)s", edition=edition)
    if facts.kind == "thesis":
        yield _joined(facts.degree or gettext("Thesis"), facts.school)
    yield _joined(facts.organization if facts.kind in ("report", "manual") else "", facts.publisher, facts.address)
    yield facts.isbn and f"ISBN {facts.isbn}"


def _pages(facts: Facts, language: Language) -> str:
    """One number says how long a book is."""
    if "-" in facts.pages or not facts.pages:
        return facts.pages and language.gettext("pp. %(pages)s", pages=facts.pages)
    if facts.kind == "book" and facts.pages.isdigit():
        return language.gettext("%(pages)s pp.", pages=facts.pages)
    return language.gettext("p. %(page)s", page=facts.pages)


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def citation_tags(facts: Facts, most_authors: int, pdf_url: str) -> list[tuple[str, str]]:
    """Return each tag's name, without `citation_`, and its content.

    Zotero tells the kind of work by which are there.
    """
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
    is_conference = not facts.volume and (venues.is_meeting(facts.venue) or _ACRONYM.fullmatch(facts.venue))
    return _VENUE_TAGS["conference" if is_conference else "article"]
