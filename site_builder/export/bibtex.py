"""BibTeX. The cite key is the slug, which is unique and never changes."""

import json
import re
from collections.abc import Iterator, Sequence

from site_builder.export.record import Exported, one_cell, urls
from site_builder.model.paper import Facts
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
    r"\\(?:input|include|write|open|read|[egx]?def|let|catcode|csname|immediate|(?:re)?newcommand|directlua)|\^\^|\\[{}]|(?<!\\)[%#@]"
)


def _is_safe(formula: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", formula):
        if (depth := depth + (1 if brace == "{" else -1)) < 0:
            return False
    return not depth and not _UNSAFE_FORMULA.search(formula)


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


def entry(slug: str, facts: Facts, more: Sequence[tuple[str, str]] = (), most_authors: int | None = None) -> str:
    """What a citation needs, and any further fields."""
    kind = _TYPES.get(facts.kind, "misc")
    authors = [_author(name) for name in facts.authors[:most_authors]]
    venue_field = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}.get(kind, "venue")
    fields = [
        ("title", f"{{{escape(facts.title)}}}"),
        ("author", " and ".join(authors + ["others"] * (0 < len(authors) < (facts.head_count or 0)))),
        ("year", facts.date[:4]),
        ("month", dates.MONTHS[int(facts.date[5:7]) - 1] if facts.date[5:7] else ""),
        ("howpublished" if kind == "misc" and not more else venue_field, escape(facts.venue)),
        ("volume", escape(facts.volume)),
        ("number", escape(facts.issue)),
        ("pages", escape(facts.pages).replace("-", "--")),
        ("institution", escape(facts.organization)),
        ("doi", _verbatim(facts.doi)),
        ("eprint", facts.arxiv),
        ("archiveprefix", "arXiv" if facts.arxiv else ""),
        ("url", _verbatim(next(iter(urls(facts)), ""))),
        *more,
    ]
    return f"@{kind}{{{slug},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields if value) + "}\n"


def bibtex(papers: Sequence[Exported]) -> Iterator[str]:
    for paper in papers:
        facts = paper.facts
        more = [
            ("date", facts.date),
            ("dateinferred", "true" * facts.date_inferred),
            ("authorcount", str(facts.author_count or "")),
            (
                "formertitles",
                escape(json.dumps(facts.former_titles, ensure_ascii=False)) if facts.former_titles else "",
            ),
            ("categories", escape(one_cell(facts.categories))),
            ("keywords", escape(one_cell(facts.keywords))),
            ("topics", escape(one_cell(paper.topics))),
            ("code", _verbatim(" ".join(facts.code))),
            ("links", _verbatim(" ".join(urls(facts)[1:]))),
            ("upvotes", "" if facts.upvotes is None else str(facts.upvotes)),
            ("abstract", escape(facts.abstract)),
        ]
        yield entry(paper.slug, facts, more) + "\n"
