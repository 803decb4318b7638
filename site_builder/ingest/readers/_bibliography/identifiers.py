"""The DOI, PMID, arXiv identifier and ISBN that a reference spells out."""

import re

from site_builder.ingest.readers._columns import known
from site_builder.ingest.readers.base import any_of
from site_builder.text import ids

_DOI = re.compile(r"(?:\bdoi(?::? |:)|doi\.org/|(?<!\S))(10\.\d{4,9}/\S+)", re.I)
_ARXIV = re.compile(r"\barXiv(?: preprint)?[: ] ?[\w./-]+\d(?: \[[\w.-]+\])?", re.I)
_ISBN = re.compile(r"\bISBN(?:-1[03])?:? ?(\d[\d-]{8,15}[\dX])")
_START_OF_IDENTIFIERS = re.compile(
    any_of(
        r"https?://|\b(?i:doi)(?::| 10\.)|\b10\.\d{4,9}/|\b(?:PubMed )?PMC?ID\b|\bISBN\b",
        r"\b(?:arXiv preprint\b|arXiv:|Preprint at\b)",
        r"(?<=[.,)] )(?:Available (?:at|from|online)\b|Available:|Retrieved\b|\(?Accessed\b|\[Online\]|URL\b)",
        r"(?<=\. )(?:Epub|eCollection|(?:Erratum|Comment|Update|Retraction) (?:in|on|of|for):)",  # PubMed
    )
)
_MEDIUM = re.compile(r" \[(?:Internet|cited [^\]]{1,20}|Preprint)\]")


def identifiers_in(text: str) -> dict[str, str]:
    doi, arxiv, isbn = _DOI.search(text), _ARXIV.search(text), _ISBN.search(text)
    return known(
        {
            "doi": ids.doi_in(doi[1]) if doi else "",
            "pmid": ids.pmid_in(text) if "PMID" in text else "",
            "arxiv": arxiv[0] if arxiv and ids.arxiv_in(arxiv[0])[0] else "",
            "isbn": isbn[1] if isbn else "",
        }
    )


def without_identifiers(text: str) -> str:
    """They close a reference. Only its year may still follow, as in "arXiv:2501.10000 (2025)"."""
    text = _MEDIUM.sub("", text)
    start = _START_OF_IDENTIFIERS.search(text)
    if not start:
        return text
    year = re.search(r"(?: \(\d{4}\)|(?<=\d), \d{4})(?=\.?$)", text[start.start() :])
    before = text[: start.start()].rstrip(" ([<,")
    return f"{before} ({year[0].strip(' ,()')})" if year and "Accessed" not in text else before
