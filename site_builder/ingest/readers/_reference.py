"""Parts of a reference that several databases and publishers write alike."""

import re
from urllib.parse import unquote

from site_builder.text import dates, names

_DOI_IN_LINK = re.compile(
    r"""(?: \bdoi\.org/
          | /doi/(?:abs/|full/|e?pdf/)?                       # Wiley, ACM, SAGE and many more
          | link\.springer\.com/(?:article/|chapter/|book/)?
          | journals\.plos\.org/\w+/article\?id=
        )
        (?P<doi>10\.\d{4,9}/[^\s?#&]+)
      | (?:bio|med)rxiv\.org/content/ (?P<preprint>10\.\d{4,9}/[\d.]*\d)  # Without its version.""",
    re.VERBOSE,
)
_WITH_INITIALS = re.compile(r"[^,]+, (?:\w\.[ -]?)+")  # "Example, A. B."
_ARTICLE_NUMBER = re.compile(r"[A-Za-z]{0,6}\d{1,8}")  # "e57443", but not Elsevier's "S0140-6736(20)30183-5".


def doi_in_link(url: str) -> str:
    """The DOI that a resolver's or a publisher's address holds, or ""."""
    found = _DOI_IN_LINK.search(unquote(url))
    return (found["doi"] or found["preprint"]) if found else ""


def marked_name(name: str) -> object:
    """In RIS and EndNote the family name comes first. An organisation ends in a comma, or has its own doubled."""
    whole = name.rstrip(", ")
    if _WITH_INITIALS.fullmatch(whole):  # EBSCO and EndNote also leave a comma after these.
        return whole
    if name.endswith(",") or ",," in name:
        return {"literal": whole.replace(",,", ",")}
    return {"person": name} if names.ends_in_initials(name) else name


def dated(year: str, rest: str) -> dict[str, str]:
    """The fields for a year that stands apart from its "Mar 4", "SEP-OCT" or "Spring"."""
    if not re.search(r"[^\W\d]", rest) or re.search(r"\d{4}", rest):
        return {"year": year, "date": rest}
    try:
        plain_year = dates.parse(year)[:4]
    except ValueError:  # The user is told of it when the record is cleaned.
        return {"year": year}
    return {"year": year, "date": f"{plain_year} {rest}" if plain_year else ""}


def pubmed_title(english: str, original: str) -> str:
    return original if original and english.lower().strip("[].") in ("", "not available") else english


def pubmed_kind(publication_types: list[str]) -> str:
    return "preprint" if "Preprint" in publication_types else "article"


def pubmed_article_number(locations: list[str]) -> str:
    """Among the publisher's identifiers, which PubMed calls pii."""
    return next(filter(_ARTICLE_NUMBER.fullmatch, locations), "")


def mesh_heading(mesh: str) -> str:
    """Without its subheadings and the star of a major topic: "*Acne Vulgaris/therapy"."""
    return mesh.partition("/")[0].lstrip("*")
