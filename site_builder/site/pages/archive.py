"""The archive: all months, each month's weeks, and each week's papers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.pages._news import Group, News, Week, news_of
from site_builder.site.paging import paged
from site_builder.store.settings.language import Language

_MONTHS_A_PAGE = 48
_PICKS_A_MONTH = 100


class Month(NamedTuple):
    title: str
    path: str
    new: int
    weeks: list[Week]


def pages(digest: Digest) -> Iterator[Page]:
    news, language = news_of(digest), digest.language
    days_of: defaultdict[str, list[str]] = defaultdict(list)
    for day in news.by_day:
        days_of[day.rpartition("-")[0]].append(day)
    months = []
    for name, days in days_of.items():
        numbers = [number for day in days for number in news.by_day[day]]
        month = Month(language.date(name), urls.month(name), len(numbers), list(dict.fromkeys(map(news.week, days))))
        months.append(month)
        picks = [number for number in numbers if digest.papers[number].pick][:_PICKS_A_MONTH]
        yield Page(month.path, "month.html", month.title, context={"month": month, "picks": picks}, cards=picks)
    for pager, on_page in paged(urls.ARCHIVE, months, _MONTHS_A_PAGE):
        title = pager.title(language.gettext("Archive"), language)
        yield Page(pager.own_path, "archive.html", title, context={"months": on_page, "pager": pager})
    for monday in news.by_week:
        yield from _week_pages(news, monday, language)


def _week_pages(news: News, monday: str, language: Language) -> Iterator[Page]:
    week, groups = news.week(monday), news.groups(monday)
    headings = [group._replace(papers=()) for group in groups]
    heading_of = {number: heading for heading, group in zip(headings, groups, strict=True) for number in group.papers}
    for pager, papers in news.pages[monday]:
        below: defaultdict[Group, list[int]] = defaultdict(list)
        for number in papers:
            below[heading_of[number]].append(number)
        on_page = [heading._replace(papers=numbers) for heading, numbers in below.items()]
        context: dict[str, object] = {"name": week.title, "pager": pager}
        context |= {"week": week, "contents": headings, "groups": on_page}
        description = language.ngettext("%(num)s new paper.", "%(num)s new papers.", week.new)
        if pager.number > 1:  # Counts would change it with each new paper.
            context |= {"week": None, "contents": [], "groups": [one._replace(size=0, path="") for one in on_page]}
            description = ""
        yield Page(pager.own_path, "week.html", pager.title(week.title, language), description, context, cards=papers)
