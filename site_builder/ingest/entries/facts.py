"""Each field of a record, cleaned on its own."""

import re
from typing import Any

from site_builder.ingest.entries.authors import is_cut_short, people_of
from site_builder.ingest.entries.dating import date_of, date_or_nothing, date_text
from site_builder.ingest.entries.identifiers import Identifiers
from site_builder.ingest.entries.remarks import Remarks
from site_builder.ingest.entries.values import (
    Mend,
    UnreadableError,
    labels_of,
    number_in,
    text_at,
    text_of,
    unique,
    urls_of,
    without_point_zero,
)
from site_builder.model import limits
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.text import names, pages
from site_builder.text.clean import clean
from site_builder.text.placeholders import without_placeholder

_CATEGORY = re.compile(
    r"""[a-z]{2,8} (?:-[a-z]{2,3})? \. [A-Za-z-]{2,12}  # cs.LG, cond-mat.soft
      | [a-z]{2,5} - [a-z]{2,3}                         # hep-th""",
    re.VERBOSE,
)
_LONGEST_CATEGORY = 60
_SPECIAL_FIELDS = "title former_titles authors editors cited_as date pages categories source_notes abstract".split()
_PLAIN_FIELDS = FIELDS.keys() - _SPECIAL_FIELDS - IDENTIFIERS.keys()
_ABSTRACT_LABEL = re.compile(r"^(?:Abstract|ABSTRACT) ?[:.—–] ?(?=\w)")
_NEEDED_FULL_STOP = re.compile(r"(?:\.\.|\b(?:\w|etc|al|Inc|vs)\.)$")  # "So...", "the U.S.", "et al."


def facts_of(
    fields: dict[str, Any],
    identifiers: Identifiers,
    remarks: Remarks,
    mend: Mend,
    date_order: str,
    complaints: list[str],
) -> Facts:
    title = _title(fields, mend)
    if not title and not identifiers.by_name:
        raise UnreadableError("it has no title")
    plain = {name: _plain_value(name, value, mend) for name, value in fields.items() if name in _PLAIN_FIELDS}
    plain.update(identifiers.by_name)
    if plain.get("cite_key") == text_at(fields, "slug"):  # Our own export of a paper that has none.
        del plain["cite_key"]
    if is_cut_short(fields.get("authors")):
        plain["more_authors"] = True
    authors = people_of(fields.get("authors"))
    authors += [names.Name(group) for group in labels_of(fields.get("group_authors"), "authors", ";")]
    editors = people_of(fields.get("editors"))
    return Facts(
        **plain,
        title=title,
        former_titles=labels_of(fields.get("former_titles"), "former_titles", separators="\n"),
        authors=tuple(name.spoken for name in authors),
        editors=tuple(name.spoken for name in editors),
        cited_as=labels_of(fields.get("cited_as"), "cited_as", ";") or names.unusual([*authors, *editors]),
        source_notes=remarks.notes,
        date=date_of(fields, date_order, complaints),
        pages=_pages(fields),
        categories=_categories(fields.get("categories")),
        abstract=without_placeholder(_ABSTRACT_LABEL.sub("", mend(text_at(fields, "abstract")))),
    )


def _plain_value(name: str, value: Any, mend: Mend) -> Any:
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
        case Holds.LIST:
            return labels_of(value, name, mend=mend) if value else ()
        case Holds.URLS:
            return urls_of(value)


def _title(fields: dict[str, Any], mend: Mend) -> str:
    title, subtitle = (text_at(fields, name, limits.TITLE_CHARS) for name in ("title", "subtitle"))
    title = mend(f"{title}: {subtitle}" if title and subtitle else title)
    if title.endswith(".") and not _NEEDED_FULL_STOP.search(title[-5:]):
        title = title.removesuffix(".").rstrip()
    return title if any(map(str.isalnum, title)) else ""


def _pages(fields: dict[str, Any]) -> str:
    """An article that has a number in the place of pages is cited by that."""
    written = text_at(fields, "pages")
    if not written:
        first, last, number = (
            without_point_zero(text_at(fields, name).strip()) for name in ("first_page", "last_page", "article_number")
        )
        first_has_both = "-" in first.strip("-") and first.endswith(last)
        written = first if first_has_both else "-".join(filter(None, (first, last))) or number
    return pages.tidy(clean(written)) if written else ""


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
