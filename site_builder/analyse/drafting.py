"""The papers of the next edition are chosen here."""

from collections import defaultdict
from collections.abc import Sequence

from site_builder.analyse.digest import Digest
from site_builder.analyse.editions import own_headings
from site_builder.model.paper import UNSORTED, Paper
from site_builder.store.settings.language import Language

_USUAL_SIZE = 15


def candidates(digest: Digest) -> list[Paper]:
    """Return the published papers that were in no edition, the best first."""
    used = {number for edition in digest.editions for number in edition.papers}
    since = digest.editions[0].date if digest.editions else ""
    unused = (paper for number, paper in enumerate(digest.papers) if number not in used and not paper.is_draft)
    eligible = [paper for paper in unused if paper.pick or (paper.is_news and not paper.facts.waiting)]
    places = _places_by_likeness_to_picks(digest, eligible)

    def merit(paper: Paper) -> tuple[object, ...]:
        return (
            paper.pick,  # What the owner has shown an interest in comes first,
            bool(paper.notes),
            paper.day_added >= since,  # then what is new,
            bool(paper.facts.abstract),
            -places.get(paper.slug, 0),  # then what is like the picks,
            paper.facts.upvotes or 0,  # then what others have noticed.
            len(paper.dumps),
            bool(paper.memberships),
            bool(paper.facts.code),
            paper.time_added,
        )

    return sorted(eligible, key=merit, reverse=True)


def _places_by_likeness_to_picks(digest: Digest, papers: Sequence[Paper]) -> dict[str, int]:
    """Return each paper's rank by its slug. A pick has none, and nor has any paper of a site without picks."""
    others = [digest.number_of_slug[paper.slug] for paper in reversed(papers) if not paper.pick]
    ranked = digest.likeness.most_like(digest.picks, others) if digest.picks else []
    return {digest.papers[number].slug: place for place, number in enumerate(ranked)}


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
