"""Pairs of papers on file that may be one."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest.match.cluster import Comparer
from site_builder.ingest.match.evidence import DOUBTFUL_FROM, Verdict
from site_builder.ingest.match.keys import candidate_pairs, match_keys
from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.history import History
from site_builder.store.site import Site


class Pair(NamedTuple):
    first: Paper
    second: Paper
    verdict: Verdict


def doubtful_pairs(site: Site, papers: Sequence[Paper]) -> list[Pair]:
    """Likeliest first. A pair that is plainly one paper is here too, as after a merge of two git branches."""
    history = History(Content(site.root))
    records = [paper.facts for paper in papers]
    keys = list(site.runner.each("Matching papers", match_keys, records))
    matches = Comparer(records).matches(candidate_pairs(keys), DOUBTFUL_FROM)
    pairs = (Pair(papers[first], papers[second], verdict) for first, second, verdict in matches)
    return [pair for pair in pairs if not history.are_apart(_names(pair.first), _names(pair.second))]


def _names(paper: Paper) -> tuple[str, ...]:
    """A decision of format 1 may know it by a slug that is now an alias."""
    return (paper.id, *paper.aliases)
