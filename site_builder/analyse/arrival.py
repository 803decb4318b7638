"""This tells when a paper came. A build reads no clock, so the only times that are sure are those of the ingests.

A paper that was written by hand counts as having come with the dump before it, and `added:` overrides either; see
`Paper.time_added`. Neither can say what a reader has seen, or which day it is.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.biblio import dates
from site_builder.errors import Problem
from site_builder.model.dump import Dump
from site_builder.model.paper import Paper
from site_builder.runtime import files
from site_builder.store.history.homes import History

# A library or a README that lists a replaced paper later does not make it news. These may.
_FORMATS_OF_NEWS = ("arxiv-mail", "feed", "hf-text", "html")
_LONGEST_LIKELY_PAUSE_DAYS = 180


class Arrival(NamedTuple):
    time: str
    is_replacement: bool
    is_by_hand: bool


class Arrivals:
    def __init__(self, history: History) -> None:
        self._history = history
        self._dumps = {dump.id: dump for dump in history.dumps() if not dump.lookup}
        self._by_hand = history.times_written_by_hand()
        self._latest = max((dump.added for dump in self._dumps.values()), default="")

    def of(self, paper_id: str, refs: Sequence[tuple[str, int]], *, is_waiting: bool) -> Arrival:
        """A paper that was only an identifier comes when it gets its title, be it from a look-up or by hand."""
        listings = [ref for ref in refs if ref[0] in self._dumps]
        was_waiting = bool(listings) and not is_waiting and self._history.is_untitled(listings[0])
        titled = next((ref for ref in refs if not self._history.is_untitled(ref)), None)
        if paper_id in self._by_hand or not listings or (was_waiting and not titled):
            return Arrival(self._by_hand.get(paper_id) or self._latest, is_replacement=False, is_by_hand=True)
        if was_waiting and titled:
            return Arrival(self._history.dump(titled[0]).added, is_replacement=False, is_by_hand=False)
        telling = [ref for ref in listings if ref == listings[0] or self._dumps[ref[0]].format in _FORMATS_OF_NEWS]
        as_news = [ref for ref in telling if not self._history.is_replacement(ref)]
        dump_id, _ = (as_news or listings)[0]
        return Arrival(self._dumps[dump_id].added, is_replacement=not as_news, is_by_hand=False)


def time_for_readers(paper: Paper) -> str:
    """Return the time to compare with a reader's last visit. `added:` can make it older, but never younger."""
    return paper.arrived if not paper.added or paper.day_added >= paper.arrived[:10] else paper.time_added


def last_day(papers: Sequence[Paper], dumps: Sequence[Dump]) -> str:
    """Return the day that stands for today. A mistyped `added:` in the future does not make all else old."""
    day = max((paper.day_added for paper in papers if paper.is_news), default="1970-01-01")
    return min(day, dumps[-1].day_added) if dumps else day


def unlikely_days(papers: Sequence[Paper], dumps: Sequence[Dump], root: Path) -> Iterator[Problem]:
    """Report each `added:` that is long after the last ingest, and after the papers that followed that."""
    if not dumps:
        return
    latest = dumps[-1].day_added
    later = [paper for paper in papers if paper.added and paper.day_added > latest]
    for paper in sorted(later, key=lambda paper: paper.day_added):
        if dates.days_after(paper.day_added, -_LONGEST_LIKELY_PAUSE_DAYS) <= latest:
            latest = paper.day_added
            continue
        lines = files.read_text(root / paper.file, paper.file).split("\n")
        line = next((number for number, text in enumerate(lines, 1) if text.startswith("added:")), 1)
        cause = f"`added: {paper.added}` seems to be in the future: nothing else came after {dates.spoken(latest)}"
        yield Problem(cause, "Correct the date, or delete the line.", paper.file, line)
