"""arXiv identifiers and DOIs, in the many ways in which people write them."""

import re
import unicodedata
from urllib.parse import unquote

_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ARXIV = (
    rf"(?:(?P<new>{_MONTH}\.\d{{4,5}})|(?P<archive>[a-z]{{2,8}}(?:-[a-z]{{2,3}})?)(?:\.[a-z-]{{2,12}})?/(?P<old>{_MONTH}\d{{3}}))"
    r"(?:v(?P<version>\d{1,3}))?(?!\d)"
)
_BARE_ARXIV = re.compile(rf"(?:abs/)?{_ARXIV}(?:\.pdf| ?\[[\w.-]+\])?", re.I | re.A)
_NAMED_ARXIV = re.compile(
    r"(?:(?:arxiv|alphaxiv)\.org/(?:abs|pdf|html|ps|format|overview)/|(?:huggingface|hf)\.co/papers/"
    rf"|arxiv\.org:|arxiv(?: preprint| e-prints?)?[:. ] ?|\babs/){_ARXIV}",
    re.I | re.A,
)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]{1,300}")


def arxiv_in(text: str) -> tuple[str, int]:
    """The identifier and version that a value is or names; ("", 0) if there is none."""
    found = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(text)
    if not found:
        return "", 0
    identifier = found["new"] or f"{found['archive'].lower()}/{found['old']}"
    if found["new"] and identifier >= "1501" and len(identifier) == 9:
        identifier += "0"  # Five digits since 2015: a spreadsheet took it for a number and dropped a zero.
    return identifier, int(found["version"] or 0)


def arxiv_from_number(text: str) -> str:
    """Undo what a spreadsheet or a JSON number does to an identifier: it drops the zeros at both ends."""
    text = unicodedata.normalize("NFKC", text).strip()
    found = re.fullmatch(r"(\d{3,4})[.,](\d{1,5})", re.sub(r"^(\d)[,. ](?=\d{3}[.,])", r"\1", text))
    if not found:
        return text
    month = found[1].zfill(4)
    return f"{month}.{found[2].ljust(5 if month >= '1501' else 4, '0')}"


def arxiv_month(identifier: str) -> str:
    """The month of submission, as "YYYY-MM"."""
    digits = identifier.rpartition("/")[2]
    return f"{'19' if digits[:2] >= '91' else '20'}{digits[:2]}-{digits[2:4]}"


def doi_in(text: str) -> str:
    """The DOI in a value. DOIs ignore letter case, so it is given in lower case."""
    found = _DOI.search(unquote(text).replace("\\", ""))
    if not found:
        return ""
    doi = found[0].rstrip(".,;}")
    while doi[-1] in ")]>" and doi.count(doi[-1]) > doi.count("([<"[")]>".index(doi[-1])]):
        doi = doi[:-1].rstrip(".,;")
    return doi.lower()


def is_arxiv_doi(doi: str) -> bool:
    return doi.startswith("10.48550/arxiv.")
