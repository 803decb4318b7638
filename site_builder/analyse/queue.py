"""The queue holds the papers that wait for the owner's verdict, the likeliest pick first."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from site_builder.analyse.arrival import last_day
from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.model.paper import Paper

_DAYS_NEW = 28  # It applies until there is an edition.


class Queued(NamedTuple):
    number: int
    like: tuple[int, ...]  # These are the picks that it resembles most, two at most.


def queue(digest: Digest, among: Iterable[int] | None = None) -> list[Queued]:
    """Return the papers that have no verdict, are no draft and were in no edition, not even a drafted one."""
    papers = digest.papers
    used = {number for edition in digest.editions for number in edition.papers}
    unused = set(range(len(papers)) if among is None else among) - used
    waiting = [number for number in sorted(unused) if papers[number].verdict is None and not papers[number].is_draft]
    if not waiting:
        return []
    is_new = _test_for_new(digest)
    skips = [number for number, paper in enumerate(papers) if paper.skip]
    scores = digest.likeness.learner.scores(digest.picks, skips).tolist() if digest.picks else [0] * len(papers)

    def merit(number: int) -> tuple[object, ...]:
        paper = papers[number]
        return (
            bool(paper.notes),
            paper.is_news and not paper.facts.waiting,
            is_new(paper),
            scores[number],
            bool(paper.facts.abstract),
            paper.facts.upvotes or 0,
            len(paper.dumps),
            bool(paper.memberships),
            bool(paper.facts.code),
            paper.time_added,
        )

    waiting.sort(key=merit, reverse=True)
    likes = digest.likeness.learner.resembled(waiting, digest.picks) if digest.picks else [()] * len(waiting)
    return list(map(Queued, waiting, likes))


def _test_for_new(digest: Digest) -> Callable[[Paper], bool]:
    """A paper is new if it came after the last edition was made. The others are the backlog."""
    last = next((edition for edition in digest.editions if not edition.is_draft), None)
    if not last:
        since = dates.days_after(last_day(digest.papers, digest.dumps), -_DAYS_NEW)
        return lambda paper: paper.time_added >= since
    # An edition has only a day. What came on that day is new if it came after the edition's own papers.
    made = max([last.date, *(digest.papers[number].time_added for number in last.papers)])
    return lambda paper: paper.time_added > made
