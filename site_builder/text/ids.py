"""arXiv identifiers, DOIs and PMIDs, in the many ways in which people write them."""

import re
import unicodedata
from urllib.parse import unquote

_YYMM = r"\d\d(?:0[1-9]|1[0-2])"
_NEW_STYLE = rf"(?P<new>{_YYMM}\.\d{{4,5}})"  # 2501.10000
_ARCHIVE = r"(?P<archive>[a-z]{2,8}(?:-[a-z]{2,3})?)(?:\.[a-z-]{2,12})?"  # hep-th, math.GT
_OLD_STYLE = rf"{_ARCHIVE}/(?P<old>{_YYMM}\d{{3}})"  # hep-th/9901001
_ARXIV = rf"(?:{_NEW_STYLE}|{_OLD_STYLE})(?:v(?P<version>\d{{1,3}}))?(?!\d)"
# All of a value: "2501.10000v2 [cs.LG]"
_BARE_ARXIV = re.compile(rf"(?:abs/)?{_ARXIV}(?:\.pdf| ?\[[\w.-]+\])?", re.IGNORECASE | re.ASCII)
# Within other text, where something before it must say what it is.
_NAMED_ARXIV = re.compile(
    rf"""(?: (?:arxiv|alphaxiv)\.org/(?:abs|pdf|html|ps|format|overview)/
           | (?:huggingface|hf)\.co/papers/
           | arxiv\.org:                                      # oai:arXiv.org:2501.10000
           | arxiv(?:[ ]preprint|[ ]e-prints?)? [:. ] [ ]?    # arXiv:2501.10000
           | \babs/                                           # CoRR abs/2501.10000
         ){_ARXIV}""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_FIVE_DIGITS_SINCE = "1501"  # Before January 2015, four stood after the dot.
_FIRST_ARXIV_YEAR = "91"
_THOUSANDS_MARK = re.compile(r"(?<=^\d)[,. ](?=\d{3}[.,])")  # The comma of "2,501.1"
_ARXIV_AS_NUMBER = re.compile(r"(?P<month>\d{3,4})[.,](?P<serial>\d{1,5})")

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]{1,300}")
_BARE_PMID = re.compile(r"([1-9][0-9]{0,8})(?:\.0)?")
_NAMED_PMID = re.compile(
    r"""(?: \bPMID[:= ]{0,3} | pubmed\.ncbi\.nlm\.nih\.gov/ | nih\.gov/pubmed/ | europepmc\.org/\w+/MED/ )
        ([1-9][0-9]{0,8}) (?![0-9])""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENING_BRACKET = {")": "(", "]": "[", ">": "<"}


def arxiv_in(text: str) -> tuple[str, int]:
    """The identifier and version that a value is or names; ("", 0) if there is none."""
    found = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(text)
    if not found:
        return "", 0
    version = int(found["version"] or 0)
    if found["old"]:
        return f"{found['archive'].lower()}/{found['old']}", version
    identifier = found["new"]
    if identifier >= _FIVE_DIGITS_SINCE and len(identifier) == len("YYMM.1234"):
        identifier += "0"  # A spreadsheet took it for a number and dropped a zero.
    return identifier, version


def arxiv_from_number(text: str) -> str:
    """Undo what a spreadsheet or a JSON number does to an identifier: it drops the zeros at both ends."""
    text = unicodedata.normalize("NFKC", text).strip()
    found = _ARXIV_AS_NUMBER.fullmatch(_THOUSANDS_MARK.sub("", text))
    if not found:
        return text
    month = found["month"].zfill(len("YYMM"))
    digits = 5 if month >= _FIVE_DIGITS_SINCE else 4
    return f"{month}.{found['serial'].ljust(digits, '0')}"


def arxiv_month(identifier: str) -> str:
    """The month of submission, as "YYYY-MM"."""
    _archive, _, digits = identifier.rpartition("/")
    year, month = digits[:2], digits[2:4]
    century = "19" if year >= _FIRST_ARXIV_YEAR else "20"
    return f"{century}{year}-{month}"


def doi_in(text: str) -> str:
    """The DOI in a value. DOIs ignore letter case, so it is given in lower case."""
    found = _DOI.search(unquote(text).replace("\\", ""))
    if not found:
        return ""
    doi = found[0].rstrip(".,;}")
    # A DOI may hold brackets, but one that it did not open belongs to the sentence around it.
    while doi[-1] in _OPENING_BRACKET and doi.count(doi[-1]) > doi.count(_OPENING_BRACKET[doi[-1]]):
        doi = doi[:-1].rstrip(".,;")
    return doi.lower()


def is_arxiv_doi(doi: str) -> bool:
    return doi.startswith("10.48550/arxiv.")


def pmid_in(text: str) -> str:
    """The PubMed identifier that a value is or names."""
    found = _BARE_PMID.fullmatch(text.strip()) or _NAMED_PMID.search(text)
    return found[1] if found else ""
