"""Which few of many new papers are most like those that the owner already values."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.corpus import tokenise
from site_builder.analyse.digest import NOTHING_IN_COMMON, Digest, Likeness
from site_builder.analyse.load import load
from site_builder.model.errors import ShelfError, excerpt, refusal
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
        remedy = (
            "Pick a few papers, name others with --like or `keep_like:`, or take all with `--keep-top 0` or --sync."
        )
        raise refusal(cause, remedy, like.file, like.line)
    return [digest.number_of_slug[paper.slug] for paper in matching]


class Ranker:
    """New papers are looked at together with the site's, so that the words of both have their weight."""

    def __init__(self, site: Site, like: Query, new: Sequence[Paper]) -> None:
        digest = load(site)
        self._liked, self._first_new = liked_papers(site, digest, like), len(digest.papers)
        self._likeness = Likeness(
            tokens=[*digest.likeness.tokens, *map(tokenise, batches(new, BATCH))],
            slugs=[*digest.likeness.slugs, *(paper.facts.title for paper in new)],  # These have no slug yet.
            sentence_vectors=partial(_sentence_vectors, site, digest.papers, new),
            is_stable=False,  # The new papers may be of fields that the site has not seen.
        )
        if not self._likeness.tastes[self._liked].any():
            site.say(NOTHING_IN_COMMON)

    def best(self, among: Sequence[int], count: int) -> list[int]:
        """Papers go by their positions among the new ones."""
        ranked = self._likeness.most_like(self._liked, [self._first_new + position for position in among])
        return [number - self._first_new for number in ranked[: max(0, count)]]


def _sentence_vectors(site: Site, papers: Sequence[Paper], new: Sequence[Paper]) -> list[bytes]:
    """None, unless the new papers can be embedded here and now: a guess from another field's words would mislead."""
    origin = sentence_vectors.read(site.root).origin
    if not origin:
        return []
    try:
        from site_builder.analyse.sentence_model import SentenceModel

        model = SentenceModel(origin.model, site.say, may_download=False)
    except ShelfError:
        site.say(f"The model {origin.model} is not at hand, so the new papers are judged by their words alone.")
        return []
    vectors = sentence_vectors.of_papers(site.root, papers)
    if not vectors or model.origin != origin:
        return []
    for done, paper in enumerate(new, 1):
        vectors.append(model.vector(sentence_vectors.text_of(paper.facts)))
        site.runner.progress("Embedding the new papers", done, len(new))
    return vectors
