"""The papers of the next edition are chosen here."""

from collections import defaultdict
from collections.abc import Sequence

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.analyse.editions import own_headings
from site_builder.analyse.queue import likeliest_first, unused
from site_builder.model.paper import UNSORTED, Paper

_USUAL_SIZE = 15


def candidates(digest: Digest) -> list[Paper]:
    """Return the published papers that were in no edition and are not skipped: the picks, and then the queue."""
    papers = digest.papers
    left = unused(digest)
    picks = [number for number in left if papers[number].pick]
    others = [number for number in left if papers[number].verdict is None and papers[number].is_news]
    return [papers[number] for number in likeliest_first(digest, picks) + likeliest_first(digest, others)]


def sections(best_first: Sequence[Paper], limit: int | None, digest: Digest) -> dict[str, list[Paper]]:
    """Return the picks, then the others by topic, in the owner's order or else in that of each topic's best paper."""
    over_picks, over_others = own_headings(digest.language)
    contents = Contents(digest)
    picks = [paper for paper in best_first if paper.pick]
    chosen = best_first[: limit or max(_USUAL_SIZE, len(picks))]
    by_topic: defaultdict[str, list[Paper]] = defaultdict(list)
    for paper in chosen:
        if not paper.pick:
            by_topic[paper.main_topic].append(paper)
    found = {over_picks: [paper for paper in chosen if paper.pick]} if picks else {}
    for slug in sorted(by_topic, key=lambda slug: contents.rank(slug, size=0)):
        found.setdefault(over_others if slug == UNSORTED else contents.distinct_name(slug), []).extend(by_topic[slug])
    return found
