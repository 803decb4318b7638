"""Which papers came on which day, for the home page, the archive and `new/`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.biblio import dates
from site_builder.model import urls
from site_builder.site.paging import Pager, arrival_of, paged

_PAPERS_A_PAGE = 200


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
        self._members = {monday: self._grouped(numbers) for monday, numbers in self.by_week.items()}
        self.pages = {monday: self._pages(monday) for monday in self.by_week}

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

    def _pages(self, monday: str) -> list[tuple[Pager, Sequence[int]]]:
        """Cut a week's papers, which stand in their groups, into pages."""
        members = self._members[monday]
        slugs = list(members)
        if len(self.by_week[monday]) > _PAPERS_A_PAGE:  # A group that outgrew another would change all their pages.
            slugs.sort(key=lambda slug: self._rank(slug, 0))
        numbers = [number for slug in slugs for number in members[slug]]
        arrivals = [arrival_of(self._digest.papers[number]) for number in numbers]
        return paged(urls.week(monday), numbers, _PAPERS_A_PAGE, arrivals)

    def groups(self, monday: str) -> list[Group]:
        path_of = {number: pager.own_path for pager, papers in self.pages[monday] for number in papers}
        groups, picks = [], self._language.gettext("Picks")
        for slug, papers in self._members[monday].items():
            title, anchor = (self._contents.distinct_name(slug), f"new-{slug}") if slug else (picks, "picks")
            groups.append(Group(title, anchor, papers, len(papers), f"{path_of[papers[0]]}#{anchor}"))
        return groups

    def _grouped(self, numbers: Sequence[int]) -> dict[str, list[int]]:
        """Group a week's papers: its picks under "", and then each other paper under its strongest topic."""
        members: defaultdict[str, list[int]] = defaultdict(list)
        for number in self.best_first(numbers):
            paper = self._digest.papers[number]
            members["" if paper.pick else paper.main_topic].append(number)
        return {slug: members[slug] for slug in sorted(members, key=lambda slug: self._rank(slug, len(members[slug])))}

    def _rank(self, slug: str, size: int) -> tuple[bool, tuple[bool, int], str]:
        return bool(slug), self._contents.rank(slug, size), slug


@lru_cache(maxsize=1)
def news_of(digest: Digest) -> News:
    """Three kinds of page need it, and it takes long to make."""
    return News(digest)
