"""The list of all dumps, and for each dump the papers that it had."""

from collections import defaultdict
from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.dump import Dump
from site_builder.model.page import Page
from site_builder.site.news import ARCHIVE_PAGE_SIZE, Group, News, place_in_archive
from site_builder.site.paging import paged
from site_builder.text import dates
from site_builder.text.plural import count_of


def pages(digest: Digest) -> Iterator[Page]:
    news = News(digest)
    for pager, dumps in paged(urls.ARCHIVE, news.dumps, ARCHIVE_PAGE_SIZE):
        context = {"dumps": [news.view(dump) for dump in dumps], "pager": pager}
        yield Page(pager.own_path, "archive.html", pager.title("Archive"), context=context)
    for dump in news.dumps:
        yield from _dump_pages(news, dump)


def _dump_pages(news: News, dump: Dump) -> Iterator[Page]:
    view = news.view(dump)
    groups = news.by_topic(news.new_in[dump.id], view.path)
    if seen := news.seen_in[dump.id]:
        groups.append(Group("Seen before", "seen", seen, len(seen), place_in_archive(view.path, view.new, "seen")))
    headings = [group._replace(papers=()) for group in groups]
    heading_of = {number: heading for heading, group in zip(headings, groups, strict=True) for number in group.papers}
    description = f"{count_of(view.new, 'new paper')}, added {dates.spoken(view.added)}."
    for pager, papers in paged(view.path, list(heading_of), ARCHIVE_PAGE_SIZE):
        below: defaultdict[Group, list[int]] = defaultdict(list)
        for number in papers:
            below[heading_of[number]].append(number)
        on_page = [heading._replace(papers=numbers) for heading, numbers in below.items()]
        context = {"dump": view, "contents": headings, "groups": on_page, "pager": pager}
        yield Page(pager.own_path, "dump.html", pager.title(view.name), description, context, cards=papers)
