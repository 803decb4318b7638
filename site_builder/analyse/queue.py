"""The queue holds the papers that wait for the owner's verdict, the likeliest pick first. Drafts follow it too."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from site_builder.analyse.arrival import last_day
from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.model.paper import Paper

_DAYS_NEW = 28  # It applies until there is an edition.
_PICKS_NAMED = 2


class Queued(NamedTuple):
    number: int
    like: tuple[int, ...]  # These are the picks that it resembles most, two at most.


def queue(digest: Digest, among: Iterable[int] | None = None) -> list[Queued]:
    """Return the papers that have no verdict, are no draft and were in no edition, not even a drafted one."""
    waiting = [number for number in unused(digest, among) if digest.papers[number].verdict is None]
    ranked = likeliest_first(digest, waiting)
    if not ranked or not digest.picks:
        return [Queued(number, ()) for number in ranked]
    from site_builder.analyse.similarity.recommend import COMPARED_PICKS
    from site_builder.analyse.similarity.related import most_resembled

    likes = most_resembled(digest.likeness.space, ranked, digest.picks[:COMPARED_PICKS], _PICKS_NAMED)
    return list(map(Queued, ranked, likes))


def unused(digest: Digest, among: Iterable[int] | None = None) -> list[int]:
    """Return the papers that are no draft and were in no edition, in the order of their arrival."""
    used = {number for edition in digest.editions for number in edition.papers}
    numbers = set(range(len(digest.papers)) if among is None else among) - used
    return [number for number in sorted(numbers) if not digest.papers[number].is_draft]


def likeliest_first(digest: Digest, numbers: Sequence[int]) -> list[int]:
    """Papers with a note lead, and new ones stand before the backlog. Within these groups, the verdicts decide."""
    papers, is_new = digest.papers, _test_for_new(digest)
    group_of = {at: (bool(papers[at].notes), papers[at].is_news, is_new(papers[at])) for at in numbers}
    liked = _liked(digest) if numbers else []
    like_the_skips = _like_the_skips(digest) if numbers and not liked else {}

    def merit(number: int) -> tuple[object, ...]:
        """Without picks this is all that there is to go by: mostly what others have noticed."""
        paper = papers[number]
        return (
            group_of[number],
            bool(paper.facts.abstract),
            paper.facts.upvotes or 0,
            len(paper.dumps),
            -like_the_skips.get(number, 0),
            bool(paper.memberships),
            bool(paper.facts.code),
            paper.time_added,
        )

    by_merit = sorted(numbers, key=merit, reverse=True)
    if not liked or all(papers[number].pick for number in numbers):
        return by_merit
    groups = (list(group) for _, group in groupby(by_merit, group_of.__getitem__))
    return digest.likeness.learner.ranked(liked, digest.skips, *groups)


def _liked(digest: Digest) -> list[int]:
    """Return the picks, and the papers that were published with a comment.

    A paper that merely stood in an edition says nothing: a schedule may have put it there, by this very ranking.
    """
    blocks = (block for edition in digest.editions if not edition.is_draft for block in edition.blocks)
    commented = (block.paper for block in blocks if block.paper is not None and block.text.strip())
    return [number for number in dict.fromkeys((*digest.picks, *commented)) if not digest.papers[number].skip]


def _like_the_skips(digest: Digest) -> dict[int, float]:
    """Return a score for each paper that is more like the skipped ones than the average paper is."""
    scores = digest.likeness.learner.likeness_to(digest.skips).tolist() if digest.skips else []
    return {number: score for number, score in enumerate(scores) if score > 0}


def _test_for_new(digest: Digest) -> Callable[[Paper], bool]:
    """A paper is new if it came after the last edition was made. The others are the backlog."""
    last = next((edition for edition in digest.editions if not edition.is_draft), None)
    if not last:
        since = dates.days_after(last_day(digest.papers, digest.dumps), -_DAYS_NEW)
        return lambda paper: paper.time_added >= since
    # An edition has only a day. What came on that day is new if it came after the edition's own papers.
    made = max([last.date, *(digest.papers[number].time_added for number in last.papers)])
    return lambda paper: paper.time_added > made
