"""`papershelf review`: pairs of papers that may be one."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.ingest.decide import apart_pairs
from site_builder.ingest.match.cluster import Comparer
from site_builder.ingest.match.evidence import DOUBTFUL_FROM, Verdict
from site_builder.ingest.match.keys import candidate_pairs, match_keys_of_all
from site_builder.model.paper import Paper
from site_builder.runtime.parallel import Workers, batches
from site_builder.store import decisions
from site_builder.store.site import Site


class Pair(NamedTuple):
    first: Paper
    second: Paper
    verdict: Verdict


def doubtful_pairs(site: Site, papers: Sequence[Paper]) -> list[Pair]:
    """Likeliest first. A pair that is plainly one paper is here too, as after a merge of two git branches."""
    apart = apart_pairs(decisions.read_all(site.root).values())
    records = [paper.facts for paper in papers]
    with Workers(len(records)) as workers:
        keys = [key for batch in workers.map(match_keys_of_all, batches(records, 500)) for key in batch]
    matches = Comparer(records).matches(candidate_pairs(keys), DOUBTFUL_FROM)
    pairs = (Pair(papers[first], papers[second], verdict) for first, second, verdict in matches)
    return [
        pair
        for pair in pairs
        if not any(
            (a, b) in apart
            for a in (pair.first.slug, *pair.first.aliases)
            for b in (pair.second.slug, *pair.second.aliases)
        )
    ]
