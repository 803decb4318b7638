"""What every exporter is given."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.model.paper import Facts


class Source(NamedTuple):
    dump: str
    entry: int


class Exported(NamedTuple):
    slug: str
    facts: Facts
    topics: Sequence[str] = ()
    sources: Sequence[Source] = ()
    notes: str = ""


def arxiv_url(facts: Facts) -> str:
    return f"https://arxiv.org/abs/{facts.arxiv}" if facts.arxiv else ""


def urls(facts: Facts) -> list[str]:
    """All but the links to code."""
    return list(filter(None, (arxiv_url(facts), *facts.links)))


def one_cell(items: Sequence[str]) -> str:
    """Separated by semicolons, or as JSON where that could be read in two ways."""
    if any(re.search(r"[;|,，、；()\[]| and | & ", item) for item in items):
        return json.dumps(list(items), ensure_ascii=False)
    return "; ".join(items)
