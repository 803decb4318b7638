"""Which few of many new papers are most like those that the owner already values."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.corpus import tokenise
from site_builder.analyse.digest import Digest, Likeness
from site_builder.analyse.load import load
from site_builder.model.errors import excerpt, refusal
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.runtime.batches import batches
from site_builder.runtime.runner import BATCH
from site_builder.store import sentence_vectors
from site_builder.store.site import Site


class Top(NamedTuple):
    """Only so many new papers are wanted: those most like the site's papers that match a query."""

    papers: int
    like: Query
    is_for_each_dump: bool = True  # Or else for all together.


def wanted_top(site: Site, count: int | None, like: str | None) -> Top | None:
    """From the options, or else from the settings. A count of 0 turns the setting off."""
    count = site.settings.keep_top if count is None else count
    if not count and like is not None:
        raise refusal("--like does not say how many papers to keep", "Add `--keep-top N`.")
    return Top(count, site.settings.keep_like if like is None else Query(like)) if count else None


def liked_papers(site: Site, digest: Digest, like: Query) -> list[int]:
    matching = query.select(digest.papers, query.compiled(like, digest.topics, digest.name_rules), site.runner)
    if not matching:
        cause = f"No paper of the site matches {excerpt(like.text)}, so none can be like those"
        remedy = "Pick a few papers, name others with `--like tag:NAME` or `keep_like:`, or give `--keep-top 0`."
        raise refusal(cause, remedy, like.file, like.line)
    return [digest.number_of_slug[paper.slug] for paper in matching]


class Ranker:
    """New papers are looked at together with the site's, so that the words of both have their weight."""

    def __init__(self, site: Site, like: Query, new: Sequence[Paper]) -> None:
        digest = load(site)
        self._liked, self._first_new = liked_papers(site, digest, like), len(digest.papers)
        papers = [*digest.papers, *new]
        self._likeness = Likeness(
            [*digest.likeness.tokens, *map(tokenise, batches(new, BATCH))],
            [paper.facts.title for paper in papers],
            partial(sentence_vectors.of_papers, site.root, papers),
            is_stable=False,
        )

    def best(self, among: Sequence[int], count: int) -> list[int]:
        """Papers go by their positions among the new ones."""
        ranked = self._likeness.most_like(self._liked, [self._first_new + position for position in among])
        return [number - self._first_new for number in ranked[: max(0, count)]]
