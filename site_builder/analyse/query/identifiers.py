"""The identifiers that a query may name, of any sort that the field table has."""

from site_builder.biblio.pasted_identifiers import links_in, pieces_of, readings_of
from site_builder.model.fields import IDENTIFIERS


def identifiers_in(pasted: str) -> list[str]:
    """A link counts as an identifier too, and comes last."""
    named = [found for piece in pieces_of(pasted) for found in readings_of(piece) or _by_the_field_table(piece)]
    return named + links_in(pasted)


def _by_the_field_table(piece: str) -> list[str]:
    """DOIs and PMIDs are left out, since any bare number would pass for a PMID."""
    found = (identifier.find(piece) for name, identifier in IDENTIFIERS.items() if name not in ("doi", "pmid"))
    return list(filter(None, found))
