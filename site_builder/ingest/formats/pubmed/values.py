"""MEDLINE and PubMed's XML have these values in common."""

import re

_ARTICLE_NUMBER = re.compile(r"[A-Za-z]{0,6}\d{1,8}")  # "e57443", but not Elsevier's "S0140-6736(20)30183-5".


def title(english: str, original: str) -> str:
    return original if original and english.lower().strip("[].") in ("", "not available") else english


def kind(publication_types: list[str]) -> str:
    return "preprint" if "Preprint" in publication_types else "article"


def article_number(locations: list[str]) -> str:
    """Return the article number among PubMed's "pii" identifiers, or ""."""
    return next(filter(_ARTICLE_NUMBER.fullmatch, locations), "")
