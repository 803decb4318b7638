"""A field's value as one text, for the formats that have no lists, numbers or flags."""

import json
import re
from collections.abc import Sequence
from typing import Any

from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds

_COULD_SEPARATE = re.compile(r"[;|,，、；()\[]| and | & ")


def cell(name: str, value: Any) -> str:
    if value is None:
        return ""
    if name == "former_titles":  # A title may hold any separator.
        return json.dumps(value, ensure_ascii=False) if value else ""
    match FIELDS[name].holds:
        case Holds.LIST:
            return list_cell(value)
        case Holds.URLS:
            return " ".join(value)
        case Holds.FLAG:
            return "true" if value else "false"
        case _:
            return str(value)


def list_cell(items: Sequence[str]) -> str:
    """Separated by semicolons, or as JSON where that could be read in two ways."""
    if any(_COULD_SEPARATE.search(item) for item in items):
        return json.dumps(list(items), ensure_ascii=False)
    return "; ".join(items)


def urls(facts: Facts) -> list[str]:
    """The paper's page on arXiv, and its other links but those to code."""
    on_arxiv = [IDENTIFIERS["arxiv"].url_start + facts.arxiv] if facts.arxiv else []
    return [*on_arxiv, *facts.links]
