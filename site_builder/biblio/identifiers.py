"""Find arXiv identifiers, DOIs, PMIDs and ISBNs, in the many ways in which people write them."""

import re
import unicodedata
from urllib.parse import unquote

YYMM = r"\d\d(?:0[1-9]|1[0-2])"
_NEW_STYLE = rf"(?P<new>{YYMM}\.\d{{4,5}})"  # 2501.10000
_ARCHIVE = r"(?P<archive>[a-z]{2,8}(?:-[a-z]{2,3})?)(?:\.[a-z-]{2,12})?"  # hep-th, math.GT
_OLD_STYLE = rf"{_ARCHIVE}/(?P<old>{YYMM}\d{{3}})"  # hep-th/9901001
_ARXIV = rf"(?:{_NEW_STYLE}|{_OLD_STYLE})(?:v(?P<version>\d{{1,3}}))?(?!\d)"
# All of a value: "2501.10000v2 [cs.LG]"
_BARE_ARXIV = re.compile(rf"(?:abs/)?{_ARXIV}(?:\.pdf| ?\[[\w.-]+\])?", re.IGNORECASE | re.ASCII)
# Within other text, where something before it must say what it is.
_NAMED_ARXIV = re.compile(
    rf"""(?: (?:arxiv|alphaxiv)\.org/(?:abs|pdf|html|ps|format|overview)/
           | arxiv\.org/ftp/arxiv/papers/\d{{4}}/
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

DOI_START = r"10\.\d{4,9}/"
_RESOLVER = "doi.org/"
_DOI = re.compile(rf'\b{DOI_START}[^\s"]{{1,300}}')
_OPENING_DOI = re.compile(rf"(?:doi:? ?|(?:https?://)?(?:dx\.|www\.)?doi\.org/)*{DOI_START}", re.IGNORECASE)
_DOI_IN_LINK = re.compile(
    rf"""(?: \bdoi\.org/
          | /doi/(?:(?:abs|full|fullHtml|e?pdf|pdfdirect|epub|reader|book)/)?  # Wiley, ACM, SAGE and many more
          | /(?:articles?|chapter|abstract|pdf|full)/                          # Frontiers, BMC, IOP, APS
          | link\.springer\.com/(?:book/|protocol/|referenceworkentry/)?
          | journals\.plos\.org/\w+/article(?:/file)?\?id=
        )
        (?P<doi>{DOI_START}[^\s?#&]{{1,300}})
      | (?:bio|med)rxiv\.org/content/ (?P<preprint>{DOI_START}[\d.]*\d)  # The version is left out.""",
    re.VERBOSE,
)
# What a publisher's address has behind the DOI: a view, or at OUP the number of the article and its file.
_BEHIND_THE_DOI = re.compile(
    r"""(?: / (?:abstract|full|fulltext|full-text|meta|html?|xml|e?pdf|epub|summary|references|figures|download) )*
        (?: \.pdf | \.html | / | ;jsessionid=.* )? $""",
    re.VERBOSE | re.IGNORECASE,
)
_AT_OUP = re.compile(r"10\.1093/[a-z]+/[\w.]+(?=/\d{5,}(?:/|$))", re.IGNORECASE)
_NUMBER_AT_ACM = re.compile(r"acm\.org/doi/(?:\w+/)?10\.5555/")  # It looks like a DOI, but none is registered.
_FTP_OLD_STYLE = re.compile(r"(?<=arxiv\.org/)ftp/([a-z-]+)/papers/\d{4}/(?=\d{7})")
_BIORXIV_DOI = re.compile(r"10\.1101/\d|10\.64898/")  # The journals under the first prefix have letters there.
_OTHER_PREPRINT_PREFIXES = (
    "10.2139/",  # SSRN
    "10.5281/",  # Zenodo
    "10.13140/",  # ResearchGate
    "10.20944/",  # Preprints.org
    "10.21203/",  # Research Square
    "10.22541/",  # Authorea
    "10.26434/",  # ChemRxiv
    "10.31219/",  # OSF
    "10.31234/",  # PsyArXiv
    "10.31235/",  # SocArXiv
    "10.36227/",  # TechRxiv
)

_BARE_PMID = re.compile(r"([1-9][0-9]{0,8})(?:\.0)?")
_NAMED_PMID = re.compile(
    r"""(?: \bPMID[:= ]{0,3} | pubmed\.ncbi\.nlm\.nih\.gov/ | nih\.gov/pubmed/ | europepmc\.org/\w+/MED/ )
        ([1-9][0-9]{0,8}) (?![0-9])""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENING_BRACKET = {")": "(", "]": "[", ">": "<"}

_ISBN = re.compile(r"(?:\d[- ]?){9}[\dXx]")
ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")
_NUMBER_LABEL = re.compile(r"\((?:IS[BS]N|Print|Electronic|Linking)\)|\bIS[BS]N(?:-1[03])?:?", re.I)
_ISBN_CORE = re.compile(r"(?:97[89])?(?P<core>\d{9})[\dXx]")


def arxiv_in(text: str) -> tuple[str, int]:
    """Return the identifier and version that a value is or names; ("", 0) if there is none."""
    found = _BARE_ARXIV.fullmatch(text.strip()) or _NAMED_ARXIV.search(_as_usual_link(text))
    if not found:
        return "", 0
    version = int(found["version"] or 0)
    if found["old"]:
        return f"{found['archive'].lower()}/{found['old']}", version
    identifier = found["new"]
    if identifier >= _FIVE_DIGITS_SINCE and len(identifier) == len("YYMM.1234"):
        identifier += "0"  # A spreadsheet took it for a number and dropped a zero.
    return identifier, version


def _as_usual_link(text: str) -> str:
    return _FTP_OLD_STYLE.sub(r"abs/\1/", text) if "/ftp/" in text else text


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
    """Return the month of submission, as "YYYY-MM"."""
    _archive, _, digits = identifier.rpartition("/")
    year, month = digits[:2], digits[2:4]
    century = "19" if year >= _FIRST_ARXIV_YEAR else "20"
    return f"{century}{year}-{month}"


def doi_in(text: str) -> str:
    """Return the DOI in a value. DOIs ignore letter case, so it is given in lower case."""
    found = _DOI.search(unquote(text).replace("\\", ""))
    if not found:
        return ""
    doi = found[0].rstrip(".,;}")
    # A DOI may hold brackets, but one that it did not open belongs to the sentence around it.
    while doi[-1] in _OPENING_BRACKET and doi.count(doi[-1]) > doi.count(_OPENING_BRACKET[doi[-1]]):
        doi = doi[:-1].rstrip(".,;")
    return doi.lower()


def starts_with_doi(text: str) -> bool:
    """Whether a DOI opens the text: bare, after "doi:" or as a link to doi.org."""
    return bool(_OPENING_DOI.match(text))


def is_doi_link(url: str) -> bool:
    return _RESOLVER in url.lower()


def doi_in_link(url: str) -> str:
    """Return the DOI that a resolver's or a publisher's address holds, or ""."""
    found = _DOI_IN_LINK.search(unquote(url)) if "10." in url else None
    if not found or _NUMBER_AT_ACM.search(url):
        return ""
    if found["preprint"] or is_doi_link(url):
        return found["preprint"] or found["doi"]
    at_oup = _AT_OUP.match(found["doi"])
    doi = at_oup[0] if at_oup else _BEHIND_THE_DOI.sub("", found["doi"], count=1)
    return doi if "/" in doi else ""


def is_biorxiv_doi(doi: str) -> bool:
    """Whether it is that of a preprint on bioRxiv or medRxiv."""
    return bool(_BIORXIV_DOI.match(doi))


def is_preprint_doi(doi: str) -> bool:
    return doi.startswith(_OTHER_PREPRINT_PREFIXES) or is_biorxiv_doi(doi)


def is_arxiv_doi(doi: str) -> bool:
    return doi.startswith("10.48550/arxiv.")


def pmid_in(text: str) -> str:
    """Return the PubMed identifier that a value is or names."""
    found = _BARE_PMID.fullmatch(text.strip()) or _NAMED_PMID.search(text)
    return found[1] if found else ""


def isbn_in(text: str) -> str:
    """Return the ISBNs, without the ISSNs, for which RIS has the same tag."""
    if not text:
        return ""
    parts = _NUMBER_LABEL.sub("", ISSN.sub("", text)).split(";")
    return "; ".join(part.strip(" ,") for part in parts if _ISBN.search(part))


def isbn_cores(text: str) -> frozenset[str]:
    """Return the nine digits that an ISBN's short and long forms share."""
    return frozenset(_ISBN_CORE.findall(text.replace("-", "")))
