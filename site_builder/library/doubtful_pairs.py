"""Finding the pairs of papers on file that may be one paper."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.library import decisions
from site_builder.library.match.cluster import Comparer
from site_builder.library.match.evidence import DOUBTFUL_FROM, Verdict
from site_builder.library.match.keys import candidate_pairs, match_keys
from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.history.homes import History
from site_builder.store.site import Site


class Pair(NamedTuple):
    first: Paper
    second: Paper
    verdict: Verdict


def doubtful_pairs(site: Site, papers: Sequence[Paper]) -> list[Pair]:
    """Return the likeliest first. Pairs that are plainly one paper are included, as git may leave some."""
    content = Content(site.root)
    history = History(content)
    decisions.check_files(content, history)
    are_apart = decisions.KeptApart(history)
    facts = [paper.facts for paper in papers]
    keys = list(site.runner.each("Matching papers", match_keys, facts))
    matches = Comparer(facts).matches(candidate_pairs(keys), DOUBTFUL_FROM)
    pairs = (Pair(papers[first], papers[second], verdict) for first, second, verdict in matches)
    return [pair for pair in pairs if not are_apart(_names(pair.first), _names(pair.second))]


def _names(paper: Paper) -> tuple[str, ...]:
    """Return its id and its aliases, since a decision of format 1 may know it by a former slug."""
    return (paper.id, *paper.aliases)
