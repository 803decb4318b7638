"""These rules span several of an entry's fields."""

import re
from collections.abc import Sequence

from site_builder.biblio import links, venues
from site_builder.biblio.identifiers import isbn_in
from site_builder.model.fields import Facts
from site_builder.model.kinds import kind_named

_DEGREES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis", "mathesis": "Master's thesis"}
_RETRACTED_TITLES = ("RETRACTED: ", "RETRACTED ARTICLE: ", "[Retracted] ")
_WITH_A_WORK_TYPE = ("report", "manual", "unpublished")

_STAMP = re.compile(
    r"(?:WITHDRAWN|REMOVED|TEMPORARY REMOVAL|Withdrawn)(?: ARTICLE| CHAPTER)? ?: "
    r"|\[(?i:withdrawn)\]|ARTICLE WITHDRAWN\b"
)
_WORK = r"(?:paper|article|manuscript|preprint|submission|work|draft|version|chapter)"
_WITHDRAWN = r"""withdrawn
    (?! [ ](?:from|at)[ ] (?!arxiv|(?:bio|med)rxiv|publication|the[ ](?:request|authors?)) )  # Not from a conference,
    (?! [ ](?:paper|version|submission|preprint|arxiv) )                                      # and no other paper."""
_STATEMENT = re.compile(
    rf"""(?: (?:this|the|our)[ ] (?:current[ ])? {_WORK}[ ] (?:has[ ]been|is(?:[ ]being)?|was)[ ] (?:\w+ly[ ])?
             (?: {_WITHDRAWN}
               | removed[ ](?:by|at[ ]the[ ]request) )
           | (?:we|i|the[ ]authors?)[ ] (?:have[ ]|has[ ]|are[ ]|am[ ]|hereby[ ])?
             (?:(?:would[ ]like|decided|wish|want|need)[ ]to[ ])? withdraw(?:n|ing|s)?[ ]
             (?:this|the|our|my|their)[ ] {_WORK} \b (?![ ]from[ ](?!arxiv|(?:bio|med)rxiv))
         )""",
    re.VERBOSE | re.IGNORECASE,
)
_COMMENT = re.compile(
    rf"(?:{_WORK}[ ])? (?=withdrawn\b) {_WITHDRAWN}", re.VERBOSE | re.IGNORECASE
)  # "Withdrawn due to an error"
_LABEL = re.compile(r"(?:Comments?|arXiv admin note|Withdrawal statement)\W{1,3}", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.;!]) ")
_ABOUT_THE_PAST = re.compile(r"\b(?:reinstated|restored|this version (?:is|corrects|fixes))\b", re.IGNORECASE)
_HEAD_CHARS = 1000


def consistent(facts: Facts, mentioned_urls: list[str]) -> Facts:
    urls = [url for url in (*facts.links, *mentioned_urls) if not links.repeats_identifier(url)]
    code = links.distinct([*facts.code, *filter(links.is_code, urls)])
    if venues.is_arxiv(facts.venue):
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
    if kind == "unpublished" and (facts.venue or facts.arxiv):  # It is a letter in a journal, or a preprint.
        return "article" if facts.venue and facts.kind.lower() == "letter" else ""
    return kind


def says_withdrawn(facts: Facts, comments: Sequence[str]) -> bool:
    """Whether the entry says in words that its paper was withdrawn.

    An abstract must open with that, since it may speak of other things.

    A preprint that names its journal version was only withdrawn in favour of that.
    """
    if _STAMP.match(facts.title):
        return True
    if facts.preprint_doi or (facts.arxiv and facts.doi):
        return False
    return bool(_STATEMENT.match(_without_label(facts.abstract))) or any(map(_is_said_in, comments))


def _is_said_in(comment: str) -> bool:
    head = comment[:_HEAD_CHARS]
    if not any(word in head.lower() for word in ("withdraw", "removed")) or _ABOUT_THE_PAST.search(head):
        return False
    return bool(_STATEMENT.search(head)) or any(
        _COMMENT.match(_without_label(one)) for one in _SENTENCE_END.split(head)
    )


def _without_label(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() :] if label else text
