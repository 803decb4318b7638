"""`new/`, and the files from which static/js/reader/new-papers.js tells what came since a reader's last visit.

No other page names the latest addition, or each new paper would change them all.
"""

import zlib
from collections.abc import Iterator

from site_builder.analyse.arrival import time_for_readers
from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.model.paper import Paper
from site_builder.runtime.runner import batches
from site_builder.site.pages._news import news_of
from site_builder.site.paging import data_page

_PAPERS_A_PART = 250
_BEFORE_ANY_TIME = "0"


def pages(digest: Digest) -> Iterator[Page]:
    yield Page(urls.NEW, "new.html", digest.language.gettext("Since your last visit"), in_sitemap=False, gives_way=True)
    cards = list(_cards(digest))
    additions = [(time_for_readers(paper), paper.slug, path) for paper, path in cards if not paper.is_by_hand]
    additions.sort(key=lambda addition: addition[0], reverse=True)
    by_hand = [(paper.time_added, paper.slug, path) for paper, path in cards if paper.is_by_hand]
    if by_hand:
        yield data_page(urls.ADDITIONS_BY_HAND, by_hand)
    parts = batches(additions[::-1], _PAPERS_A_PART)  # The earliest come first, so a new paper changes few.
    for number, part in enumerate(parts, 1):
        yield data_page(urls.additions(number), part)
    latest = additions[0][0] if additions else _BEFORE_ANY_TIME
    yield data_page(urls.LATEST_ADDITION, {"time": latest, "parts": len(parts), "byHand": _version(by_hand)})


def _version(additions: list[tuple[str, str, str]]) -> int:
    """Return a number that changes with the set of papers, and is 0 for none."""
    return zlib.crc32(" ".join(sorted(slug for _, slug, _ in additions)).encode())


def _cards(digest: Digest) -> Iterator[tuple[Paper, str]]:
    """Yield each paper in the archive's order, with the page there that has its card."""
    news = news_of(digest)
    for monday in news.by_week:
        for pager, on_page in news.pages[monday]:
            path = pager.own_path
            yield from ((digest.papers[number], path) for number in on_page)
