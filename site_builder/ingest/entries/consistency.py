"""The rules that span a record's fields."""

import re

from site_builder.ingest.entries.identifiers import isbn_in
from site_builder.model.fields import Facts
from site_builder.model.kinds import kind_named
from site_builder.text import links

_DEGREES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis", "mathesis": "Master's thesis"}
_RETRACTED_TITLES = ("RETRACTED: ", "RETRACTED ARTICLE: ", "[Retracted] ")
_PREPRINT_VENUE = re.compile(r"(?:arxiv|corr\b)", re.I)
_WITH_A_WORK_TYPE = ("report", "manual", "unpublished")


def consistent(facts: Facts, mentioned_urls: list[str]) -> Facts:
    urls = [url for url in (*facts.links, *mentioned_urls) if not links.repeats_identifier(url)]
    code = links.distinct([*facts.code, *filter(links.is_code, urls)])
    if _PREPRINT_VENUE.match(facts.venue):
        facts = facts._replace(venue="", volume="")
    names_fall_short = (facts.author_count or 0) > len(facts.authors)
    if facts.kind:
        facts = _with_its_kind(facts)
    return facts._replace(
        isbn=isbn_in(facts.isbn),
        degree=facts.degree if facts.kind == "thesis" else "",
        retracted=facts.retracted or facts.title.startswith(_RETRACTED_TITLES),
        author_count=facts.author_count if names_fall_short else None,
        date_inferred=facts.date_inferred and bool(facts.date),
        code=code,
        links=links.distinct(url for url in urls if not links.is_code(url) and url not in code),
    )


def _with_its_kind(facts: Facts) -> Facts:
    """RIS and CSL have one field for a book's publisher, a thesis's school and a report's institution."""
    written, kind = facts.kind, _kind(facts)
    # That of an article is only a database's "Article" or "Review".
    has_work_type = kind in _WITH_A_WORK_TYPE or not (kind or kind_named(facts.work_type))
    degree = facts.degree or facts.work_type
    facts = facts._replace(kind=kind, work_type=facts.work_type if has_work_type else "")
    if kind in ("report", "manual") and facts.organization in ("", facts.publisher):
        return facts._replace(organization=facts.publisher, publisher="")
    if kind != "thesis":
        return facts
    if facts.publisher and facts.school in ("", facts.publisher):
        facts = facts._replace(school=facts.publisher, publisher="")
    if not facts.school:  # biblatex calls it the institution.
        facts = facts._replace(school=facts.organization, organization="")
    return facts._replace(degree=_DEGREES.get(degree.lower(), degree) or _DEGREES.get(written.lower(), ""))


def _kind(facts: Facts) -> str:
    kind = kind_named(facts.kind)
    if kind in ("article", "preprint") and not facts.venue:  # Many tools call anything an article.
        return ""
    if kind == "unpublished" and (facts.venue or facts.arxiv):  # A letter in a journal, or a preprint.
        return "article" if facts.venue and facts.kind.lower() == "letter" else ""
    return kind
