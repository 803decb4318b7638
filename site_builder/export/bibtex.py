"""BibTeX. The cite key is the slug, which is unique and never changes, unless the sources' keys are asked for."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from site_builder.export import _tex
from site_builder.export._cells import cell, cite_keys, kind_of, list_cell, plain_list, urls
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts, Holds, Rule
from site_builder.model.paper import Paper
from site_builder.text import dates, names
from site_builder.text.repair import repair
from site_builder.text.tex_values import plain_text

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
_SAID_OTHERWISE = ("kind", "cited_as", "degree", "work_type", "source_notes")

Escape = Callable[[str], str]
_Fields = dict[str, str]


def citation(paper: Paper, key: str, most_authors: int, is_unicode: bool) -> str:
    """The entry that a paper's page offers. It has none of the source's notes, which may be private."""
    facts = paper.facts._replace(source_notes=())
    return _entry(_type(facts), key, _for_styles(facts, is_unicode, most_authors))


def write(request: Request) -> Iterator[str]:
    """An entry has what styles print, and then what only Papershelf reads back."""
    settings = request.digest.settings
    keys = cite_keys(request.digest.papers, settings.cite_keys)
    for paper in request.papers:
        printed = _for_styles(paper.facts, settings.bibtex_unicode)
        fields = printed | _exact_fields(paper.facts, printed) | _other_fields(paper)
        yield _entry(_type(paper.facts), keys.get(paper.slug, paper.slug), fields) + "\n"


def _for_styles(facts: Facts, is_unicode: bool, most_authors: int | None = None) -> _Fields:
    escape = _tex.escape if is_unicode else _tex.portable
    return _cited_fields(facts, escape, names.with_initials_apart, most_authors)


def _exact_fields(facts: Facts, printed: _Fields) -> _Fields:
    """Where a printed field has lost something, as a transliterated title has, `exacttitle` or the like keeps it."""
    exact = _cited_fields(facts, _tex.escape, spelt=lambda name: name)
    del exact["note"], exact["key"]  # They only repeat other fields.
    return {f"exact{name}": value for name, value in exact.items() if not _read_alike(value, printed[name])}


def _read_alike(one: str, other: str) -> bool:
    return one == other or repair(plain_text(one)) == repair(plain_text(other))


def _other_fields(paper: Paper) -> _Fields:
    """Those that have no name in BibTeX."""
    facts = paper.facts
    fields = {"slug": paper.slug, "topics": _tex.escape(list_cell(paper.topic_slugs))}
    for name, value in facts.known().items():
        if not FIELDS[name].bibtex and name not in _SAID_OTHERWISE:
            fields[name.replace("_", "")] = _value(name, value, _tex.escape)
    if facts.kind == "newspaper":  # To BibTeX it is an article like any other.
        fields["kind"] = facts.kind
    return fields | {"annote": "\n\n".join(map(_tex.escape, facts.source_notes))}


def _type(facts: Facts) -> str:
    if facts.kind == "thesis" and _BELOW_A_DOCTORATE.search(facts.degree):
        return "mastersthesis"
    if facts.kind == "chapter" and not facts.venue:
        return "inbook"
    if facts.kind == "book" and facts.editors and not (facts.authors or facts.publisher):
        return "proceedings"
    return kind_of(facts).bibtex


def _cited_fields(
    facts: Facts, escape: Escape, spelt: Callable[[names.Name], names.Name], most_authors: int | None = None
) -> _Fields:
    """What a citation needs: the fields that have a name in BibTeX."""

    def people(spoken: Sequence[str]) -> list[str]:
        return [_person(spelt(name), escape) for name in names.with_parts(spoken[:most_authors], facts.cited_as)]

    kind, authors = _type(facts), people(facts.authors)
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
            fields[FIELDS[name].bibtex] = _value(name, value, escape)
    if kind == "manual" and "institution" in fields:
        fields["organization"] = fields.pop("institution")
    return fields | {
        "type": "" if facts.degree == _USUAL_DEGREES.get(kind) else escape(facts.degree or facts.work_type),
        "eprint": facts.arxiv,
        "archiveprefix": "arXiv" if facts.arxiv else "",
        "url": _verbatim(next(iter(urls(facts)), "")),
        "note": _note(facts, escape),
        "key": "" if facts.authors or facts.editors else escape(facts.title.partition(" ")[0]),  # To sort by.
    }


def _note(facts: Facts, escape: Escape) -> str:
    """BibTeX requires one of an unpublished work, to say what or where it is."""
    parts = ["; ".join(facts.caveats).capitalize()]
    if facts.kind == "unpublished":
        parts.insert(0, next(iter(facts.source_notes), facts.work_type or "Unpublished"))
    return escape(". ".join(filter(None, parts)))


def _person(name: names.Name, escape: Escape) -> str:
    """As "Example, Jr., Ada". Braces keep in one piece what BibTeX would take apart."""
    if not name.given:
        return f"{{{escape(name.family)}}}"
    *particles, _ = name.family.split()
    is_plain_family = all(word.islower() and word != "and" for word in particles) and "," not in name.family
    is_plain_given = "," not in name.given and "and" not in name.given.lower().split()
    family = escape(name.family) if is_plain_family else f"{{{escape(name.family)}}}"
    given = escape(name.given) if is_plain_given else f"{{{escape(name.given)}}}"
    return f"{family}, {escape(name.suffix)}, {given}" if name.suffix else f"{family}, {given}"


def _value(name: str, value: Any, escape: Escape) -> str:
    if FIELDS[name].holds in (Holds.URLS, Holds.IDENTIFIER):
        return _verbatim(cell(name, value))
    text = escape(plain_list(value) if name in ("keywords", "tags", "categories") else cell(name, value))
    return text.replace("-", "--") if name == "pages" else text


def _verbatim(text: str) -> str:
    return text.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")


def _entry(kind: str, key: str, fields: _Fields) -> str:
    lines = "".join([f"  {name} = {{{value}}},\n" for name, value in fields.items() if value])
    return f"@{kind}{{{key},\n{lines}}}\n"
