"""Read a reference as a bibliography prints it: in APA, Harvard, Vancouver, Chicago, MLA, IEEE or Nature style.

All of them give the authors, perhaps the year, the title, the source and the identifiers, in that order.
"""

import re
from collections.abc import Sequence
from typing import Any

from site_builder.biblio import identifiers
from site_builder.biblio.dates import MONTH, YEAR
from site_builder.biblio.placeholders import known
from site_builder.biblio.references.authors import Byline, byline_of
from site_builder.biblio.references.sources import source_of, title_and_source
from site_builder.text.patterns import any_of

LONGEST_REFERENCE = 5000

_YEAR_AFTER_AUTHORS = re.compile(
    rf"""(?: \( (?: (?P<bracketed>{YEAR})[a-z]? (?:,[ ](?P<day>{MONTH}(?:[ ]\d\d?)?))? [^()]{{0,20}}  # (2019a, May 4)
                  | n\.d\. | (?i:in[ ]press | forthcoming) )
             \) [.,:]?
           | (?P<bare>{YEAR})[a-z]? [.,:]                                                            # 2019.
           | n\.d\.
         ) [ ]""",
    re.VERBOSE,
)
_YEAR_ALONE = re.compile(rf"[.;] {YEAR}\b")  # Vancouver's "Reef Lett. 1991."
_IN_DOUBLE_QUOTES = re.compile(r'["“](?P<title>.+?)(?:[.,]["”]|["”][.,]|(?<=[?!’])["”]|["”](?= [A-Z(]| in ))(?: |$)')
_IN_SINGLE_QUOTES = re.compile(r"['‘](?P<title>.+?)(?:[.,]['’]|['’][.,]|(?<=[?!])['’])(?: |$)")


_DOI = re.compile(rf"(?:\bdoi(?::? |:)|doi\.org/|(?<!\S))({identifiers.DOI_START}\S+)", re.I)
_ARXIV = re.compile(r"\barXiv(?: preprint)?[: ] ?[\w./-]+\d(?: \[[\w.-]+\])?", re.I)
_ISBN = re.compile(r"\bISBN(?:-1[03])?:? ?(\d[\d-]{8,15}[\dX])")
_START_OF_IDENTIFIERS = re.compile(
    any_of(
        rf"https?://|\b(?i:doi)(?::| 10\.)|\b{identifiers.DOI_START}|\b(?:PubMed )?PMC?ID\b|\bISBN\b",
        r"\b(?:arXiv preprint\b|arXiv:|Preprint at\b)",
        r"(?<=[.,)] )(?:Available (?:at|from|online)\b|Available:|Retrieved\b|\(?Accessed\b|\[Online\]|URL\b)",
        r"(?<=\. )(?:Epub|eCollection|(?:Erratum|Comment|Update|Retraction) (?:in|on|of|for):)",  # PubMed
    )
)
_MEDIUM = re.compile(r" \[(?:Internet|cited [^\]]{1,20}|Preprint)\]")


def read_reference(text: str, italics: Sequence[str] = (), titles: Sequence[str] = ()) -> dict[str, Any] | None:
    """Return the fields, or None if the text is not plainly a reference.

    `italics` are its parts in italics, and `titles` those that may be its title since they are bold or linked.
    """
    if len(text) > LONGEST_REFERENCE:
        return None
    text = " ".join(text.split())
    byline = byline_of(text)
    if not byline:
        return None
    year = _YEAR_AFTER_AUTHORS.match(byline.rest)
    date = _date(year) if year else ""
    rest = without_identifiers(byline.rest[year.end() if year else 0 :])
    quoted = _IN_DOUBLE_QUOTES.match(rest) or _IN_SINGLE_QUOTES.match(rest)
    if quoted:
        work = {"title": quoted["title"]} | source_of(rest[quoted.end() :], date)
    else:
        work = title_and_source(rest, date, italics, titles)
    fields = known({byline.role: byline.names, "date": date}) | known(work) | identifiers_in(text)
    is_whole = (year or "date" in fields) and any(map(str.isalpha, fields.get("title", "")))
    if is_whole and (byline.is_unmistakable or _has_marks_of_style(byline, fields, bool(quoted))):
        return fields
    return None


def _has_marks_of_style(byline: Byline, fields: dict[str, Any], has_quotes: bool) -> bool:
    """A name such as "Wet Stones" or "Explainable AI" may be a title, so more must speak for the reference."""
    year = _YEAR_AFTER_AUTHORS.match(byline.rest)
    if year and year[0].endswith(", ") and not has_quotes:  # "Wet Stones (2016), A. Example"
        return False
    if fields.keys() & {"volume", "pages", "publisher", "school"}:
        return True
    if byline.has_initials and _YEAR_ALONE.search(byline.rest):
        return True
    has_marks = bool(has_quotes or year or len(byline.names) > 1)
    return has_marks and ("venue" in fields or byline.is_organisation)


def _date(year: re.Match[str]) -> str:
    return " ".join(filter(None, (year["bracketed"] or year["bare"], year["day"])))


def identifiers_in(text: str) -> dict[str, str]:
    doi, arxiv, isbn = _DOI.search(text), _ARXIV.search(text), _ISBN.search(text)
    return known(
        {
            "doi": identifiers.doi_in(doi[1]) if doi else "",
            "pmid": identifiers.pmid_in(text) if "PMID" in text else "",
            "arxiv": arxiv[0] if arxiv and identifiers.arxiv_in(arxiv[0])[0] else "",
            "isbn": isbn[1] if isbn else "",
        }
    )


def without_identifiers(text: str) -> str:
    """Cut off the identifiers that close a reference, but keep a year that follows them: "arXiv:2501.10000 (2025)"."""
    text = _MEDIUM.sub("", text)
    start = _START_OF_IDENTIFIERS.search(text)
    if not start:
        return text
    year = re.search(r"(?: \(\d{4}\)|(?<=\d), \d{4})(?=\.?$)", text[start.start() :])
    before = text[: start.start()].rstrip(" ([<,")
    return f"{before} ({year[0].strip(' ,()')})" if year and "Accessed" not in text else before
