"""BibTeX. The cite key is the slug, which is unique and never changes, unless the sources' keys are asked for."""

import re
from collections.abc import Callable, Iterator, Sequence

from site_builder.export import _tex
from site_builder.export._cells import cell, cite_keys, list_cell, urls
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts, Holds, Rule
from site_builder.model.paper import Paper
from site_builder.text import dates, names
from site_builder.text.repair import repair
from site_builder.text.tex_values import plain_text

_TYPES = {
    "article": "article",
    "conference": "inproceedings",
    "chapter": "incollection",
    "book": "book",
    "thesis": "phdthesis",
    "report": "techreport",
}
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
_SAID_OTHERWISE = ("kind", "cited_as", "degree")  # By the entry's type, and by how its names are written.
_OTHER_NAMES = {"source_notes": "annote"}

Escape = Callable[[str], str]


def citation(paper: Paper, key: str, most_authors: int, is_unicode: bool) -> str:
    """The entry that a paper's page offers."""
    escape = _tex.escape if is_unicode else _tex.portable
    return _entry(_type(paper.facts), key, _cited_fields(paper.facts, escape, most_authors))


def write(request: Request) -> Iterator[str]:
    settings = request.digest.settings
    keys = cite_keys(request.digest.papers, settings.cite_keys)
    for paper in request.papers:
        fields = _cited_fields(paper.facts, _tex.escape)
        if not settings.bibtex_unicode:
            fields = _portable(fields, _cited_fields(paper.facts, _tex.portable))
        fields |= {"slug": paper.slug, "topics": _tex.escape(list_cell(paper.topic_slugs))}
        for name, value in paper.facts.known().items():
            if not FIELDS[name].bibtex and name not in _SAID_OTHERWISE:
                fields[_OTHER_NAMES.get(name, name.replace("_", ""))] = _value(name, value, _tex.escape)
        yield _entry(_type(paper.facts), keys.get(paper.slug, paper.slug), fields) + "\n"


def _portable(exact: dict[str, str], portable: dict[str, str]) -> dict[str, str]:
    """What pdflatex cannot print, such as Chinese, is kept in a field like `exacttitle`, which no style uses."""
    changed = (name for name, value in exact.items() if value != portable[name])
    lost = [name for name in changed if repair(plain_text(exact[name])) != repair(plain_text(portable[name]))]
    return portable | {f"exact{name}": exact[name] for name in lost}


def _type(facts: Facts) -> str:
    if facts.kind == "thesis" and _BELOW_A_DOCTORATE.search(facts.degree):
        return "mastersthesis"
    if facts.kind == "chapter" and not facts.venue:
        return "inbook"
    if facts.kind == "book" and facts.editors and not (facts.authors or facts.publisher):
        return "proceedings"
    return _TYPES.get(facts.kind, "misc")


def _cited_fields(facts: Facts, escape: Escape, most_authors: int | None = None) -> dict[str, str]:
    """What a citation needs: the fields that have a name in BibTeX."""
    kind = _type(facts)
    authors = _people(facts.authors[:most_authors], facts, escape)
    if 0 < len(authors) < (facts.head_count or 0):
        authors.append("others")
    year, _, month_and_day = facts.date.partition("-")
    month, _, _ = month_and_day.partition("-")
    fields = {
        "title": f"{{{escape(facts.title)}}}",  # The braces keep its capitals.
        "author": " and ".join(authors),
        "editor": " and ".join(_people(facts.editors[:most_authors], facts, escape)),
        "year": year,
        "month": dates.MONTHS[int(month) - 1] if month else "",
        _VENUE_FIELDS.get(kind, "venue"): escape(facts.venue),
    }
    for name in _CITED_AS_THEY_ARE:
        if value := getattr(facts, name):
            fields[FIELDS[name].bibtex] = _value(name, value, escape)
    return fields | {
        "type": "" if facts.degree == _USUAL_DEGREES.get(kind) else escape(facts.degree),
        "eprint": facts.arxiv,
        "archiveprefix": "arXiv" if facts.arxiv else "",
        "url": _verbatim(next(iter(urls(facts)), "")),
        "note": "; ".join(facts.caveats).capitalize(),
        "key": "" if facts.authors or facts.editors else escape(facts.title.partition(" ")[0]),  # To sort by.
    }


def _people(spoken: Sequence[str], facts: Facts, escape: Escape) -> list[str]:
    return [_person(name, escape) for name in names.with_parts(spoken, facts.cited_as)]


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


def _value(name: str, value: object, escape: Escape) -> str:
    if FIELDS[name].holds in (Holds.URLS, Holds.IDENTIFIER):
        return _verbatim(cell(name, value))
    text = escape(cell(name, value))
    return text.replace("-", "--") if name == "pages" else text


def _verbatim(text: str) -> str:
    return text.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")


def _entry(kind: str, key: str, fields: dict[str, str]) -> str:
    lines = "".join([f"  {name} = {{{value}}},\n" for name, value in fields.items() if value])
    return f"@{kind}{{{key},\n{lines}}}\n"
