"""The papers of the next edition are chosen here."""

from collections import defaultdict
from collections.abc import Sequence

from site_builder.analyse.digest import Digest
from site_builder.analyse.editions import own_headings
from site_builder.analyse.queue import likeliest_first, unused
from site_builder.model.paper import UNSORTED, Paper
from site_builder.store.settings.language import Language

_USUAL_SIZE = 15


def candidates(digest: Digest) -> list[Paper]:
    """Return the published papers that were in no edition and are not skipped: the picks, and then the queue."""
    papers = digest.papers
    left = [number for number in unused(digest) if papers[number].is_news]
    picks = [number for number in left if papers[number].pick]
    others = [number for number in left if papers[number].verdict is None]
    return [papers[number] for number in likeliest_first(digest, picks) + likeliest_first(digest, others)]


def sections(best_first: Sequence[Paper], limit: int | None, language: Language) -> dict[str, list[Paper]]:
    """Return the picks, then the others by topic, in the order of each topic's best paper."""
    over_picks, over_others = own_headings(language)
    picks = [paper for paper in best_first if paper.pick]
    chosen = best_first[: limit or max(_USUAL_SIZE, len(picks))]
    by_topic: defaultdict[str, list[Paper]] = defaultdict(list)
    for paper in chosen:
        if not paper.pick:
            by_topic[over_others if paper.main_topic == UNSORTED else paper.memberships[0].name].append(paper)
    found = {over_picks: [paper for paper in chosen if paper.pick]} if picks else {}
    for name in sorted(by_topic, key=lambda name: name == over_others):
        found.setdefault(name, []).extend(by_topic[name])
    return found
