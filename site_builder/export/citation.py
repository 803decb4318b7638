"""RIS and CSL JSON, for reference managers."""

import json
from collections.abc import Iterator, Sequence

from site_builder.export.record import Exported, one_cell, urls
from site_builder.text.names import given_and_family

_RIS_TYPES = {
    "article": "JOUR",
    "conference": "CONF",
    "chapter": "CHAP",
    "book": "BOOK",
    "thesis": "THES",
    "report": "RPRT",
}
_CSL_TYPES = {
    "article": "article-journal",
    "conference": "paper-conference",
    "chapter": "chapter",
    "book": "book",
    "thesis": "thesis",
    "report": "report",
}


def ris(papers: Sequence[Exported]) -> Iterator[str]:
    for paper in papers:
        facts = paper.facts
        first_page, _, last_page = facts.pages.partition("-")
        # RIS has no tags for these; Papershelf reads them back from the notes.
        notes = [
            *(("Former title", title) for title in facts.former_titles),
            *(("Code", url) for url in facts.code),
            ("Organization", facts.organization),
            ("Author count", str(facts.author_count or "")),
            ("Date inferred", "true" * facts.date_inferred),
            ("Categories", one_cell(facts.categories)),
            ("Topics", one_cell(paper.topics)),
            ("Upvotes", "" if facts.upvotes is None else str(facts.upvotes)),
        ]
        tags = [
            ("TY", _RIS_TYPES.get(facts.kind, "GEN")),
            ("ID", paper.slug),
            ("TI", facts.title),
            *(("AU", ", ".join(filter(None, reversed(given_and_family(name))))) for name in facts.authors),
            ("PY", facts.date[:4]),
            ("DA", facts.date.replace("-", "/") if len(facts.date) > 4 else ""),
            ("T2", facts.venue),
            ("VL", facts.volume),
            ("IS", facts.issue),
            ("SP", first_page),
            ("EP", last_page),
            ("DO", facts.doi),
            *(("UR", url) for url in urls(facts)),
            *(("KW", keyword) for keyword in facts.keywords),
            *(("N1", f"{name}: {value}") for name, value in notes if value),
            ("AB", facts.abstract),
        ]
        yield "".join(f"{tag}  - {value}\n" for tag, value in tags if value) + "ER  - \n\n"


def _csl_item(paper: Exported) -> dict[str, object]:
    facts = paper.facts
    own = (
        "former_titles",
        "author_count",
        "organization",
        "date_inferred",
        "arxiv",
        "categories",
        "code",
        "links",
        "upvotes",
    )
    custom = {key: value for key, value in facts.known().items() if key in own} | {
        "slug": paper.slug,
        "topics": paper.topics,
    }
    people = map(given_and_family, facts.authors)
    item = {
        "id": paper.slug,
        "type": _CSL_TYPES.get(facts.kind, "document" if facts.venue else "article"),
        "title": facts.title,
        "author": [{"family": family, "given": given} if given else {"literal": family} for given, family in people],
        "issued": facts.date and {"date-parts": [[int(part) for part in facts.date.split("-")]]},
        "container-title": facts.venue,
        "volume": facts.volume,
        "issue": facts.issue,
        "page": facts.pages,
        "DOI": facts.doi,
        "URL": next(iter(urls(facts)), ""),
        "keyword": one_cell(facts.keywords),
        "abstract": facts.abstract,
        "custom": custom,
    }
    return {key: value for key, value in item.items() if value}


def csl_json(papers: Sequence[Exported]) -> Iterator[str]:
    yield "["
    for number, paper in enumerate(papers):
        yield f"{',' if number else ''}\n  {json.dumps(_csl_item(paper), ensure_ascii=False)}"
    yield "\n]\n"
