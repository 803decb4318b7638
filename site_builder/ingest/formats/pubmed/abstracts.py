"""Read PubMed's "Abstract (text)": for each paper its source, title, authors, abstract and PMID, as paragraphs."""

import re
from typing import Any

from site_builder.biblio.placeholders import known
from site_builder.biblio.references import LONGEST_REFERENCE, identifiers_in
from site_builder.biblio.references.pubmed import pubmed_source
from site_builder.ingest.formats.base import LineCounter, RawDump, Reader

_START = re.compile(r"^\d{1,5}\. (?=\S)", re.M)
_PMID_LINE = re.compile(r"^PMID: (\d{1,9})(?: +\[[^\]\n]*\])? *$", re.M)
_LANGUAGE = re.compile(r"\[Article in [^\]]*\]")
_NOT_ABSTRACT = re.compile(
    r"""Author[ ]information: | Collaborators: | DOI: | PMCID: | Copyright | © | \([Cc]\)[ ]\d | Published[ ]by[ ]
      | (?:Comment|Erratum|Update|Retraction|Republished|Expression[ ]of[ ][Cc]oncern)[ ](?:in|on|of|for|from)\b""",
    re.VERBOSE,
)
_SAVE_AS_PUBMED = "In PubMed, save the papers with the format “PubMed”, or run `enrich`."


def recognises(text: str) -> bool:
    """In the "Summary (text)", the PMID may start a line too, but a paper is only one paragraph."""
    head = text[:100_000].lstrip()
    pmid = _PMID_LINE.search(head)
    return bool(pmid and _START.match(head) and len(_paragraphs(head[: pmid.end()])) > 2 and "](" not in head[:500])


def read(text: str, raw: RawDump) -> None:
    lines, position = LineCounter(text), 0
    while start := _START.search(text, position):
        line, pmid = lines.at(start.start()), _PMID_LINE.search(text, start.end())
        if not pmid:
            raw.cut_within_entry(line)
            return
        fields = _article(_paragraphs(text[start.end() : pmid.start()]))
        if not fields:
            raw.warn(line, f"Only the PMID of {pmid[1]} was read, since it is no journal's article", _SAVE_AS_PUBMED)
        raw.add(line, known(fields | {"pmid": pmid[1]}))
        next_paper = text.find("\n\n", pmid.end())
        position = len(text) if next_paper < 0 else next_paper


def _paragraphs(text: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in re.split(r"\n *\n", text) if paragraph.strip()]


def _article(paragraphs: list[str]) -> dict[str, Any]:
    is_retracted = any(paragraph.startswith(("RETRACTED ARTICLE", "Retraction in")) for paragraph in paragraphs)
    paragraphs = [text for text in paragraphs if text != "RETRACTED ARTICLE" and not _LANGUAGE.fullmatch(text)]
    if len(paragraphs) < 3 or not (published := pubmed_source(paragraphs[0])):
        return {}
    source, title, authors, *rest = paragraphs
    source = source[:LONGEST_REFERENCE]
    return published | {
        "kind": "article" if "volume" in published else "",
        "title": title,
        "authors": "" if authors == "[No authors listed]" else authors.removesuffix("."),
        "abstract": " ".join(paragraph for paragraph in rest if not _NOT_ABSTRACT.match(paragraph)),
        "doi": identifiers_in(source).get("doi"),
        "retracted": is_retracted,
    }


READER = Reader("pubmed-abstracts", recognises, read, order=75)
