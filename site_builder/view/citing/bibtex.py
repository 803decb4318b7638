"""A paper as a BibTeX entry, with the fields that citation styles print."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from site_builder.biblio import dates, names
from site_builder.biblio.tex import writing
from site_builder.model.fields import FIELDS, Facts, Holds, Rule
from site_builder.view.citing.fields import cell, kind_of, plain_list, urls

_VENUE_FIELDS = {
    "article": "journal",
    "inproceedings": "booktitle",
    "incollection": "booktitle",
    "misc": "howpublished",
}
_USUAL_DEGREES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
_BELOW_A_DOCTORATE = re.compile(r"master|bachelor|diplom|\b[BM]\.? ?(?:A|Sc?|Phil|Eng)\b", re.IGNORECASE)
_HANDLED_APART = ("title", "authors", "editors", "venue", "arxiv")
_CITED_AS_THEY_ARE = sorted(
    (name for name, field in FIELDS.items() if field.bibtex and name not in _HANDLED_APART),
    key=lambda name: FIELDS[name].rule is not Rule.PUBLISHED,  # Volume and pages follow the venue.
)

Escape = Callable[[str], str]
Fields = dict[str, str]


def citation(cited: Facts, key: str, most_authors: int, is_unicode: bool) -> str:
    """Write the entry that a paper's page offers. It has none of the source's notes, which may be private."""
    facts = cited._replace(source_notes=())
    return as_text(entry_type(facts), key, printed_fields(facts, is_unicode, most_authors))


def printed_fields(facts: Facts, is_unicode: bool, most_authors: int | None = None) -> Fields:
    escape = writing.escape if is_unicode else writing.portable
    return cited_fields(facts, escape, names.with_initials_apart, most_authors)


def entry_type(facts: Facts) -> str:
    if facts.kind == "thesis" and _BELOW_A_DOCTORATE.search(facts.degree):
        return "mastersthesis"
    if facts.kind == "chapter" and not facts.venue:
        return "inbook"
    if facts.kind == "book" and facts.editors and not (facts.authors or facts.publisher):
        return "proceedings"
    return kind_of(facts).bibtex


def cited_fields(
    facts: Facts, escape: Escape, spelt: Callable[[names.Name], names.Name], most_authors: int | None = None
) -> Fields:
    """Collect the fields that have a name in BibTeX, which are what a citation needs."""

    def people(spoken: Sequence[str]) -> list[str]:
        return [_person(spelt(name), escape) for name in names.with_parts(spoken[:most_authors], facts.cited_as)]

    kind, authors = entry_type(facts), people(facts.authors)
    if authors and facts.has_authors_beyond(len(authors)):
        authors.append("others")
    month = facts.date[5:7]
    fields = {
        "title": f"{{{escape(facts.title)}}}",  # The braces keep its capitals.
        "author": " and ".join(authors),
        "editor": " and ".join(people(facts.editors)),
        "year": facts.year,
        "month": dates.MONTHS[int(month) - 1] if month else "",
        _VENUE_FIELDS.get(kind, "venue"): escape(facts.venue),
    }
    for name in _CITED_AS_THEY_ARE:
        if value := getattr(facts, name):
            fields[FIELDS[name].bibtex] = field_value(name, value, escape)
    if kind == "manual" and "institution" in fields:
        fields["organization"] = fields.pop("institution")
    return fields | {
        "type": "" if facts.degree == _USUAL_DEGREES.get(kind) else escape(facts.degree or facts.work_type),
        "eprint": facts.arxiv,
        "archiveprefix": "arXiv" if facts.arxiv else "",
        "url": _verbatim(next(iter(urls(facts)), "")),
        "note": _note(facts, escape),
        "key": "" if facts.authors or facts.editors else escape(facts.title.partition(" ")[0]),  # Styles sort by it.
    }


def _note(facts: Facts, escape: Escape) -> str:
    """Write the `note`. BibTeX requires one of an unpublished work, to say what or where it is."""
    parts = ["; ".join(facts.caveats).capitalize()]
    if facts.kind == "unpublished":
        parts.insert(0, next(iter(facts.source_notes), facts.work_type or "Unpublished"))
    return escape(". ".join(filter(None, parts)))


def _person(name: names.Name, escape: Escape) -> str:
    """Write a name as "Example, Jr., Ada". Braces keep in one piece what BibTeX would take apart."""
    if not name.given:
        return f"{{{escape(name.family)}}}"
    *particles, _ = name.family.split()
    is_plain_family = all(word.islower() and word != "and" for word in particles) and "," not in name.family
    is_plain_given = "," not in name.given and "and" not in name.given.lower().split()
    family = escape(name.family) if is_plain_family else f"{{{escape(name.family)}}}"
    given = escape(name.given) if is_plain_given else f"{{{escape(name.given)}}}"
    return f"{family}, {escape(name.suffix)}, {given}" if name.suffix else f"{family}, {given}"


def field_value(name: str, value: Any, escape: Escape) -> str:
    if FIELDS[name].holds in (Holds.URLS, Holds.IDENTIFIER):
        return _verbatim(cell(name, value))
    text = escape(plain_list(value) if name in ("keywords", "tags", "categories") else cell(name, value))
    return text.replace("-", "--") if name == "pages" else text


def _verbatim(text: str) -> str:
    return text.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")


def as_text(kind: str, key: str, fields: Fields) -> str:
    lines = "".join([f"  {name} = {{{value}}},\n" for name, value in fields.items() if value])
    return f"@{kind}{{{key},\n{lines}}}\n"
