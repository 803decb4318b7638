"""Which papers came on which day, for the home page, the archive and `new/`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.model import urls

ARCHIVE_PAGE_SIZE = 200


class Group(NamedTuple):
    """Some papers under a heading."""

    title: str
    anchor: str
    papers: Sequence[int]
    size: int  # It counts the whole group, of which `papers` may be a part.
    path: str  # Where the whole group starts.


class Week(NamedTuple):
    title: str
    path: str
    new: int
    picks: int


class News:
    """The new papers by day and by week, the latest first. A week is known by its Monday."""

    def __init__(self, digest: Digest) -> None:
        self._digest, self._language = digest, digest.language
        self._contents = Contents(digest)
        by_day: defaultdict[str, list[int]] = defaultdict(list)
        for number, paper in enumerate(digest.papers):
            if paper.is_news:
                by_day[paper.day_added].append(number)
        self.by_day = dict(sorted(by_day.items(), reverse=True))
        self.by_week: dict[str, list[int]] = {}
        for day, numbers in self.by_day.items():
            self.by_week.setdefault(dates.monday_of(day), []).extend(numbers)

    def week(self, day: str) -> Week:
        monday = dates.monday_of(day)
        numbers = self.by_week[monday]
        picks = sum(self._digest.papers[number].pick for number in numbers)
        title = self._language.gettext("Week of %(date)s", date=self._language.date(monday))
        return Week(title, urls.week(monday), len(numbers), picks)

    def best_first(self, numbers: Sequence[int]) -> list[int]:
        """Put picks first, then papers that have a note or were written by hand, and then go by votes."""

        def merit(number: int) -> tuple[bool, bool, int]:
            paper = self._digest.papers[number]
            return paper.pick, bool(paper.notes or not paper.entries), paper.facts.upvotes or 0

        return sorted(numbers, key=merit, reverse=True)

    def groups(self, monday: str) -> list[Group]:
        """Group a week's papers: its picks, and then each other paper under its strongest topic."""
        members: defaultdict[str, list[int]] = defaultdict(list)
        for number in self.best_first(self.by_week[monday]):
            paper = self._digest.papers[number]
            members["" if paper.pick else paper.main_topic].append(number)
        contents = self._contents
        groups, before, picks = [], 0, self._language.gettext("Picks")
        for slug in sorted(members, key=lambda slug: (bool(slug), contents.rank(slug, len(members[slug])), slug)):
            title, anchor = (contents.distinct_name(slug), f"new-{slug}") if slug else (picks, "picks")
            path = f"{urls.page_of(urls.week(monday), 1 + before // ARCHIVE_PAGE_SIZE)}#{anchor}"
            groups.append(Group(title, anchor, members[slug], len(members[slug]), path))
            before += len(members[slug])
        return groups
