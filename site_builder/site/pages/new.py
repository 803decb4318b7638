"""`new/`, and the files from which static/js/new-papers.js tells what came since a reader's last visit.

No other page names the latest addition, or each new paper would change them all.
"""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.runtime.batches import batches
from site_builder.site.news import ARCHIVE_PAGE_SIZE, News
from site_builder.site.paging import paged

_PAPERS_A_PART = 250
_BEFORE_ANY_TIME = "0"


def pages(digest: Digest) -> Iterator[Page]:
    yield Page(urls.NEW, "new.html", digest.language.gettext("Since your last visit"), in_sitemap=False, gives_way=True)
    additions = sorted(_additions(digest), key=lambda addition: addition[0], reverse=True)
    parts = batches(additions[::-1], _PAPERS_A_PART)  # From the earliest on, so that a new paper changes few.
    for number, part in enumerate(parts, 1):
        yield _data(urls.additions(number), part)
    latest = additions[0][0] if additions else _BEFORE_ANY_TIME
    yield _data(urls.LATEST_ADDITION, {"time": latest, "parts": len(parts)})


def _additions(digest: Digest) -> Iterator[tuple[str, str, str]]:
    """In the archive's order: when each paper came, its slug, and the page there that has its card."""
    news = News(digest)
    for monday in news.by_week:
        numbers = [number for group in news.groups(monday) for number in group.papers]
        for pager, on_page in paged(urls.week(monday), numbers, ARCHIVE_PAGE_SIZE):
            path = pager.own_path
            yield from ((digest.papers[number].time_added, digest.papers[number].slug, path) for number in on_page)


def _data(path: str, value: object) -> Page:
    return Page(path, "data.json", context={"value": value}, in_sitemap=False)
