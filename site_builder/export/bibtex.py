"""BibTeX. The cite key is the slug, which is unique and never changes."""

import re
from collections.abc import Iterator

from site_builder.export._cells import cell, list_cell, urls
from site_builder.export._request import Request
from site_builder.model.fields import FIELDS, Facts, Holds, Rule
from site_builder.model.paper import Paper
from site_builder.text import dates
from site_builder.text.maths import split_maths

_TYPES = {
    "article": "article",
    "conference": "inproceedings",
    "chapter": "incollection",
    "book": "book",
    "thesis": "phdthesis",
    "report": "techreport",
}
_ESCAPES = {character: f"\\{character}" for character in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "--": "-{}-",
    "@": "{@}",
}
_SPECIAL = re.compile(r"[&%$#_\\{}~^]|--|@(?=\w+ ?[{(])")
# A formula goes into someone's document, so it may not read files, define macros or end its field.
_UNSAFE_FORMULA = re.compile(
    r"""
    \\(?:input|include|write|open|read|immediate|directlua)  # \input{secret}
    | \\(?:[egx]?def|let|catcode|csname|(?:re)?newcommand)   # \def\x{...}
    | \^\^                                                   # ^^5c, a backslash in disguise
    | \\[{}]                                                 # BibTeX counts an escaped brace too
    | (?<!\\)[%\#@]
    """,
    re.VERBOSE,
)
_VENUE_FIELDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}
_CITED_AS_THEY_ARE = sorted(
    (name for name, field in FIELDS.items() if field.bibtex and name not in ("title", "authors", "venue", "arxiv")),
    key=lambda name: FIELDS[name].rule is not Rule.PUBLISHED,  # Volume and pages follow the venue.
)


def _is_safe(formula: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", formula):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0 and not _UNSAFE_FORMULA.search(formula)


def escape(text: str) -> str:
    if not _SPECIAL.search(text):
        return text

    def literal(part: str) -> str:
        return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], part).replace("--", "-{}-")

    return "".join(
        literal(prose) + (formula if _is_safe(formula) else literal(formula)) for prose, formula in split_maths(text)
    )


def _verbatim(text: str) -> str:
    return text.replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")


def _author(name: str) -> str:
    is_one_piece = "," in name or " and " in f" {name.lower()} "
    return f"{{{escape(name)}}}" if is_one_piece else escape(name)


def _value(name: str, value: object) -> str:
    if FIELDS[name].holds in (Holds.URLS, Holds.IDENTIFIER):
        return _verbatim(cell(name, value))
    text = escape(cell(name, value))
    return text.replace("-", "--") if name == "pages" else text


def _cited_fields(facts: Facts, venue_field: str, most_authors: int | None = None) -> dict[str, str]:
    """What a citation needs: the fields that have a name in BibTeX."""
    authors = [_author(name) for name in facts.authors[:most_authors]]
    if 0 < len(authors) < (facts.head_count or 0):
        authors.append("others")
    year, _, month_and_day = facts.date.partition("-")
    month, _, _ = month_and_day.partition("-")
    fields = {
        "title": f"{{{escape(facts.title)}}}",  # The braces keep its capitals.
        "author": " and ".join(authors),
        "year": year,
        "month": dates.MONTHS[int(month) - 1] if month else "",
        venue_field: escape(facts.venue),
    }
    for name in _CITED_AS_THEY_ARE:
        if value := getattr(facts, name):
            fields[FIELDS[name].bibtex] = _value(name, value)
    return fields | {
        "eprint": facts.arxiv,
        "archiveprefix": "arXiv" if facts.arxiv else "",
        "url": _verbatim(next(iter(urls(facts)), "")),
    }


def _entry(kind: str, key: str, fields: dict[str, str]) -> str:
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def citation(paper: Paper, most_authors: int) -> str:
    """The entry that a paper's page offers."""
    kind = _TYPES.get(paper.facts.kind, "misc")
    venue_field = "howpublished" if kind == "misc" else _VENUE_FIELDS.get(kind, "venue")
    return _entry(kind, paper.slug, _cited_fields(paper.facts, venue_field, most_authors))


def write(request: Request) -> Iterator[str]:
    for paper in request.papers:
        facts, kind = paper.facts, _TYPES.get(paper.facts.kind, "misc")
        fields = _cited_fields(facts, _VENUE_FIELDS.get(kind, "venue"))
        fields["topics"] = escape(list_cell(paper.topic_slugs))
        for name, value in facts.known().items():
            if not FIELDS[name].bibtex and name != "kind":  # That is the entry's type.
                fields[name.replace("_", "")] = _value(name, value)
        yield _entry(kind, paper.slug, fields) + "\n"
